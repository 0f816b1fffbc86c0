"""`condense` and `demo`: the pipeline on a folder."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from schemas.errors import UsageError
from schemas.keep import Keep
from schemas.settings.combined import Settings
from schemas.settings.extraction import ExtractionSettings
from schemas.settings.faces import FaceSettings
from schemas.settings.matching import MatchingSettings
from schemas.settings.moments import MomentSettings
from schemas.settings.preservation import ForgettingSettings
from schemas.settings.service import HomeSettings, PoolSettings
from schemas.settings.speech import SpeechSettings
from schemas.settings.text import TextSettings
from streams.cli.console import notice, progress_bar
from streams.cli.options import AsJson, KeepOption, Paths, Strict, collection_name, with_settings

if TYPE_CHECKING:
    from streams.cli.printout import Printout
    from streams.store.store import Collection

ANALYSIS = (
    PoolSettings,
    ExtractionSettings,
    MatchingSettings,
    MomentSettings,
    FaceSettings,
    TextSettings,
    SpeechSettings,
)
INTERRUPTED = 130
# A smaller result is put together in no time.
RECALL_FROM_ITEMS = 2000


def report_path(path: Path | None) -> Path | None:
    # A slip such as `--report *.jpg` must not overwrite a photo.
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise UsageError("The report's name must end in .html.")
    return path


Report = Annotated[
    Path | None,
    typer.Option(help="Write the HTML report here.", metavar="FILE", callback=report_path),
]


@with_settings(HomeSettings, *ANALYSIS, ForgettingSettings)
def condense(
    settings: Settings,
    paths: Paths,
    collection: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The collection to update. Default: one named after the first path.",
            callback=collection_name,
        ),
    ] = None,
    keep: KeepOption = None,
    prune: Annotated[bool, typer.Option("--prune", help="Forget files that have gone.")] = False,
    strict: Strict = False,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Find the copies, scenes and moments in photos, clips and texts, and what is worth keeping."""
    skipped = _run(settings, paths, collection, keep, as_json, report, prune=prune)
    if strict and skipped:
        raise typer.Exit(1)


@with_settings(HomeSettings, *ANALYSIS)
def demo(settings: Settings, as_json: AsJson = False, report: Report = None) -> None:
    """Condense a small made-up trip, built from freely licensed sample photos."""
    from streams.demo import CREDITS, write_demo
    from streams.sources.reading import demo_folder

    settings.make_home()
    write_demo(demo_folder(settings))
    _run(settings, [demo_folder(settings)], None, None, as_json, report, credits=CREDITS)


def _run(
    settings: Settings,
    paths: list[Path],
    name: str | None,
    keep: str | None,
    as_json: bool,
    report: Path | None,
    *,
    prune: bool = False,
    credits: str | None = None,
) -> int:
    """Returns how many files are skipped."""
    from streams.embedded import runner
    from streams.embedded.home import name_after, open_home
    from streams.report.wording import count
    from streams.sources.scanning import scan

    Keep.parse(keep)  # A slip is refused before the work, not after it.
    found = scan(paths, ignore=settings.home)
    with open_home(settings) as store:
        name = name or name_after(store, paths)
        with progress_bar("Analysing") as progress:
            observer = runner.Observer(notice, progress)
            outcome = runner.condense(store, name, found, settings, observer, prune=prune)
        done = f"Analysed {count(outcome.analysed, 'new or changed item')}."
        if outcome.interrupted:
            notice(f"Stopped. {done} They are saved; run the same command to go on.")
            raise typer.Exit(INTERRUPTED)
        notes = [done]
        if found.litter:
            notes.append(f"Passed over {count(found.litter, 'hidden, system or linked file')}.")
        if outcome.pruned:
            notes.append(f"Forgot {count(outcome.pruned, 'missing item')}.")
        notice(" ".join(notes))

        with store.reading():
            collection = store.ensure(name)
            printout = _conclude(
                collection, settings, keep, as_json, report, credits, outcome.announced
            )
            skipped = collection.totals.skipped
    # After the report, so that a closed pipe cannot lose it.
    printout.show()
    return skipped


def _conclude(
    collection: "Collection",
    settings: Settings,
    keep: str | None,
    as_json: bool,
    report: Path | None,
    credits: str | None,
    announced: set[str],
) -> "Printout":
    """Writes the report, and returns what is to be printed."""
    from streams.cli.printout import capture, recall
    from streams.service.reports import default_report, last_printout

    path = report or default_report(settings, collection.name)

    def printing() -> None:
        from streams.cli.forgetting import recommended
        from streams.cli.presenting import present, switched_off, write_report
        from streams.store import views

        read = partial(views.condensation, collection)
        condensation = recommended(read, Keep.parse(keep), settings.schedule)
        known = announced | switched_off(settings)
        present(condensation, known, as_json=as_json, all_picks=keep is not None)
        write_report(path, condensation, partial(views.thumbnail, collection), credits)

    saved = last_printout(settings, collection.name)
    # A schedule's result changes with the date.
    if settings.schedule or collection.totals.known < RECALL_FROM_ITEMS:
        saved.unlink(missing_ok=True)
        return capture(printing)
    notices = sorted(announced), settings.knows_people, settings.speech
    inputs = collection.version, collection.latest_revision, keep, as_json, notices
    return recall(saved, inputs, path, printing)


COMMANDS = [condense, demo]
