"""What a solution is made of, and how it is reached."""
