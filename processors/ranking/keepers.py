"""Choose the most original of a group of copies, and say how the others differ from it."""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import Literal

from processors.english import listed
from processors.matching.lineage import Lineage, trace
from schemas.features import PhotoFacts
from schemas.matching import Link

_EDITORS = re.compile(
    "adobe|photoshop|lightroom|gimp|snapseed|picasa|instagram|vsco|darktable|rawtherapee"
    "|capture one|affinity|pixelmator|paint|magick|luminar|topaz",
    re.IGNORECASE,
)
_LOSSLESS_FORMATS = ("PNG", "TIFF", "BMP")
# Where a format states no quality: HEIF comes from cameras, WebP, AVIF and GIF from converters.
_ASSUMED_QUALITY = dict.fromkeys(_LOSSLESS_FORMATS, 101) | {"HEIF": 100}
_CONVERTED_QUALITY = 60
_SAME_SIZE = 0.01
# No camera makes a smaller file than this, so one with less is an export that kept its tags.
_CAMERA_PIXELS = 3_000_000


@dataclass(frozen=True)
class Verdict:
    keeper: str
    reason: str
    """One sentence."""
    differences: dict[str, list[str]]
    """How each other picture differs from the keeper."""


@dataclass(frozen=True)
class _Copy:
    facts: PhotoFacts
    lineage: Lineage

    @property
    def pixels(self) -> int:
        return self.facts.width * self.facts.height

    @property
    def has_camera_data(self) -> bool:
        return self.facts.capture.device is not None

    @property
    def is_unedited(self) -> bool:
        return not _EDITORS.search(self.facts.software or "")

    @property
    def is_from_camera(self) -> bool:
        return self.has_camera_data and self.is_unedited and self.pixels >= _CAMERA_PIXELS

    @property
    def seniority(self) -> int:
        # A lossless file that holds exactly what another decodes to was converted from that.
        is_converted = self.facts.format in _LOSSLESS_FORMATS and self.lineage.has_twin
        return 0 if is_converted else self.lineage.seniority

    @property
    def quality(self) -> int:
        assumed = _ASSUMED_QUALITY.get(self.facts.format, _CONVERTED_QUALITY)
        return self.facts.jpeg_quality or assumed


@dataclass(frozen=True)
class _Merit:
    praise: str
    """True of a picture that has more of this merit than another."""
    measure: Callable[[_Copy], float]
    tolerance: float = 0

    def best(self, copies: list[_Copy]) -> list[_Copy]:
        bar = max(map(self.measure, copies)) * (1 - self.tolerance)
        return [copy for copy in copies if self.measure(copy) >= bar]


@dataclass(frozen=True)
class _Guess:
    """Of two copies that differ by an edit which leaves no proof, one looks more altered."""

    praise: str
    edit: Literal["turned", "filtered"]

    def best(self, copies: list[_Copy]) -> list[_Copy]:
        rivals = {copy.lineage.sha: copy for copy in copies}
        return [
            copy
            for copy in copies
            if not any(
                sha in rivals and self._beats(rivals[sha], copy) for sha in copy.lineage.steps
            )
        ]

    def _beats(self, this: _Copy, other: _Copy) -> bool:
        ours, theirs = this.facts.alterations, other.facts.alterations
        if not (ours and theirs):
            return False
        is_plainer = getattr(ours, self.edit) < getattr(theirs, self.edit)
        return bool(is_plainer) and self.edit in other.lineage.edits_from(this.lineage)


# Each merit decides among the pictures that the ones before it leave level.
_MERITS: tuple[_Merit | _Guess, ...] = (
    _Merit("is undamaged", lambda copy: not copy.facts.damaged),
    _Merit("is the camera's RAW file", lambda copy: copy.facts.format == "RAW"),
    _Merit("is uncropped", lambda copy: "cropped" not in copy.lineage.traits),
    _Merit("is in colour", lambda copy: "grey" not in copy.lineage.traits),
    _Merit("has no added caption", lambda copy: "captioned" not in copy.lineage.traits),
    _Merit("is not tilted", lambda copy: "tilted" not in copy.lineage.traits),
    _Merit("has no added frame", lambda copy: "framed" not in copy.lineage.traits),
    _Merit("is as the camera saved it", lambda copy: copy.is_from_camera),
    _Merit("is not enlarged", lambda copy: "enlarged" not in copy.lineage.traits),
    _Merit("has more pixels", lambda copy: copy.pixels, 2 * _SAME_SIZE),
    _Merit("keeps its camera data", lambda copy: copy.has_camera_data),
    _Merit("names no editor", lambda copy: copy.has_camera_data and copy.is_unedited),
    _Merit("lies the way more of the copies do", lambda copy: copy.lineage.same_way_up),
    _Merit("was saved before other copies", lambda copy: copy.seniority),
    _Merit("shows fewer signs of editing", lambda copy: copy.lineage.clean_share, 0.2),
    _Guess("looks upright", "turned"),
    _Guess("looks unfiltered", "filtered"),
    _Merit("is less compressed", lambda copy: copy.quality),
    _Merit("keeps its date", lambda copy: copy.facts.capture.taken_at is not None),
    _Merit("keeps its location", lambda copy: copy.facts.capture.location is not None),
)
_MAX_PRAISES = 3


def choose_keeper(
    pictures: Mapping[str, PhotoFacts], links: Mapping[tuple[str, str], Link], eligible: Set[str]
) -> Verdict:
    """`links` are those inside the group, and `eligible` the members that may be its keeper."""
    lineages = trace(pictures.keys(), links)
    copies = {sha: _Copy(facts, lineages[sha]) for sha, facts in pictures.items()}

    leaders, praises = [copies[sha] for sha in sorted(eligible)], []
    for merit in _MERITS:
        best = merit.best(leaders)
        if len(best) < len(leaders):
            praises.append(merit.praise)
        leaders = best

    keeper = leaders[0].lineage.sha
    return Verdict(
        keeper=keeper,
        reason=_reason(praises, alone=len(eligible) == 1),
        differences={
            sha: _differences(copies[sha], copies[keeper])
            for sha in sorted(copies)
            if sha != keeper
        },
    )


def _reason(praises: list[str], alone: bool) -> str:
    if alone:
        return "It is the only copy that can be kept."
    if not praises:
        return "No copy shows signs of being more original."
    return f"It {listed(praises[:_MAX_PRAISES])}."


def _differences(copy: _Copy, keeper: _Copy) -> list[str]:
    found: list[str] = ["damaged"] if copy.facts.damaged else []
    if copy.lineage.family != keeper.lineage.family:
        return found or ["edited"]
    if copy.lineage.pixels == keeper.lineage.pixels:
        return found or ["metadata"]
    found += copy.lineage.edits_from(keeper.lineage)
    if keeper.lineage.traits - copy.lineage.traits - {"enlarged"}:
        # It has something that the keeper lacks, so it must not pass for a mere resave.
        found.append("edited")
    return found or ["recompressed"]
