"""`people`, `name` and `faces`."""

import shlex
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from schemas.settings.combined import Settings
from streams.cli.changing import Author, decide, on_collection, reach, withdraw
from streams.cli.console import notice, print_json, result
from streams.cli.options import AsJsonLines, Collection
from streams.cli.tables import show_rows
from streams.report.wording import count

if TYPE_CHECKING:
    from schemas.results import FaceOfPerson, Person
    from streams.service.access import Access

PERSON_HELP = "A name, an id, or a photo of them. PHOTO#2 is its second face from the left."


@on_collection
def people(
    settings: Settings,
    collection: Collection,
    person: Annotated[str | None, typer.Argument(help=f"List their faces. {PERSON_HELP}")] = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="Include the unnamed who are in one photo only.")
    ] = False,
    as_json: AsJsonLines = False,
) -> None:
    """List the people in a collection, the main people first, or one person's faces."""
    from streams.service.choosing import Finder, short_ids

    with reach(settings) as access:
        finder = Finder(access, collection)
        if person:
            _show_faces(access, collection, finder.person(person), as_json=as_json)
            return
        overview = access.overview(collection)
        main = {one: place for place, one in enumerate(overview.main_people)}
        listed = [one for one in finder.people if everyone or one.name or one.photos > 1]
        listed.sort(key=lambda one: main.get(one.id, len(main)))
        if as_json:
            print_json(*listed)
            return
        result(f"{collection}: {count(len(listed), 'person')}")
        short = short_ids(finder.people)
        clearest = [max(one.faces, key=lambda face: face.quality) for one in listed]
        show_rows(
            [
                (
                    short[one.id],
                    one.name or "(no name)",
                    count(one.photos, "photo"),
                    "main" if one.id in main else "",
                    f"as in {where}",
                )
                for one, where in zip(listed, _places(access, collection, clearest), strict=True)
            ]
        )
        if rest := len(finder.people) - len(listed):
            result(f"  and {rest:,} in one photo only; `--all` lists them")
        if not finder.people and _switches(access, collection):
            notice("Face analysis is off for this collection. See `keepwell faces`.")
    for lack in overview.unavailable:
        if lack.analysis == "people":
            notice(lack.reason)


@on_collection
def name(
    settings: Settings,
    collection: Collection,
    person: Annotated[str, typer.Argument(help=PERSON_HELP)],
    name: Annotated[list[str], typer.Argument(help="What to call them.")],
    author: Author = None,
) -> None:
    """Name a person. The name passes to their faces in later photos."""
    from streams.service.choosing import Finder

    called = " ".join(" ".join(name).split())
    with reach(settings, writing=True) as access:
        found = Finder(access, collection).person(person)
        done = f"Named the person in {count(found.photos, 'photo')} “{called}”."
        faces = [found.faces[0].id]
        decide(access, collection, done, author, action="name", faces=faces, name=called)


@on_collection
def faces(
    settings: Settings,
    collection: Collection,
    state: Annotated[
        Literal["on", "off"] | None, typer.Argument(help="`on` or `off`. Default: say which it is.")
    ] = None,
    forget_names: Annotated[
        bool,
        typer.Option("--forget-names", help="Also withdraw every name, merge and split of people."),
    ] = False,
    author: Author = None,
) -> None:
    """Switch face analysis off for a collection, which erases its faces, or on again."""
    with reach(settings, writing=bool(state or forget_names)) as access:
        switches = _switches(access, collection)
        if state == "off" and not switches:
            done = f"Erased the faces of “{collection}”. No new ones will be kept."
            decide(access, collection, done, author, action="ignore-faces")
        elif state == "on" and switches:
            withdraw(access, collection, switches, f"Face analysis is on for “{collection}”.")
            notice(f"To find the faces again: keepwell reanalyse {shlex.quote(collection)}")
        else:
            result(f"Face analysis is {'off' if switches else 'on'} for “{collection}”.")
        about_people = [one.id for one in access.decisions(collection) if one.faces]
        standing = f"{count(len(about_people), 'decision')} about people"
        if about_people and forget_names:
            withdraw(access, collection, about_people, f"Withdrew {standing}.")
        elif about_people and state == "off":
            notice(f"Kept {standing}, with any names; --forget-names withdraws them.")


def _switches(access: "Access", collection: str) -> list[str]:
    return [one.id for one in access.decisions(collection) if one.action == "ignore-faces"]


def _show_faces(access: "Access", collection: str, person: "Person", *, as_json: bool) -> None:
    found = access.faces(collection, person.id)
    if as_json:
        print_json(*found)
        return
    result(f"{person.name or person.id}: {count(len(found), 'face')}")
    show_rows([(where,) for where in sorted(_places(access, collection, found))])


def _places(access: "Access", collection: str, faces: list["FaceOfPerson"]) -> list[str]:
    """Each face as the commands take it."""
    from streams.service.choosing import left_to_right

    places = []
    for face in faces:
        item = access.item(collection, face.item)
        ids = [each.id for each in left_to_right(item)]
        places.append(f"{item.name}#{ids.index(face.id) + 1}" if len(ids) > 1 else item.name)
    return places


COMMANDS = [people, name, faces]
