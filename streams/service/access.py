"""Reaching collections from a command: those in home, or those on a server."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, NamedTuple, Protocol, TypeVar

from schemas.annotations import Sample
from schemas.api import CollectionEntry, DecisionReceipt, Matches, Receipt
from schemas.concepts import Concept, Doubt, FrequentQuery, Vocabulary
from schemas.decisions import Decision
from schemas.errors import KeepwellError
from schemas.events import InputEvent
from schemas.highlights import HighlightRequest
from schemas.keep import Keep
from schemas.lessons import StandingLesson
from schemas.results import Condensation, FaceOfPerson, Item, Overview, StandingDecision, Thing
from schemas.search import SearchRequest, SearchResults, TextSearch
from schemas.settings.combined import Settings
from schemas.settings.http import SERVE_PORT
from streams.cli.console import notice

G = TypeVar("G", bound=Thing)

ON_KAFKA = (
    "Collections on Kafka are reached through a node: set KEEPWELL_SERVER to the URL that a "
    f"worker logs, or run `keepwell serve` and set it to http://127.0.0.1:{SERVE_PORT}."
)


class Reanalysis(NamedTuple):
    analysed: int = 0
    queued: int = 0
    failed: Sequence[tuple[str, str]] = ()
    """Names and causes."""


class Access(Protocol):
    def collections(self) -> list[CollectionEntry]: ...

    def overview(self, name: str) -> Overview:
        """With an empty summary."""

    def condensation(self, name: str, keep: Keep, *, brief: bool = False) -> Condensation:
        """A brief one has only what the table of `show` needs."""

    def item(self, name: str, item: str) -> Item: ...

    def groups(self, name: str, shape: type[G]) -> list[G]:
        """Each may list only its first members."""

    def faces(self, name: str, person: str) -> list[FaceOfPerson]: ...

    def moment_members(self, name: str, moment: str) -> list[Item]: ...

    def annotations(self, name: str, item: str | None) -> list[StandingLesson]: ...

    def annotation_sample(self, name: str, count: int) -> Sample: ...

    def decide(self, name: str, decision: Decision) -> DecisionReceipt: ...

    def concepts(self, name: str) -> list[Concept]: ...

    def lessons(self, name: str, concept: str) -> list[StandingLesson]: ...

    def doubts(self, name: str, concept: str, limit: int) -> list[Doubt]: ...

    def frequent_queries(self, name: str) -> list[FrequentQuery]: ...

    def vocabulary(self, name: str) -> Vocabulary: ...

    def thumbnail(self, name: str, item: str, keyframe: int | None = None) -> bytes: ...

    def highlights(self, name: str, request: HighlightRequest, target: IO[bytes]) -> list[str]:
        """Writes an MP4, and returns notices of what was left out."""

    def decisions(self, name: str) -> list[StandingDecision]: ...

    def matches(self, name: str, references: Sequence[str]) -> dict[str, Matches]: ...

    def search(self, name: str, request: SearchRequest) -> SearchResults: ...

    def search_all(self, request: TextSearch) -> SearchResults: ...

    def send(self, name: str, inputs: Sequence[InputEvent]) -> Receipt:
        """Any input events but `item.published`."""

    def reanalyse(self, name: str, progress: Callable[[int, int], None]) -> Reanalysis: ...


@contextmanager
def connect(settings: Settings, *, writing: bool = False) -> Iterator[Access]:
    """Give the command the flags of HomeSettings and ClientSettings."""
    if settings.server:
        from streams.service.remote import RemoteAccess, client_for

        with client_for(settings) as client:
            yield RemoteAccess(client, settings.server)
        return

    from streams.embedded.home import open_home
    from streams.service.local import LocalAccess

    if settings.broker:
        # Changing a namesake in home would pass for having changed the one on Kafka.
        if writing:
            raise KeepwellError(f"{ON_KAFKA} To change one in home, unset KEEPWELL_BROKER.")
        notice(f"Reading only what `condense` stored in home. {ON_KAFKA}")
    with open_home(settings) as store:
        yield LocalAccess(store, settings, notice)
