"""A QR code of the scene's shortest link, for a hall to scan."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from urllib.parse import quote, urlencode, urlsplit

import segno

from svm_core.errors import InputError
from svm_core.scene import saving
from svm_core.scene.links import RECIPE, SETTINGS, LinkReader
from svm_core.scene.presets import PRESETS, preset_scene
from svm_core.scene.scene import Scene

MAX_LINK = 1200  # characters; more make squares too small for a phone across a room
MAX_READABLE = 150
OWN_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
TOO_LONG = (
    "These points make too long a link for a QR code. A preset, a lesson or about 40 points of "
    "your own will fit. Copy link and Save take more."
)
NOT_REACHABLE = (
    "This address works only on this computer. For a room, open the lab at an address that others "
    "can reach."
)


@dataclass(frozen=True)
class Code:
    image: str = ""  # a data address
    readable: str = ""  # the link, if it is short enough to type
    remark: str = ""
    carries_rows: bool = False


def qr_code(scene: Scene, links: LinkReader, address: str, typed: str, packed: str | None) -> Code:
    """``address`` is the page's without its #, ``typed`` the last link opened by hand, and
    ``packed`` the link that the browser made of the scene, if it is short enough."""
    readable = readable_link(scene, links, typed)
    fragment = packed if readable is None else readable
    link = f"{address}#{fragment}".removesuffix("#")
    if fragment is None or len(link.encode()) > MAX_LINK:
        return Code(remark=TOO_LONG)
    is_local = False
    with suppress(ValueError):
        is_local = urlsplit(address).hostname in OWN_COMPUTER
    return Code(
        image=segno.make_qr(link).svg_data_uri(light="white", omitsize=True),
        readable=link if len(link) <= MAX_READABLE else "",
        remark=NOT_REACHABLE if is_local else "",
        carries_rows=readable is None,
    )


def readable_link(scene: Scene, links: LinkReader, typed: str = "") -> str | None:
    """Those who scan it get the whole lab, not the presenter's few controls."""
    if scene.options.get("page.mode") == "present":
        scene = scene.with_options({"page.mode": None, "page.controls": None})
        typed = "&".join(
            part
            for part in typed.split("&")
            if part != "mode=present" and not part.startswith("controls=")
        )
    for link in sorted({"", typed, _lesson_link(scene), _preset_link(scene)}, key=len):
        with suppress(InputError):
            opened = links.open(link)
            if not opened.faults and _is_alike(opened.scene, scene):
                return link
    return None


def _lesson_link(scene: Scene) -> str:
    if scene.lesson is None:
        return ""
    slug, page = scene.lesson
    answer = scene.options.get("lesson.answer")
    link = f"lesson={quote(slug)}"
    if answer is not None:
        return f"{link}&answer={answer}"
    return f"{link}&step={page + 1}" if page else link


def _preset_link(scene: Scene) -> str:
    """It names what differs from the preset's own. Edited points are not in it."""
    if scene.recipe is None or scene.recipe.name not in PRESETS:
        return ""
    name = scene.recipe.name
    plain, now = _fields(preset_scene({"name": name})), _fields(scene)
    keys = (*RECIPE, *SETTINGS, "view")
    changes = {key: now[key] for key in keys if now.get(key) != plain.get(key)}
    return urlencode({"preset": name, **changes}, safe="+*/(),", quote_via=quote)


def _fields(scene: Scene) -> dict[str, str]:
    recipe = asdict(scene.recipe) if scene.recipe else {}
    values = {**vars(scene.settings), **recipe, "C": scene.settings.price, "view": scene.view}
    return {
        key: value if isinstance(value, str) else str(value).lower().removesuffix(".0")
        for key, value in values.items()
    }


def _is_alike(one: Scene, other: Scene) -> bool:
    """But for panning and zooming."""
    if one.data.X.shape != other.data.X.shape:
        return False
    return saving.to_json(replace(one, window=other.window)) == saving.to_json(other)
