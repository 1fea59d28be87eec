"""One quadratic program in, a certified optimum out. docs/solver.md explains the parts."""
