"""`annotate` and `annotations`."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from schemas.errors import KeepwellError, UsageError
from schemas.settings.combined import Settings
from streams.cli import changing
from streams.cli.changing import Author, on_collection, reach
from streams.cli.console import notice, print_json, result
from streams.cli.decisions import Items
from streams.cli.options import AsJsonLines, Collection
from streams.cli.tables import show_rows
from streams.report.wording import count

if TYPE_CHECKING:
    from schemas.annotations import Sample
    from schemas.lessons import Annotation
    from streams.service.access import Access


def _repeated(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{text} Repeatable.")


@on_collection
def annotate(
    settings: Settings,
    collection: Collection,
    items: Items,
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What it shows.")] = None,
    tags: Annotated[list[str] | None, _repeated("--tag", "TAG", "A word or two.")] = None,
    grades: Annotated[
        list[str] | None,
        _repeated("--concept", "NAME[=GRADE]", "A concept, and how well it applies from 0 to 1."),
    ] = None,
    queries: Annotated[
        list[str] | None, _repeated("--query", "TEXT", "What you would type to find it.")
    ] = None,
    moment: Annotated[
        bool, typer.Option("--moment", help="Annotate the whole moment of each item.")
    ] = False,
    added: Annotated[
        list[str] | None, _repeated("--with", "ITEM", "Annotate this too, without its moment.")
    ] = None,
    without: Annotated[
        list[str] | None, _repeated("--without", "ITEM", "Leave this member out.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list the items that would be annotated.")
    ] = False,
    author: Author = None,
) -> None:
    """Describe, tag or grade items or whole moments, so that search finds them."""
    from schemas.lessons import Annotation
    from streams.annotation.spreading import corrected, spread
    from streams.service.naming import resolve

    with reach(settings, writing=not dry_run) as access:
        named = {each.id: each.name for each in resolve(access, collection, items)}
        if moment:
            named |= _fellow_members(access, collection, list(named))
        named |= {each.id: each.name for each in resolve(access, collection, added or [])}
        left_out = [each.id for each in resolve(access, collection, without or [])]
        chosen = corrected(list(named), left_out)
        if dry_run:
            show_rows([(named[item], item) for item in chosen], indent="")
            return
        said = changing.by_author(
            Annotation,
            author,
            items=chosen[:1],
            description=(description or "").strip() or None,
            tags=tags or [],
            concepts=dict(map(_graded, grades or [])),
            queries=queries or [],
        )
        events = spread(collection, said, chosen)
        changing.confirm(
            access.send(collection, events), f"Annotated {count(len(chosen), 'item')}."
        )
        undo = " ".join(f"--withdraw {event.data.decision}" for event in events)
        notice(f"To undo it: keepwell annotations {shlex.quote(collection)} {undo}")


@on_collection
def annotations(
    settings: Settings,
    collection: Collection,
    item: Annotated[str | None, typer.Argument(help="Only those of this item.")] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Suggest N things to annotate next.")
    ] = None,
    withdraw: Annotated[list[str] | None, _repeated("--withdraw", "ID", "Take one back.")] = None,
    as_json: AsJsonLines = False,
) -> None:
    """List or withdraw annotations, or suggest what to annotate."""
    from schemas.annotations import MAX_SAMPLE
    from schemas.lessons import Annotation
    from streams.service.naming import resolve

    if sample and (item or withdraw or sample > MAX_SAMPLE):
        raise UsageError(f"--sample takes a number up to {MAX_SAMPLE}, and no item or --withdraw.")
    with reach(settings, writing=bool(withdraw)) as access:
        if sample:
            _show_sample(collection, access.annotation_sample(collection, sample), as_json)
            return
        only = resolve(access, collection, [item])[0].id if item else None
        standing = sorted(access.annotations(collection, only), key=lambda each: each.time)
        if withdraw:
            ids = (each.id for each in standing)
            changing.withdraw_named(access, collection, withdraw, ids, "annotation")
        elif as_json:
            print_json(*standing)
        else:
            said = {e.id: e.lesson for e in standing if isinstance(e.lesson, Annotation)}
            names = changing.item_names(access, collection, (one.items[0] for one in said.values()))
            result(f"{collection}: {count(len(said), 'annotation')}")
            show_rows([(key, *_row(each, names)) for key, each in said.items()])


def _fellow_members(access: "Access", collection: str, items: Sequence[str]) -> dict[str, str]:
    moments: dict[str, None] = {}
    for item in (access.item(collection, each) for each in items):
        if item.moment is None:
            raise KeepwellError(f"{item.name} is in no moment. Annotate it without --moment.")
        moments[item.moment] = None
    return {m.id: m.name for moment in moments for m in access.moment_members(collection, moment)}


def _graded(text: str) -> tuple[str, float]:
    name, has_grade, grade = text.rpartition("=")
    try:
        return (name, float(grade.replace(",", "."))) if has_grade else (text, 1)
    except ValueError:
        raise UsageError(f"“{text}” has no grade from 0 to 1. Write it as sky=0.8.") from None


def _row(said: "Annotation", names: dict[str, str]) -> tuple[str, ...]:
    first, *rest = said.items
    about = names.get(first, first) + (f" and {len(rest):,} more" if rest else "")
    words = [
        *filter(None, [said.description]),
        *(f"#{tag}" for tag in said.tags),
        *(f"{name}={grade:g}" for name, grade in said.concepts.items()),
        *(f"“{query}”" for query in said.queries),
    ]
    return said.author, about, "  ".join(words)


def _show_sample(collection: str, sample: "Sample", as_json: bool) -> None:
    if as_json:
        print_json(*sample.suggestions)
        return
    result(f"{collection}: {sample.annotated:,} of {count(sample.items, 'item')} annotated")
    show_rows([(s.name, count(s.count, "item"), s.title, s.caption) for s in sample.suggestions])
    if sample.suggestions:
        first = sample.suggestions[0]
        arguments = shlex.join([collection, first.name, *["--moment"] * bool(first.moment)])
        notice(f"For example: keepwell annotate {arguments} --query 'what I would type'")
    else:
        notice("Nothing is left to annotate.")


COMMANDS = [annotate, annotations]
