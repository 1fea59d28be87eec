"""From rows of text cells to a table: their numbers, and the header and notes around them."""
