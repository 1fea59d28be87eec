"""The dual ascent: pair steps and Newton steps on one working set after another."""
