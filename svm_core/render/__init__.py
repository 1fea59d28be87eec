"""A fit or a study as marks and blocks."""
