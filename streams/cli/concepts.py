"""The `keepwell concepts` commands."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from schemas.concepts import DEFAULT_DOUBTS, MAX_DOUBTS
from schemas.errors import NotFoundError, UsageError
from schemas.lessons import ConceptLabel, Definition, Example, StandingLesson, concept_key
from schemas.settings.combined import Settings
from streams.cli import changing, concepts_sources
from streams.cli.changing import Author, by_author, on_collection, reach
from streams.cli.concepts_sources import ConceptName, teach
from streams.cli.console import notice, print_json, result
from streams.cli.options import AsJsonLines, Collection
from streams.cli.tables import show_rows
from streams.report.wording import concept_term, count

if TYPE_CHECKING:
    from schemas.concepts import Concept

app = typer.Typer(no_args_is_help=True, help="Teach a collection your own concepts.")

Items = list[str] | None


@app.command()
@on_collection
def define(
    settings: Settings,
    collection: Collection,
    name: ConceptName,
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What it looks like. Default: the name.")
    ] = None,
    keywords: Annotated[
        list[str] | None,
        typer.Option("--keyword", metavar="WORDS", help="Another word for it; repeat for more."),
    ] = None,
    author: Author = None,
) -> None:
    """Put a concept into words, or replace its words. It works at once on every item."""
    words = {"description": (description or "").strip() or None, "keywords": keywords or []}
    definition = by_author(Definition, author, name=name, **words)
    with reach(settings, writing=True) as access:
        access.overview(collection)
        teach(access, collection, [definition], f"Defined “{definition.name}”.")
    query = concept_term(definition.name)
    notice(f"To see it: {shlex.join(['keepwell', 'search', collection, query])}")


@app.command()
@on_collection
def label(
    settings: Settings,
    collection: Collection,
    name: ConceptName,
    yes: Annotated[
        Items, typer.Option("--yes", metavar="ITEM", help="It shows the concept; repeat for more.")
    ] = None,
    no: Annotated[Items, typer.Option("--no", metavar="ITEM", help="It does not.")] = None,
    withdraw: Annotated[Items, typer.Option(metavar="ITEM", help="Forget its labels.")] = None,
    author: Author = None,
) -> None:
    """Say which items show a concept. Each item is a name, a path or an id."""
    from streams.service.naming import resolve

    if not (yes or no or withdraw):
        raise UsageError("Give items with --yes, --no or --withdraw.")
    with reach(settings, writing=True) as access:
        shown, not_shown, undone = (
            {each.id: each.name for each in resolve(access, collection, typed)} if typed else {}
            for typed in (yes, no, withdraw)
        )
        if both := shown.keys() & not_shown.keys():
            raise UsageError(f"{shown[min(both)]} is given with both --yes and --no.")
        if undone:
            taught = access.lessons(collection, name)
            ids = {t.id: t.lesson.about[0] for t in taught if undone.keys() & set(t.lesson.about)}
            if unlabelled := undone.keys() - set(ids.values()):
                raise NotFoundError(f"{undone[min(unlabelled)]} has no label for “{name}”.")
            changing.withdraw(access, collection, ids, f"Withdrew {count(len(ids), 'label')}.")
        labels = [
            by_author(ConceptLabel, author, concept=name, item=item, present=item in shown)
            for item in shown | not_shown
        ]
        if labels:
            done = f"Labelled “{name}”: {len(shown):,} yes, {len(not_shown):,} no."
            teach(access, collection, labels, done)


app.command()(concepts_sources.examples)


@app.command()
@on_collection
def suggest(
    settings: Settings,
    collection: Collection,
    name: Annotated[
        str | None, typer.Argument(help="A concept. Without one, suggest new concepts.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, max=MAX_DOUBTS, metavar="N", help="How many.")
    ] = DEFAULT_DOUBTS,
    as_json: AsJsonLines = False,
) -> None:
    """Suggest the items to label next, or new concepts from frequent searches."""
    with reach(settings) as access:
        doubts = access.doubts(collection, name, limit) if name else []
        queries = [] if name else access.frequent_queries(collection)[:limit]
    if as_json:
        print_json(*doubts, *queries)
    elif name:
        result(f"{collection}: {count(len(doubts), 'item')} to label for “{name}”")
        show_rows([(f"{each.score:.2f}", each.name, each.item) for each in doubts])
    else:
        result(f"{collection}: {count(len(queries), 'concept')} to define")
        show_rows([(q.query, f"{q.searches:,} times", count(q.clicked, "item")) for q in queries])
        if not queries:
            notice("They come from logged searches. See the setting `log_searches`.")


@app.command("list")
@on_collection
def list_concepts(
    settings: Settings,
    collection: Collection,
    name: Annotated[
        str | None, typer.Argument(help="List what this one was taught, with licences.")
    ] = None,
    as_json: AsJsonLines = False,
) -> None:
    """List a collection's own concepts, or the lessons of one."""
    with reach(settings) as access:
        own = [] if name else access.concepts(collection)
        taught = sorted(access.lessons(collection, name), key=lambda t: t.time) if name else []
        if as_json:
            print_json(*own, *taught)
        elif name:
            names = changing.item_names(
                access, collection, [item for t in taught for item in t.lesson.about]
            )
            result(f"{name}: {count(len(taught), 'lesson')}")
            show_rows([(t.id, t.lesson.author, *_lesson_row(t, names)) for t in taught])
        else:
            result(f"{collection}: {count(len(own), 'concept')} of its own")
            show_rows([_concept_row(each) for each in own])


@app.command()
@on_collection
def forget(
    settings: Settings,
    collection: Collection,
    name: ConceptName,
    only: Annotated[
        Items, typer.Option("--lesson", metavar="ID", help="Only this lesson; repeat for more.")
    ] = None,
) -> None:
    """Withdraw a concept's definition, labels and examples, or some of them."""
    with reach(settings, writing=True) as access:
        taught = [each.id for each in access.lessons(collection, name)]
        if unknown := set(only or ()) - set(taught):
            raise NotFoundError(f"“{name}” has no lesson “{min(unknown)}”.")
        chosen = dict.fromkeys(only or taught)
        done = f"Withdrew {count(len(chosen), 'lesson')} of “{concept_key(name)}”."
        changing.withdraw(access, collection, chosen, done)


app.command("import")(concepts_sources.import_vocabulary)
app.command("export")(concepts_sources.export_vocabulary)


def _concept_row(own: "Concept") -> tuple[str, ...]:
    labels = f"{own.positives:,} yes, {own.negatives:,} no"
    words = "; ".join(filter(None, [own.description, ", ".join(own.keywords)]))
    return own.name, labels, count(own.examples, "example"), words


def _lesson_row(taught: StandingLesson, names: dict[str, str]) -> tuple[str, str]:
    lesson = taught.lesson
    if isinstance(lesson, Definition):
        return "words", "; ".join([lesson.description or lesson.name, *lesson.keywords])
    assert isinstance(lesson, ConceptLabel | Example)
    verdict = "yes" if lesson.present else "no"
    if isinstance(lesson, ConceptLabel):
        return verdict, names.get(lesson.item, lesson.item)
    credit = lesson.credit
    terms = [credit.creator, credit.licence, credit.page] if credit else []
    return f"{verdict}, example", ", ".join(filter(None, [lesson.name, *terms]))
