"""The collections in home, as commands use them. What only writing needs is imported late."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from schemas.annotations import Sample
from schemas.api import CollectionEntry, DecisionReceipt, Matches, Receipt
from schemas.concepts import Concept, Doubt, FrequentQuery, Vocabulary
from schemas.decisions import Decision
from schemas.errors import KeepwellError
from schemas.events import InputEvent
from schemas.highlights import HighlightRequest
from schemas.keep import Keep
from schemas.lessons import StandingLesson
from schemas.results import Condensation, FaceOfPerson, Item, Overview, StandingDecision
from schemas.search import SearchRequest, SearchResults, TextSearch
from schemas.settings.combined import Settings
from streams.annotation import listing, sampling, spreading
from streams.service import changes, naming
from streams.service.access import G, Reanalysis
from streams.service.deciding import checked
from streams.store import concepts, people, views
from streams.store.store import Collection, Store

# Each waits two seconds for the store's readers.
SCRUB_ATTEMPTS = 15


def entry(collection: Collection) -> CollectionEntry:
    return CollectionEntry(
        name=collection.name, version=collection.version, totals=collection.totals
    )


def read_item(collection: Collection, item: str) -> Item:
    return views.items(collection, [views.member(collection, item)])[0]


class LocalAccess:
    def __init__(self, store: Store, settings: Settings, announce: Callable[[str], None]) -> None:
        self._store = store
        self._settings = settings
        self._announce = announce

    def collections(self) -> list[CollectionEntry]:
        with self._store.reading():
            return [entry(collection) for collection in self._store.collections()]

    def overview(self, name: str) -> Overview:
        with self._reading(name) as collection:
            return views.overview(collection, Keep(count=0))

    def condensation(self, name: str, keep: Keep, *, brief: bool = False) -> Condensation:
        with self._reading(name) as collection:
            return (views.brief if brief else views.condensation)(collection, keep)

    def item(self, name: str, item: str) -> Item:
        with self._reading(name) as collection:
            return read_item(collection, item)

    def groups(self, name: str, shape: type[G]) -> list[G]:
        with self._reading(name) as collection:
            return collection.groups.page(shape)

    def faces(self, name: str, person: str) -> list[FaceOfPerson]:
        with self._reading(name) as collection:
            return people.faces_of(collection, person)

    def moment_members(self, name: str, moment: str) -> list[Item]:
        with self._reading(name) as collection:
            order = spreading.moment_items(collection, moment)
            members = {member.id: member for member in collection.items.where("id", order)}
            return views.items(collection, [members[item] for item in order])

    def annotations(self, name: str, item: str | None) -> list[StandingLesson]:
        with self._reading(name) as collection:
            return listing.annotations(collection, item)

    def annotation_sample(self, name: str, count: int) -> Sample:
        with self._reading(name) as collection:
            return sampling.sample(collection, count)

    def decide(self, name: str, decision: Decision) -> DecisionReceipt:
        with self._reading(name) as collection:
            event = changes.decide(name, checked(collection, decision))
        return DecisionReceipt(id=event.data.decision, version=self.send(name, [event]).version)

    def concepts(self, name: str) -> list[Concept]:
        with self._reading(name) as collection:
            return concepts.concepts(collection)

    def lessons(self, name: str, concept: str) -> list[StandingLesson]:
        with self._reading(name) as collection:
            return concepts.lessons(collection, concept)

    def doubts(self, name: str, concept: str, limit: int) -> list[Doubt]:
        from streams.concepts.suggestions import doubts

        with self._reading(name) as collection:
            return doubts(collection, concept, limit, self._settings, self._announce)

    def frequent_queries(self, name: str) -> list[FrequentQuery]:
        with self._reading(name) as collection:
            return concepts.frequent_queries(collection)

    def vocabulary(self, name: str) -> Vocabulary:
        with self._reading(name) as collection:
            return concepts.exported(collection)

    def thumbnail(self, name: str, item: str, keyframe: int | None = None) -> bytes:
        with self._reading(name) as collection:
            return views.thumbnail(collection, item, keyframe)

    def highlights(self, name: str, request: HighlightRequest, target: IO[bytes]) -> list[str]:
        from streams.service.highlights import plan_highlights, rendered
        from streams.sources.reading import Reader

        with self._reading(name) as collection:
            plan = plan_highlights(collection, request)
        reader = Reader(self._settings, any_file=True)
        with rendered(plan, reader, self._settings) as (film, notices):
            shutil.copyfileobj(film, target)
        return notices

    def decisions(self, name: str) -> list[StandingDecision]:
        with self._reading(name) as collection:
            return views.decisions(collection.ledger.decisions())

    def matches(self, name: str, references: Sequence[str]) -> dict[str, Matches]:
        with self._reading(name) as collection:
            return naming.matches(collection, references)

    def search(self, name: str, request: SearchRequest) -> SearchResults:
        from streams.concepts.searches import logged_search
        from streams.search.engine import search

        with self._reading(name) as collection:
            found = search(collection, request, self._settings, self._announce)
        if logged := logged_search(self._settings, name, request):
            self.send(name, logged)
        return found

    def search_all(self, request: TextSearch) -> SearchResults:
        from processors.search.merging import merged

        each = SearchRequest(**request.model_dump() | {"log": False})
        return merged(request, [self.search(one.name, each) for one in self.collections()])

    def send(self, name: str, inputs: Sequence[InputEvent]) -> Receipt:
        from streams.service.inputs import Clock, completed
        from streams.service.writer import Writer

        collection, clock = self._store.collection(name), Clock()
        latest = collection.latest_revision
        writer = Writer(self._store, self._settings)
        writer.change([completed(event, clock.after(latest)) for event in inputs])
        for _ in range(SCRUB_ATTEMPTS):
            if not writer.has_traces:
                return Receipt(version=collection.version)
            writer.tidy()
        raise KeepwellError(
            f"It is deleted, but traces stay in {self._store.path}-wal until the program that is "
            "reading the store has ended."
        )

    def reanalyse(self, name: str, progress: Callable[[int, int], None]) -> Reanalysis:
        from streams.service.reanalysing import reanalyse

        return reanalyse(self._store, name, self._settings, self._announce, progress)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Collection]:
        with self._store.reading():
            yield self._store.collection(name)
