"""f over the canvas: its values, level curves and regions."""
