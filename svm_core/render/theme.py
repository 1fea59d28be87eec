"""Colours and shapes. The page gets them from here too."""

from dataclasses import dataclass

INK, MUTED, FAINT = "#1c2433", "#667085", "#c9cfda"
# For what views add to the picture.
BLUE, AMBER, VIOLET = "#2563eb", "#d97706", "#7c3aed"
ALARM = "#d92d20"
NO_CLASS = "#ffffff"  # the plane where votes tie, or where rounding decides


@dataclass(frozen=True)
class ClassStyle:
    color: str
    tint: str  # of its region
    marker: str
    scale: float  # of the marker's size, so that all shapes look equally large
    edge: str = "#ffffff"  # round the marker


# In the order of the scene's CLASS_NAMES.
# No two share a lightness, which is what keeps them apart in grey and without a kind of cone.
CLASSES = (
    ClassStyle("#fa4695", "#fed9e8", "diamond", 1.45),
    ClassStyle("#007641", "#a8d6bd", "circle", 1.0),
    ClassStyle("#0078ee", "#9fc3f4", "square", 0.9),
    ClassStyle("#eaa12f", "#ffcfa0", "triangle", 1.35, edge=INK),
    ClassStyle("#6c28ae", "#b99dca", "inverted_triangle", 1.35),
    ClassStyle("#f8e000", "#fff5cc", "star", 1.55, edge=INK),
    ClassStyle("#642d01", "#d1ab9b", "plus", 1.2),
    ClassStyle("#5ed8ef", "#c4f3ff", "hourglass", 1.0, edge=INK),
    ClassStyle("#a89f69", "#c5bb79", "bar", 1.3, edge=INK),
    ClassStyle("#0c172b", "#acadb1", "arrow", 1.25),
)
PINK, GREEN = CLASSES[0].color, CLASSES[1].color
# By label, for what shows the two sides of one machine.
CLASS_MARKERS = {1: CLASSES[1].marker, -1: CLASSES[0].marker}
MARKER_SCALES = {style.marker: style.scale for style in CLASSES}


@dataclass(frozen=True)
class Stroke:
    label: str
    color: str
    width: float
    dash: tuple[float, ...] = ()


STROKES = {
    "boundary": Stroke("Boundary", INK, 3),
    "margins": Stroke("Margins", INK, 1.5, dash=(7, 6)),
    "free": Stroke("On the margin", INK, 2.5),
    "bound": Stroke("α = C", AMBER, 1.5),
    "errors": Stroke("Misclassified", ALARM, 2),
}
# Each pinned boundary has a pattern of its own, so that they differ in grey too.
PINS = (
    Stroke("Dotted", VIOLET, 3, dash=(3, 4)),
    Stroke("Dashed", BLUE, 3, dash=(14, 5)),
    Stroke("Dash-dotted", "#7c2d12", 3, dash=(11, 4, 3, 4)),
)
