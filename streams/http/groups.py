"""Routes for each kind of group that the store has, and for people and clocks."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from fastapi import Request, Response

from schemas.api import Page, list_name
from schemas.browsing import Neighbours
from schemas.errors import NotFoundError
from schemas.results import FaceOfPerson, Group, Item, Moment, Occasion, Person, Thing
from schemas.states import clipped
from streams.http.paging import Paging, ThePaging
from streams.http.reading import Offset, versioned
from streams.http.routing import Name, TheNode, owners_router
from streams.store import people, views
from streams.store.groups import KINDS, Cursor, position
from streams.store.store import Collection

router = owners_router("Groups, people and clocks")

T = TypeVar("T", bound=Thing)


def _find(found: Collection, shape: type[T], group: str) -> T:
    if held := found.groups.get(shape, group):
        return held
    raise NotFoundError(f"“{group}” is not among the {list_name(shape)} of “{found.name}”.")


def _members(
    found: Collection, ids: list[str], paging: Paging, fetch: Callable[[list[str]], Sequence[Thing]]
) -> Page[Any]:
    start, last = paging.after(tuple[Offset, str], (0, ""))
    # Going on from the last member seen skips none when earlier ones have left.
    first = ids.index(last) + 1 if last in ids else max(0, start - 1)
    wanted = ids[first : first + paging.with_one_more]
    fetched = {member.id: member for member in fetch(wanted)}
    members = [fetched[member] for member in wanted]
    return paging.page(found.version, members, lambda member: (first + paging.limit, member.id))


@router.get("/occasions/{group}/members", response_model=Page[Moment])
def list_occasion_members(
    request: Request, node: TheNode, collection: Name, group: str, paging: ThePaging
) -> Response:
    """All its moments, in order of time."""

    def view(found: Collection) -> Page[Any]:
        def fetch(ids: list[str]) -> list[Moment]:
            return [clipped(moment) for moment in found.groups.some(Moment, ids).values()]

        return _members(found, _find(found, Occasion, group).moments, paging, fetch)

    return versioned(request, node, collection, view)


@router.get("/people/{group}/members", response_model=Page[FaceOfPerson])
def list_person_members(
    request: Request, node: TheNode, collection: Name, group: str, paging: ThePaging
) -> Response:
    """All their faces."""
    start = paging.after(Offset, 0)

    def view(found: Collection) -> Page[Any]:
        faces = people.faces_of(found, _find(found, Person, group).id, start + paging.with_one_more)
        return paging.page(found.version, faces[start:], lambda _: start + paging.limit)

    return versioned(request, node, collection, view)


def _add_members_route(shape: type[Group]) -> None:
    path = f"/{list_name(shape)}/{{group}}/members"

    @router.get(path, response_model=Page[Item], name=f"list_{KINDS[shape]}_members")
    def list_members(
        request: Request, node: TheNode, collection: Name, group: str, paging: ThePaging
    ) -> Response:
        """All its items, in the group's order."""

        def view(found: Collection) -> Page[Any]:
            def fetch(ids: list[str]) -> list[Item]:
                return views.items(found, found.items.where("id", ids))

            return _members(found, _find(found, shape, group).items, paging, fetch)

        return versioned(request, node, collection, view)


def _add_routes(shape: type[Thing]) -> None:
    name = list_name(shape)
    page_shape: Any = Page[shape]  # type: ignore[valid-type]

    @router.get(f"/{name}", response_model=page_shape, name=f"list_{name}")
    def list_groups(
        request: Request, node: TheNode, collection: Name, paging: ThePaging
    ) -> Response:
        """Each lists its first 100 members at most."""

        def view(found: Collection) -> Page[Any]:
            groups = found.groups.page(shape, paging.after(Cursor, None), paging.with_one_more)
            shown = [clipped(group) for group in groups]
            return paging.page(found.version, shown, lambda group: (position(group), group.id))

        return versioned(request, node, collection, view)

    @router.get(f"/{name}/{{group}}", response_model=shape, name=f"get_{KINDS[shape]}")
    def get_group(request: Request, node: TheNode, collection: Name, group: str) -> Response:
        """It lists its first 100 members at most."""
        return versioned(request, node, collection, lambda c: clipped(_find(c, shape, group)))


def _add_neighbours_route(shape: type[Group]) -> None:
    path = f"/{list_name(shape)}/{{group}}/neighbours"

    @router.get(path, response_model=Neighbours, name=f"get_{KINDS[shape]}_neighbours")
    def get_neighbours(request: Request, node: TheNode, collection: Name, group: str) -> Response:
        """Its place in the list, and the groups before and after it."""
        return versioned(
            request, node, collection, lambda c: c.groups.neighbours(_find(c, shape, group))
        )


for _shape in KINDS:
    if issubclass(_shape, Group):
        _add_members_route(_shape)
        _add_neighbours_route(_shape)
    _add_routes(_shape)
