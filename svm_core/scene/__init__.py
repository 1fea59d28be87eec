"""What the user has made, as immutable values: scenes, edits, links, lessons."""
