"""A collection's condensation, as `--json`, the report, HTTP and the events show it."""

from datetime import datetime
from typing import Literal

from schemas.base import Model
from schemas.clips import Clip, Stretch, Track
from schemas.decisions import Decision
from schemas.documents import DocumentFacts, SummarySentence
from schemas.errors import FailureCode
from schemas.features import Clutter, Color, Location, Quality
from schemas.sources import Companion, Source
from schemas.video import Shot


class Thing(Model):
    id: str


class FaceBox(Thing):
    box: tuple[int, int, int, int]
    """x, y, width and height, in displayed pixels."""
    quality: float
    track: Track | None = None
    """In a video."""


class FaceInItem(FaceBox):
    person: str | None


class FaceOfPerson(FaceBox):
    item: str


class Item(Thing):
    name: str
    kind: Literal["photo", "document", "video", "audio"] = "photo"
    uri: str
    sha256: str
    size: int
    """In bytes."""
    modified_ns: int | None = None
    """The file's date when it was read, in nanoseconds since 1970."""
    published_at: datetime | None = None
    """When this content was given to Keepwell."""
    companions: list[Companion] = []
    format: str
    width: int | None = None
    """Null for a document or a sound recording, as are the height and the qualities."""
    height: int | None = None
    taken_at: datetime | None
    """Local time after clock correction, with its offset if known."""
    time_source: str | None = None
    """An EXIF field, `producer`, `sidecar`, `name`, or a document's `date_source`. It ends in
    `-day` if only the day is known."""
    clock_correction: int = 0
    """The seconds that were added to the time in the file."""
    location: Location | None
    device: str | None
    owner: str | None = None
    tags: list[str] = []
    captions: dict[str, str] = {}
    caption: str = ""
    """Written by Keepwell, in English, from its concepts, people and place."""
    quality: float | None = None
    """From 0 to 1."""
    qualities: Quality | None = None
    clutter: Clutter | None = None
    """Why it comes last in the summary, if it does."""
    faces: list[FaceInItem] = []
    concepts: dict[str, float] = {}
    colors: dict[Color, float] = {}
    """A photo's main colours and their shares of it, largest first."""
    text: str = ""
    """The words that were read in a photo, or on a video's screen."""
    document: DocumentFacts | None = None
    clip: Clip | None = None
    shots: list[Shot] = []
    """Of a video, in seconds. An event lists the first 100."""
    transcript: str = ""
    """What is said in a clip. An event has the first 4,000 characters."""
    damaged: bool
    """Part of the picture is lost."""
    missing: bool
    """The file has gone from its place."""
    pinned: bool
    excluded: bool
    copies: str | None
    """The id of its group of copies."""
    scene: str | None
    moment: str | None
    topic: str | None = None


class Group(Thing):
    count: int
    items: list[str]
    """The members. An event lists the first 100; each item names its own groups."""


class Copies(Group):
    """Items that are the same picture or text."""

    missing: int = 0
    """How many of the members' files have gone."""
    keep: str | None
    """The most original member; null if every member is missing or excluded."""
    reason: str
    differences: dict[str, list[str]]
    """How each other member differs from the keeper."""
    overlaps: dict[str, Stretch] = {}
    """For clips: the stretch that each other member shares with the keeper."""
    wasted_bytes: int
    """The size of the other members that are still present."""


class Scene(Group):
    """Separate exposures of the same thing, or versions of a text, with their copies."""

    kind: Literal["shots", "versions"] = "shots"
    best: str | None
    """The best shot or version; null if every member is missing or excluded."""
    reason: str


class Moment(Group):
    """A stretch of one activity at one place. Members are in order of time."""

    missing: int = 0
    """How many of the members' files have gone."""
    start: datetime | None
    """Null for undated photos that were grouped by their looks."""
    end: datetime | None
    timed: bool = True
    """False if only the day is known, or not even that."""
    title: str
    location: Location | None
    place: str | None = None
    """The nearest town."""
    cover: str | None
    """The member that stands for it best."""
    occasion: str | None = None

    @property
    def present(self) -> int:
        return self.count - self.missing


class Topic(Group):
    """Documents on related subjects, the most typical first."""

    terms: list[str]


class Occasion(Thing):
    """Moments that belong together: the wedding, the trip."""

    count: int
    moments: list[str]
    """In order of time. An event lists the first 100; each moment names its own occasion."""
    photos: int
    """The items in its moments, but for those whose files have gone."""
    start: datetime | None
    end: datetime | None
    title: str
    place: str | None
    cover: str | None


class Person(Thing):
    name: str | None
    count: int
    """Of faces."""
    photos: int
    """Copies count once."""
    faces: list[FaceOfPerson]
    """An event lists the first 100; each item names the people in it."""


class ClockSpan(Model):
    start: datetime | None
    """By the device's own clock. Null is open."""
    end: datetime | None
    offset_seconds: int
    zone_shift_seconds: int = 0
    """What is added to the UTC offset that the device gave."""
    confidence: float


class Clock(Thing):
    device: str
    offset_seconds: int
    """What is added to the device's times, in the span with the most evidence."""
    confidence: float
    """From 0 (no evidence, so it is left alone) to 1 (set by a person)."""
    basis: Literal["user", "gps", "reference", "scenes", "none"]
    """What the offset rests on. The `reference` is the clock that the others follow."""
    scenes: int = 0
    """How many shared scenes and GPS times agree."""
    spans: list[ClockSpan] = []
    """More than one if the clock was changed. Times outside them are left alone."""


class Pick(Model):
    item: str
    reasons: list[str]


class Skipped(Model):
    id: str
    name: str
    code: FailureCode
    reason: str
    files: list[Source] = []
    """The file, then its companions."""


class StandingDecision(Decision):
    id: str
    time: datetime


class Unavailable(Model):
    analysis: str
    reason: str


class Totals(Model):
    """An item whose file has gone counts only under `missing`, but stays in its groups."""

    items: int = 0
    documents: int = 0
    """These, the videos and the sound recordings are among the items. The rest are photos."""
    videos: int = 0
    recordings: int = 0
    bytes: int = 0
    copies: int = 0
    """Items that are a copy of a keeper."""
    wasted_bytes: int = 0
    scenes: int = 0
    versions: int = 0
    """Texts of which there are several versions."""
    topics: int = 0
    moments: int = 0
    occasions: int = 0
    people: int = 0
    """Those who are named or in more than one photo."""
    missing: int = 0
    skipped: int = 0

    @property
    def photos(self) -> int:
        return self.items - self.documents - self.videos - self.recordings

    @property
    def known(self) -> int:
        """The items, missing or not."""
        return self.items + self.missing


class Overview(Model):
    collection: str
    version: int
    totals: Totals
    summary: list[Pick]
    """Items in order of worth. Copies of a keeper and missing or excluded items are left out."""
    text_summary: list[SummarySentence] = []
    """What the documents and clips say, best sentence first."""
    main_people: list[str] = []
    """Who the collection is about, most prominent first."""
    unavailable: list[Unavailable]


class Condensation(Overview):
    items: list[Item]
    copies: list[Copies]
    scenes: list[Scene]
    moments: list[Moment]
    """Dated moments in order of time, then undated ones."""
    occasions: list[Occasion] = []
    people: list[Person] = []
    """The named first, then the most photographed."""
    clocks: list[Clock] = []
    topics: list[Topic] = []
    skipped: list[Skipped]
    decisions: list[StandingDecision] = []
