"""Routes that read a collection."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Annotated, Any

from fastapi import Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from schemas.api import DEFAULT_PAGE, MAX_PAGE, MAX_REFERENCES, Matches, Page
from schemas.base import Model
from schemas.keep import Keep
from schemas.records import Failed
from schemas.results import Condensation, Item, Overview, Pick, Skipped, StandingDecision
from streams.http.paging import ThePaging, tagged
from streams.http.routing import Name, TheNode, TheShared, gives, owners_router
from streams.http.streaming import EVENT_HEADERS, EVENT_STREAM, Stream, server_sent
from streams.memory import Memory
from streams.service import naming
from streams.service.local import read_item
from streams.service.node import Node
from streams.store import people, summary, views
from streams.store.store import Collection

router = owners_router("Reading")

KeepQuery = Annotated[
    str | None,
    Query(max_length=50, description="Cut the summary to a count (50) or a share (0.2)."),
]
Only = Annotated[
    list[str] | None,
    Query(alias="id", max_length=MAX_REFERENCES, description="Only those with these ids."),
]
About = Annotated[
    list[str] | None,
    Query(
        max_length=MAX_REFERENCES,
        description="Only those that name one of these items, or `all clocks` or `all faces`.",
    ),
]
Offset = Annotated[int, Field(ge=0, le=2**31)]
WEBP = "image/webp"

_id = attrgetter("id")
_answers = Memory(64)


def versioned(
    request: Request, node: Node, name: str, view: Callable[[Collection], Model]
) -> Response:
    """The view and its ETag come from one snapshot."""
    with node.reading(name) as collection:
        return tagged(request, collection.version, lambda: view(collection))


def remembered(
    request: Request, node: Node, name: str, view: Callable[[Collection], Model]
) -> Response:
    """As `versioned`, for a small answer that takes long to work out."""

    def recalled(found: Collection) -> Model:
        key = found.rows.identity, found.version, request.url.path, request.url.query
        return _answers.recall(key, lambda: view(found))

    return versioned(request, node, name, recalled)


@router.get("", response_model=Overview)
def get_overview(
    request: Request,
    node: TheNode,
    collection: Name,
    keep: Annotated[int, Query(ge=0, le=MAX_PAGE, description="How many picks.")] = DEFAULT_PAGE,
) -> Response:
    """The totals and the top of the summary."""
    return remembered(request, node, collection, lambda c: views.overview(c, Keep(count=keep)))


@router.get("/condensation", response_model=Condensation)
async def get_condensation(
    request: Request,
    shared: TheShared,
    collection: Name,
    keep: KeepQuery = None,
    brief: Annotated[bool, Query(description="Only what the table of `show` needs.")] = False,
) -> Response:
    """Everything at one version, as `keepwell show --json` prints it. It is not paged."""
    view = partial(views.brief if brief else views.condensation, keep=Keep.parse(keep))
    with shared.condensations.take():
        return await run_in_threadpool(versioned, request, shared.node, collection, view)


@router.get("/summary", response_model=Page[Pick])
def list_summary(
    request: Request, node: TheNode, collection: Name, paging: ThePaging, keep: KeepQuery = None
) -> Response:
    """Items in order of worth. The order can change from one version to the next."""
    budget, start = Keep.parse(keep), paging.after(Offset, 0)

    def view(found: Collection) -> Page[Any]:
        end = min(budget.of(found.totals.items), start + paging.with_one_more)
        picks = summary.picks(found, people.main(found), end, start)
        return paging.page(found.version, picks, lambda _: start + paging.limit)

    return remembered(request, node, collection, view)


@router.get("/items", response_model=Page[Item])
def list_items(
    request: Request, node: TheNode, collection: Name, paging: ThePaging, only: Only = None
) -> Response:
    """The analysed items, by id."""
    after = paging.after(str, "")

    def view(found: Collection) -> Page[Any]:
        if only:
            members = sorted(found.items.where("id", {i for i in only if i > after}), key=_id)
        else:
            members = found.items.page(after, paging.with_one_more)
        return paging.page(found.version, views.items(found, members), _id)

    return versioned(request, node, collection, view)


@router.get("/items/{item:path}", response_model=Item)
def get_item(request: Request, node: TheNode, collection: Name, item: str) -> Response:
    return versioned(request, node, collection, lambda c: read_item(c, item))


@router.get("/thumbnails/{item:path}", **gives(WEBP))
def get_thumbnail(
    request: Request,
    node: TheNode,
    collection: Name,
    item: str,
    keyframe: Annotated[int | None, Query(ge=0, le=2**31, description="Of a video.")] = None,
) -> Response:
    """Its ETag is the original's SHA-256, so it stays valid as the collection changes."""
    with node.reading(collection) as found:
        sha256 = views.member(found, item).sha256
        return tagged(request, sha256, lambda: views.thumbnail(found, item, keyframe), WEBP)


@router.get("/skipped", response_model=Page[Skipped])
def list_skipped(
    request: Request, node: TheNode, collection: Name, paging: ThePaging, only: Only = None
) -> Response:
    """The items that could not be analysed, with the causes."""
    after = paging.after(str, "")

    def view(found: Collection) -> Page[Any]:
        if only:
            records = (found.ledger.get("content", i) for i in sorted(set(only)) if i > after)
            failures = [record for record in records if isinstance(record, Failed)]
        else:
            failures = found.ledger.failures(after, paging.with_one_more)
        return paging.page(found.version, views.skipped(failures), _id)

    return versioned(request, node, collection, view)


@router.get("/decisions", response_model=Page[StandingDecision])
def list_decisions(
    request: Request, node: TheNode, collection: Name, paging: ThePaging, about: About = None
) -> Response:
    """The decisions that stand, by id."""
    after = paging.after(str, "")

    def view(found: Collection) -> Page[Any]:
        if about:
            later = (one for one in found.ledger.decisions_on(about) if one.subject > after)
            records = sorted(later, key=attrgetter("subject"))
        else:
            records = found.ledger.decisions(after, paging.with_one_more)
        return paging.page(found.version, views.decisions(records), _id)

    return versioned(request, node, collection, view)


@router.get("/matches")
def match_items(
    node: TheNode,
    collection: Name,
    reference: Annotated[list[str], Query(max_length=MAX_REFERENCES)],
) -> dict[str, Matches]:
    """The items, analysed or skipped, that each id, name or URI could mean: ten at most."""
    with node.reading(collection) as found:
        return naming.matches(found, reference)


@router.get("/events", **gives(EVENT_STREAM))
async def follow_events(
    shared: TheShared,
    collection: Name,
    after: Annotated[int | None, Query(ge=0, description="A version that you hold.")] = None,
    last_event_id: Annotated[int | None, Header(ge=0, description="Overrides `after`.")] = None,
) -> Response:
    """Server-sent events: what changed after a version, or else the whole state, then each change.

    The collection need not exist yet.
    """
    version = after if last_event_id is None else last_event_id
    return Stream(server_sent(shared.node, collection, version), 200, EVENT_HEADERS, shared.streams)
