"""Colours and shapes. The page gets them from here too."""

GREEN, PINK = "#0b8f6a", "#e0408a"
INK, MUTED, FAINT = "#1c2433", "#667085", "#c9cfda"
# For what views add to the picture, so that it is never taken for a class.
BLUE, AMBER, VIOLET = "#2563eb", "#d97706", "#7c3aed"
ALARM = "#d92d20"

CLASS_COLORS = {1: GREEN, -1: PINK}
CLASS_MARKERS = {1: "circle", -1: "diamond"}
MARKER_SCALES = {"circle": 1.0, "diamond": 1.45}  # so that the shapes look equally large
