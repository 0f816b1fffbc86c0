"""A condensation as one HTML file that needs nothing else."""

import hashlib
import shlex
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from processors.english import capitalised
from schemas.results import Condensation, FaceBox, Item
from streams.report import wording
from streams.report.outline import Outline

# Beyond these shapes a tile is cropped, to leave room for its caption and its neighbours.
NARROWEST_TILE = 0.75
WIDEST_TILE = 2.4
# A face is shown with this much room around it, as a multiple of its size.
FACE_FRAME = 1.6

Thumbnail = Callable[[str, int | None], bytes]
"""Gives an item's WebP by its id, or that of one of its keyframes."""


class Thumbnails:
    """Gives each photo a CSS class, so that its bytes are embedded once however often it shows."""

    def __init__(self, thumbnail: Thumbnail) -> None:
        self._thumbnail = thumbnail
        self._classes: dict[tuple[str, int | None], str] = {}
        self._rules: list[str] = []

    def css_class(self, item: Item, keyframe: int | None = None) -> str:
        key = item.sha256, keyframe
        if key not in self._classes:
            name = self._classes[key] = f"p{len(self._classes)}"
            ratio = min(
                max((item.width or bool(item.clip)) / (item.height or 1), NARROWEST_TILE),
                WIDEST_TILE,
            )
            webp = b64encode(self._thumbnail(item.id, keyframe)).decode()
            self._rules.append(
                f".{name}{{--ratio:{ratio:.3f}}}"
                f".{name}>.picture{{background-image:url(data:image/webp;base64,{webp})}}"
            )
        return self._classes[key]

    def face_class(self, item: Item, face: FaceBox) -> str:
        """Frames one face of the photo's thumbnail, in a square."""
        assert item.width and item.height
        x, y, width, height = face.box
        side = min(FACE_FRAME * max(width, height), item.width, item.height)
        left, top = (
            min(1, max(0, (middle - side / 2) / max(whole - side, 1)))
            for middle, whole in ((x + width / 2, item.width), (y + height / 2, item.height))
        )
        name = f"f{len(self._rules)}"
        self._rules.append(
            f".faces>.{name}>.picture"
            f"{{background-size:{item.width / side:.1%};background-position:{left:.1%} {top:.1%}}}"
        )
        return f"{self.css_class(item, face.track.keyframe if face.track else None)} {name}"

    def stylesheet(self) -> str:
        return "\n".join(self._rules)


def look() -> str:
    return (files(__package__) / "keepwell.css").read_text(encoding="utf-8")


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(say=wording, capitalised=capitalised)
    environment.filters["shell_quote"] = shlex.quote
    return environment


def render_report(
    condensation: Condensation, thumbnail: Thumbnail, credits: str | None = None
) -> str:
    """`credits` is plain text for the footer."""
    outline = Outline(condensation)
    thumbnails = Thumbnails(thumbnail)
    environment = templates()
    environment.globals.update(
        photo_class=thumbnails.css_class, face_class=thumbnails.face_class, name_of=outline.name
    )
    # The body comes first, because drawing it decides which thumbnails the stylesheet needs.
    body = environment.get_template("report.html").render(
        condensation=condensation, outline=outline, credits=credits
    )
    style = look() + thumbnails.stylesheet()
    page = environment.get_template("document.html").render(
        title=condensation.collection,
        body=body,
        style=style,
        style_hash=b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    # A file name that was not UTF-8 must not stop the page from being saved.
    return page.encode(errors="replace").decode()
