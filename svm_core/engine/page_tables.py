"""The tables from which the page builds its controls and menus. It knows them as `spec`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from svm_core.engine import protocol  # noqa: F401 (it registers the requests)
from svm_core.engine.editor import Course
from svm_core.model.formulations import FORMULATIONS, Ability
from svm_core.model.kernels import KERNELS, PARAMETERS, Parameter
from svm_core.model.spec import MULTI_CLASS
from svm_core.model.tasks import TASKS
from svm_core.render import theme
from svm_core.scene import dataset, saving, schema
from svm_core.scene.lifetimes import LIVES
from svm_core.scene.links import CONTROLS
from svm_core.scene.presets import EXERCISE, PRESETS, is_generated, preset_scene
from svm_core.scene.request import Traits, traits
from svm_core.tables import MAX_FILE_BYTES
from svm_core.views import GROUPS, VIEWS

FEATURED_PRESETS = ("eight", "overlap", "xor", "rings", "moons", "spiral")  # the rest are folded


@dataclass(frozen=True)
class TaskEntry:
    title: str
    has_classes: bool
    has_target: bool
    supervised: bool
    value_name: str
    legend: Mapping[str, str]


@dataclass(frozen=True)
class ModelEntry:
    title: str
    task: str
    parameters: Sequence[str]
    can_be_hard: bool


@dataclass(frozen=True)
class KernelEntry:
    title: str
    formula: str
    parameters: Sequence[str]


@dataclass(frozen=True)
class PresetEntry:
    title: str
    credit: str
    generated: bool
    featured: bool
    points: list[list[float]]


@dataclass(frozen=True)
class MenuEntry:
    slug: str
    title: str
    summary: str


@dataclass(frozen=True)
class SceneLimits:
    points: int = dataset.MAX_POINTS
    cells: int = dataset.MAX_CELLS
    coordinate: float = dataset.MAX_COORDINATE
    weight: float = dataset.MAX_WEIGHT
    text: int = schema.MAX_TEXT
    options: int = schema.MAX_OPTIONS
    file: int = MAX_FILE_BYTES
    scene_file: int = saving.MAX_SCENE_BYTES


@dataclass(frozen=True)
class PageTables:
    version: int  # of the scene format
    tasks: Mapping[str, TaskEntry]
    models: Mapping[str, ModelEntry]
    kernels: Mapping[str, KernelEntry]
    parameters: Mapping[str, Parameter]
    multi_class: Mapping[str, str]
    controls: Mapping[str, str]
    presets: Mapping[str, PresetEntry]
    requests: Mapping[str, Traits]
    lives: Mapping[str, int]
    views: Mapping[str, MenuEntry]
    view_groups: Sequence[tuple[str, Sequence[str]]]
    lessons: Sequence[MenuEntry]
    colors: Mapping[str, str]
    classes: Sequence[theme.ClassStyle]
    no_class: str
    strokes: Mapping[str, theme.Stroke]
    pins: Sequence[theme.Stroke]
    markers: Mapping[int, str]
    marker_scales: Mapping[str, float]
    limits: SceneLimits


def page_tables(course: Course) -> dict[str, Any]:
    accents = {"ink": theme.INK, "muted": theme.MUTED, "blue": theme.BLUE}
    tables = PageTables(
        version=saving.VERSION,
        tasks={
            name: TaskEntry(*(getattr(task, fact) for fact in TaskEntry.__match_args__))
            for name, task in TASKS.items()
        },
        models={
            name: ModelEntry(
                kind.title, kind.task.name, kind.parameters(), kind.can(Ability.HARD_MARGIN)
            )
            for name, kind in FORMULATIONS.items()
        },
        kernels={
            name: KernelEntry(kind().title, kind().formula, kind().parameters())
            for name, kind in KERNELS.items()
        },
        parameters=PARAMETERS,
        multi_class=MULTI_CLASS,
        controls=CONTROLS,
        presets={name: _preset(name) for name in PRESETS if name != EXERCISE},
        requests=traits(),
        lives=LIVES,
        views={slug: MenuEntry(slug, view.title, view.summary) for slug, view in VIEWS.items()},
        view_groups=list(GROUPS.items()),
        lessons=[
            MenuEntry(each.slug, each.title, each.summary) for each in course.lessons.values()
        ],
        colors={"1": theme.GREEN, "-1": theme.PINK, **accents},
        classes=theme.CLASSES,
        no_class=theme.NO_CLASS,
        strokes=theme.STROKES,
        pins=theme.PINS,
        markers=theme.CLASS_MARKERS,
        marker_scales=theme.MARKER_SCALES,
        limits=SceneLimits(),
    )
    return asdict(tables)


def _preset(name: str) -> PresetEntry:
    return PresetEntry(
        title=PRESETS[name].title,
        credit=PRESETS[name].credit,
        generated=is_generated(name),
        featured=name in FEATURED_PRESETS,
        points=_thumbnail(name),
    )


def _thumbnail(name: str) -> list[list[float]]:
    """[x, y, class] rows, scaled to a height of about ±1."""
    count, noise = 110 if name == "spiral" else 60, 0.7 * PRESETS[name].noise
    scene = preset_scene({"name": name, "n": count, "noise": noise})
    some = slice(None, None, max(1, len(scene.data) // count))
    X, labels = scene.places[some], scene.data.labels[some]
    X = X - (X.max(axis=0) + X.min(axis=0)) / 2
    reach = X.max(axis=0) / (1.7, 1.0)
    X /= reach if PRESETS[name].credit else reach.max()  # measured columns have their own units
    return [
        [*place, label] for place, label in zip(X.round(2).tolist(), labels.tolist(), strict=True)
    ]
