"""What is chosen for a class stays with that class, as others come and go."""

from dataclasses import replace
from itertools import combinations

from svm_core.scene.scene import Scene


def with_classes_followed(scene: Scene, before: Scene) -> Scene:
    """Without the weight of a class that is gone, and with the margins of the same classifier."""
    count = len(scene.data.class_names)
    if len(scene.settings.class_weights) > count:
        scene = replace(scene, settings=scene.settings.for_classes(range(count)))
    chosen = before.projection.machine
    if chosen is None or chosen != scene.projection.machine:
        return scene
    old, new = _classifiers(before), _classifiers(scene)
    if old == new:
        return scene
    wanted = old[chosen] if chosen < len(old) else ()
    if scene.settings.multi_class != before.settings.multi_class:  # go by the positive class
        wanted = next((names for names in new if names[-1:] == wanted[-1:]), ())
    index = new.index(wanted) if wanted in new else None
    return replace(scene, projection=replace(scene.projection, machine=index))


def _classifiers(scene: Scene) -> list[tuple[str, ...]]:
    """The names of each one's classes, in the order in which they are trained."""
    data, spec = scene.data, scene.settings.spec()
    if not spec.task.has_classes:
        return []
    trained = ~(data.test | data.unlabelled)
    present = spec.classes(data.labels[trained], data.weights[trained])
    names = [data.class_names[label] for label in present]
    in_pairs = spec.multi_class == "ovo" or len(names) == 2
    return list(combinations(names, 2 if in_pairs else 1))
