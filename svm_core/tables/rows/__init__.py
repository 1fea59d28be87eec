"""The rows of a data set, and further files matched to them."""
