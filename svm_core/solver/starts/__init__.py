"""Better places than 0 for the ascent to begin. Each only finds a feasible point."""
