"""What can be worked out from a fit: arrays in, arrays out."""
