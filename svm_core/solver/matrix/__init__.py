"""The kernel matrix, never held whole: its values by compiled rows, products or NumPy."""
