"""What each column is for: the label, a feature, a category, a weight, or nothing."""
