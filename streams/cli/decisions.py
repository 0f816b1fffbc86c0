"""Commands that overrule Keepwell: `pin`, `exclude`, `split`, `merge` and `decisions`."""

from typing import TYPE_CHECKING, Annotated

import typer

from schemas.decisions import GroupKind
from schemas.errors import UsageError
from schemas.settings.combined import Settings
from streams.cli import changing
from streams.cli.changing import Author, decide, on_collection, reach
from streams.cli.console import print_json, result
from streams.cli.offsets import format_offset
from streams.cli.options import AsJsonLines, Collection
from streams.cli.tables import show_rows
from streams.report.wording import count

if TYPE_CHECKING:
    from schemas.results import StandingDecision

SHOWN_NAMES = 3

Items = Annotated[list[str], typer.Argument(help="Each a name, a path or an id.")]
Group = Annotated[GroupKind, typer.Argument(help="`copies`, `scene`, `moment` or `person`.")]


@on_collection
def pin(settings: Settings, collection: Collection, items: Items, author: Author = None) -> None:
    """Keep these items whatever their worth, first in the summary."""
    _on_items(settings, collection, items, "Pinned {}.", author, action="pin")


@on_collection
def exclude(
    settings: Settings, collection: Collection, items: Items, author: Author = None
) -> None:
    """Never recommend these items. They stay in the collection."""
    _on_items(settings, collection, items, "Excluded {}.", author, action="exclude")


@on_collection
def split(
    settings: Settings,
    collection: Collection,
    group: Group,
    items: Annotated[
        list[str],
        typer.Argument(help="Each a name, a path or an id. PHOTO#2 is its second face from left."),
    ],
    origin: Annotated[
        str | None,
        typer.Option("--from", metavar="PERSON", help="Whose face is meant in a group photo."),
    ] = None,
    author: Author = None,
) -> None:
    """Take items out of their group, or faces out of a person, into a new one."""
    from streams.service.choosing import Finder

    if group != "person":
        if origin:
            raise UsageError("--from is for splitting a person.")
        done = f"Split {{}} from the rest of the {group}."
        _on_items(settings, collection, items, done, author, action="split", group=group)
        return
    with reach(settings, writing=True) as access:
        finder = Finder(access, collection)
        person = finder.person(origin) if origin else None
        faces = list(dict.fromkeys(finder.face(text, person).id for text in items))
        done = f"Split {count(len(faces), 'face')} into a new person."
        decide(access, collection, done, author, action="split", group=group, faces=faces)


@on_collection
def merge(
    settings: Settings,
    collection: Collection,
    group: Group,
    members: Annotated[
        list[str], typer.Argument(help="An item of each group; or for `person`, each person.")
    ],
    author: Author = None,
) -> None:
    """Join groups that belong together, or people who are one."""
    from streams.service.choosing import Finder

    if group != "person":
        done = f"Joined the {group} groups of {{}}."
        _on_items(settings, collection, members, done, author, action="merge", group=group)
        return
    with reach(settings, writing=True) as access:
        faces = {p.id: p.faces[0].id for p in map(Finder(access, collection).person, members)}
        if len(faces) < 2:
            raise UsageError("That is one person already. Give two or more.")
        done, chosen = f"Joined {len(faces)} people into one.", list(faces.values())
        decide(access, collection, done, author, action="merge", group=group, faces=chosen)


@on_collection
def decisions(
    settings: Settings,
    collection: Collection,
    withdraw: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Undo a decision; repeat for more.")
    ] = None,
    as_json: AsJsonLines = False,
) -> None:
    """List the decisions that stand, oldest first, or withdraw some."""
    with reach(settings, writing=bool(withdraw)) as access:
        standing = sorted(access.decisions(collection), key=lambda decision: decision.time)
        if withdraw:
            ids = (each.id for each in standing)
            changing.withdraw_named(access, collection, withdraw, ids, "decision")
        elif as_json:
            print_json(*standing)
        else:
            shown = {item for decision in standing for item in decision.items[:SHOWN_NAMES]}
            names = changing.item_names(access, collection, shown)
            result(f"{collection}: {count(len(standing), 'decision')}")
            show_rows([_row(decision, names) for decision in standing])


def _on_items(
    settings: Settings,
    collection: str,
    typed: list[str],
    done: str,
    author: str | None,
    **fields: str,
) -> None:
    from streams.service.naming import resolve

    with reach(settings, writing=True) as access:
        items = resolve(access, collection, typed)
        done = done.format(_some([item.name for item in items]))
        decide(access, collection, done, author, items=[item.id for item in items], **fields)


def _row(decision: "StandingDecision", names: dict[str, str]) -> tuple[str, ...]:
    if decision.items:
        about = _some([names.get(item, item) for item in decision.items])
    elif decision.offset_seconds is not None:
        about = f"{decision.device} {format_offset(decision.offset_seconds)}"
    else:
        about = decision.name or (count(len(decision.faces), "face") if decision.faces else "")
    action = f"{decision.action} {decision.group or ''}".strip()
    return (
        decision.id,
        f"{decision.time.astimezone():%Y-%m-%d %H:%M}",
        decision.author,
        action,
        about,
    )


def _some(names: list[str]) -> str:
    rest = len(names) - SHOWN_NAMES
    return ", ".join(names[:SHOWN_NAMES]) + (f" and {rest:,} more" if rest > 0 else "")


COMMANDS = [pin, exclude, split, merge, decisions]
