"""What the report shows of a collection, within limits that keep the file small."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import inf
from typing import Generic, TypeVar
from urllib.parse import unquote

from schemas.clips import Clip, Panel
from schemas.passages import Digest
from schemas.results import (
    Clock,
    Condensation,
    Copies,
    FaceOfPerson,
    Item,
    Moment,
    Occasion,
    Person,
    Scene,
    Topic,
)

MOST_PICKS = 100
MOST_HIGHLIGHTS = 12
MOST_MOMENTS = 150
MOST_TIMELINE_PHOTOS = 600
MOST_PHOTOS_OF_A_MOMENT = 80
MOST_COMPARED_PHOTOS = 300
"""Among the groups of copies, and again among the scenes."""
MOST_PHOTOS_OF_A_GROUP = 12
MOST_LISTED_FILES = 200
MOST_TOPICS = 30
MOST_DOCUMENTS_OF_A_TOPIC = 8
MOST_PANELS, FEWEST_PANELS, ALL_PANELS = 12, 4, 600
MOST_QUOTES = 3
MOST_PEOPLE = 24
MOST_FACES_OF_A_PERSON = 9
QUALITIES = {
    "Sharpness": "sharpness",
    "Exposure": "exposure",
    "Steadiness": "low_motion_blur",
    "Contrast": "contrast",
    "Low noise": "low_noise",
    "Fidelity": "low_compression",
    "Faces": "faces",
}
ALWAYS_TOLD = ("sharpness", "exposure")
TELLING_DIFFERENCE = 0.15

T = TypeVar("T")
GroupT = TypeVar("GroupT", Copies, Scene, Moment, Topic)


@dataclass(frozen=True)
class Excerpt(Generic[T]):
    shown: Sequence[T]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.shown)


@dataclass(frozen=True)
class Shot:
    item: Item
    copies: int = 0
    """How many of its copies it stands in for."""


@dataclass(frozen=True)
class Card(Generic[GroupT]):
    """A group with the members to draw. The keeper, best shot or cover is first."""

    group: GroupT
    shots: Excerpt[Shot]


def first(things: Sequence[T], most: int) -> Excerpt[T]:
    return Excerpt(things[:most], len(things))


def spread(things: Sequence[T], most: int) -> Excerpt[T]:
    """The first thing and an even sample of the rest."""
    shown = min(most, len(things))
    return Excerpt([things[i * len(things) // shown] for i in range(shown)], len(things))


def within_budget(cards: Iterable[Card[GroupT]], total: int) -> Excerpt[Card[GroupT]]:
    shown = []
    budget = MOST_COMPARED_PHOTOS
    for card in cards:
        budget -= len(card.shots.shown)
        if budget < 0:
            break
        shown.append(card)
    return Excerpt(shown, total)


class Outline:
    def __init__(self, condensation: Condensation) -> None:
        self.condensation = condensation
        self.items = {item.id: item for item in condensation.items}
        self._keepers = {group.keep for group in condensation.copies}
        self._members = {moment.id: moment.items for moment in condensation.moments}
        self._name_uses = Counter(item.name for item in condensation.items)

        self.picks = first(condensation.summary, MOST_PICKS)
        self.missing = first([i for i in condensation.items if i.missing], MOST_LISTED_FILES)
        self.skipped = first(condensation.skipped, MOST_LISTED_FILES)
        self.moments = self._moments()
        self.copies = self._copies()
        self.scenes = self._scenes()
        self.people = self._people()
        self.topics = self._topics()
        self.clips = self._clips()
        self.clocks = first(self._clocks(), MOST_LISTED_FILES)

    def name(self, item: Item) -> str:
        """Its name, or its whole path where two files share the name."""
        if self._name_uses[item.name] == 1:
            return item.name
        return unquote(item.uri.removeprefix("file://"))

    def highlights(self) -> int:
        """How many picks to show at once: those before a scene first comes round again."""
        scenes = set()
        for pick in self.picks.shown[:MOST_HIGHLIGHTS]:
            scene = self.items[pick.item].scene or pick.item
            if scene in scenes:
                break
            scenes.add(scene)
        return len(scenes)

    def period(self) -> tuple[date, date] | None:
        days = [item.taken_at.date() for item in self.items.values() if item.taken_at]
        return (min(days), max(days)) if days else None

    def occasions(self) -> list[tuple[Occasion, dict[date | None, list[Card[Moment]]]]]:
        """The moments of each by local day, or under None if they have no date."""
        days: dict[str | None, dict[date | None, list[Card[Moment]]]] = defaultdict(dict)
        for card in self.moments.shown:
            day = card.group.start.date() if card.group.start else None
            days[card.group.occasion].setdefault(day, []).append(card)
        return [(each, days[each.id]) for each in self.condensation.occasions if each.id in days]

    def faces(self, person: Person) -> list[FaceOfPerson]:
        """Their clearest, one to a photo."""
        by_photo: dict[str, FaceOfPerson] = {}
        for face in sorted(person.faces, key=lambda face: -face.quality * self._share(face)):
            by_photo.setdefault(self.items[face.item].copies or face.item, face)
        return list(by_photo.values())[:MOST_FACES_OF_A_PERSON]

    def telling_qualities(self, card: Card[Scene]) -> dict[str, str]:
        """Sharpness, exposure, and whatever else a shot loses to the best in, by label."""

        def tells(quality: str) -> bool:
            # Not what it gains in: a defocused shot is blurred evenly, and so looks steady.
            values = [getattr(shot.item.qualities, quality) for shot in card.shots.shown]
            return None not in values and values[0] - min(values) >= TELLING_DIFFERENCE

        if card.group.kind == "versions":
            return {}
        return {label: q for label, q in QUALITIES.items() if q in ALWAYS_TOLD or tells(q)}

    def strays(self) -> Excerpt[Shot]:
        """The photos that belong to no moment."""
        ids = [i.id for i in self.items.values() if i.moment is None and not i.document]
        return spread(self._fold_copies(ids, None), MOST_PHOTOS_OF_A_MOMENT)

    def identical_files(self) -> Excerpt[Item]:
        """Files whose bytes are those of a keeper, so that deleting them loses nothing."""
        spare = [
            item
            for group in self.condensation.copies
            if group.keep
            for item in map(self.items.__getitem__, group.items)
            if item.id != group.keep
            and item.sha256 == self.items[group.keep].sha256
            and not (item.missing or item.pinned)
        ]
        return first(spare, MOST_LISTED_FILES)

    def _share(self, face: FaceOfPerson) -> float:
        """A face is cut from a thumbnail, so it matters how much of the picture it fills."""
        item = self.items[face.item]
        return face.box[2] / max(item.width or 1, item.height or 1)

    def contents(self, moments: Sequence[str]) -> tuple[int, int, int, int]:
        """How many photos, documents, videos and sound recordings these moments have."""
        members = (self.items[item] for moment in moments for item in self._members[moment])
        kinds = Counter(item.kind for item in members if not item.missing)
        return kinds["photo"], kinds["document"], kinds["video"], kinds["audio"]

    def panels(self, clip: Clip) -> list[Panel]:
        """Shorter storyboards where there are many, so that more clips get one."""
        most = max(FEWEST_PANELS, min(MOST_PANELS, ALL_PANELS // len(self.clips.shown)))
        return [panel for panel in clip.storyboard if panel.rank < most]

    def quotes(self, digest: Digest) -> list[tuple[float, str]]:
        return sorted(list(zip(digest.times, digest.sentences, strict=True))[:MOST_QUOTES])

    def _clips(self) -> Excerpt[Shot]:
        """In order of worth."""
        places = {pick.item: place for place, pick in enumerate(self.condensation.summary)}
        ids = [item.id for item in self.items.values() if item.clip]
        shots = sorted(self._fold_copies(ids, None), key=lambda s: places.get(s.item.id, inf))
        return first(shots, ALL_PANELS // FEWEST_PANELS)

    def _topics(self) -> Excerpt[Card[Topic]]:
        topics = self.condensation.topics
        cards = [
            Card(topic, first(self._fold_copies(topic.items, None), MOST_DOCUMENTS_OF_A_TOPIC))
            for topic in topics[:MOST_TOPICS]
        ]
        return Excerpt(cards, len(topics))

    def _people(self) -> Excerpt[Person]:
        rank = {person: place for place, person in enumerate(self.condensation.main_people)}
        known = [p for p in self.condensation.people if p.photos > 1 or p.name]
        return first(sorted(known, key=lambda person: rank.get(person.id, len(rank))), MOST_PEOPLE)

    def _clocks(self) -> list[Clock]:
        """The corrected first. One device that was left alone is not worth a word."""
        clocks = self.condensation.clocks
        if len(clocks) == 1 and clocks[0].basis == "none":
            return []
        return sorted(clocks, key=lambda clock: (-abs(clock.offset_seconds), -clock.confidence))

    def _moments(self) -> Excerpt[Card[Moment]]:
        moments = self.condensation.moments
        largest = {m.id for m in sorted(moments, key=lambda m: -m.count)[:MOST_MOMENTS]}
        sizes = [moment.count for moment in moments if moment.id in largest]
        each = max(
            most
            for most in range(MOST_PHOTOS_OF_A_MOMENT + 1)
            if sum(min(size, most) for size in sizes) <= MOST_TIMELINE_PHOTOS
        )
        cards = [
            Card(moment, spread(self._fold_copies(moment.items, moment.cover), each))
            for moment in moments
            if moment.id in largest
        ]
        return Excerpt(cards, len(moments))

    def _copies(self) -> Excerpt[Card[Copies]]:
        def card(group: Copies) -> Card[Copies]:
            members = sorted(group.items, key=lambda member: member != group.keep)
            shots = [Shot(self.items[member]) for member in members]
            return Card(group, first(shots, MOST_PHOTOS_OF_A_GROUP))

        groups = sorted(self.condensation.copies, key=lambda group: -group.wasted_bytes)
        return within_budget(map(card, groups), len(groups))

    def _scenes(self) -> Excerpt[Card[Scene]]:
        def card(scene: Scene) -> Card[Scene]:
            shots = self._fold_copies(scene.items, scene.best)
            return Card(scene, first(shots, MOST_PHOTOS_OF_A_GROUP))

        scenes = sorted(self.condensation.scenes, key=self._exposures, reverse=True)
        return within_budget(map(card, scenes), len(scenes))

    def _exposures(self, scene: Scene) -> int:
        return len({self.items[member].copies or member for member in scene.items})

    def _fold_copies(self, members: Sequence[str], lead: str | None) -> list[Shot]:
        """One shot for each different picture, with `lead` first."""
        pictures = defaultdict(list)
        for member in members:
            pictures[self.items[member].copies or member].append(member)
        shots = []
        for same in pictures.values():
            shown = max(same, key=lambda member: (member == lead, member in self._keepers))
            shots.append(Shot(self.items[shown], len(same) - 1))
        return sorted(shots, key=lambda shot: shot.item.id != lead)
