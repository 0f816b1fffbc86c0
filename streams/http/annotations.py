"""Routes for annotations. `DELETE /decisions/{id}` withdraws one."""

from operator import attrgetter
from typing import Annotated, Any

from fastapi import Query, Request, Response

from schemas.annotations import (
    DEFAULT_SAMPLE,
    MAX_SAMPLE,
    AnnotationReceipt,
    AnnotationRequest,
    Sample,
)
from schemas.api import Page
from schemas.lessons import StandingLesson
from streams.annotation.listing import annotations
from streams.annotation.sampling import sample
from streams.annotation.spreading import items_meant, spread
from streams.http.paging import ThePaging
from streams.http.reading import remembered, versioned
from streams.http.routing import Name, TheNode, owners_router
from streams.http.writing import QUEUED, change, read
from streams.store.store import Collection

router = owners_router("Annotations")


@router.post("/annotations", responses=QUEUED)
async def annotate(
    node: TheNode, response: Response, collection: Name, annotation: AnnotationRequest
) -> AnnotationReceipt:
    """Describe, tag or grade items or whole moments, or say what you would type to find them."""
    items = await read(node, collection, lambda found: items_meant(found, annotation))
    events = spread(collection, annotation, items)
    receipt = await change(node, response, collection, events)
    ids = [event.data.decision for event in events]
    return AnnotationReceipt(version=receipt.version, ids=ids, count=len(items))


@router.get("/annotations", response_model=Page[StandingLesson])
def list_annotations(
    request: Request,
    node: TheNode,
    collection: Name,
    paging: ThePaging,
    item: Annotated[str | None, Query(description="Only those of this item.")] = None,
) -> Response:
    """The annotations that stand, by id."""

    def view(found: Collection) -> Page[Any]:
        standing = annotations(found, item, paging.after(str, ""), paging.with_one_more)
        return paging.page(found.version, standing, attrgetter("id"))

    return versioned(request, node, collection, view)


@router.get("/annotations/sample", response_model=Sample)
def get_annotation_sample(
    request: Request,
    node: TheNode,
    collection: Name,
    count: Annotated[int, Query(ge=1, le=MAX_SAMPLE)] = DEFAULT_SAMPLE,
) -> Response:
    """A few large and different moments that are not annotated yet."""
    return remembered(request, node, collection, lambda found: sample(found, count))
