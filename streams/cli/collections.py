"""`collections`, `show`, `delete` and `reanalyse`."""

import sys
from functools import partial
from typing import Annotated

import typer

from schemas.errors import UsageError
from schemas.keep import Keep
from schemas.settings.combined import Settings
from schemas.settings.http import ClientSettings
from schemas.settings.preservation import ForgettingSettings
from schemas.settings.service import HomeSettings
from schemas.settings.sources import SourceSettings
from streams.cli.changing import confirm, on_collection, reach
from streams.cli.condense import ANALYSIS, Report
from streams.cli.console import notice, plain, print_json, progress_bar, result
from streams.cli.options import AsJson, AsJsonLines, Collection, KeepOption, with_settings
from streams.cli.tables import show_rows
from streams.report.wording import count, headline


@on_collection
def collections(settings: Settings, as_json: AsJsonLines = False) -> None:
    """List the collections."""
    with reach(settings) as access:
        found = access.collections()
    if as_json:
        print_json(*found)
    elif found:
        show_rows([(entry.name, headline(entry.totals)) for entry in found], indent="")
    else:
        notice("There are no collections yet. `keepwell condense FOLDER` makes one.")


@with_settings(HomeSettings, ClientSettings, ForgettingSettings)
def show(
    settings: Settings,
    collection: Collection,
    keep: KeepOption = None,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Show a collection's condensation without reading any photo."""
    from streams.cli.forgetting import recommended
    from streams.cli.presenting import SHOWN_PICKS, present, switched_off, write_report

    brief = not (as_json or report or settings.schedule)
    budget = Keep(count=SHOWN_PICKS) if brief and keep is None else Keep.parse(keep)
    with reach(settings) as access:
        read = partial(access.condensation, collection, brief=brief)
        condensation = recommended(read, budget, settings.schedule)
        if report:
            write_report(report, condensation, partial(access.thumbnail, collection))
    present(condensation, switched_off(settings), as_json=as_json, all_picks=keep is not None)


@on_collection
def delete(
    settings: Settings,
    collection: Collection,
    items: Annotated[
        list[str] | None, typer.Argument(help="Names, paths or ids. Default: the whole collection.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Delete a whole collection without asking.")
    ] = False,
) -> None:
    """Forget items or a collection. Uploads are erased; your own files are left alone."""
    from streams.service import changes
    from streams.service.naming import resolve

    with reach(settings, writing=True) as access:
        if items:
            found = resolve(access, collection, items)
            deletions = [changes.delete_item(collection, item.id) for item in found]
            confirm(access.send(collection, deletions), f"Forgot {count(len(found), 'item')}.")
            return
        what = f"“{collection}” with its {count(access.overview(collection).totals.known, 'item')}"
        if not (yes or sys.stdin.isatty()):
            raise UsageError(f"This would forget {what}. If you mean that, add --yes.")
        if not yes:
            typer.confirm(plain(f"Forget {what}, decisions and uploads?"), abort=True, err=True)
        confirm(access.send(collection, [changes.delete_collection(collection)]), f"Forgot {what}.")


@with_settings(HomeSettings, ClientSettings, SourceSettings, *ANALYSIS)
def reanalyse(settings: Settings, collection: Collection) -> None:
    """Read again the items that lack an analysis, such as after a model was missing."""
    with reach(settings, writing=True) as access, progress_bar("Analysing") as progress:
        done = access.reanalyse(collection, progress)
        lacks = access.overview(collection).unavailable
    if done.queued:
        result(f"Queued {count(done.queued, 'item')} for analysis.")
    elif done.analysed or done.failed:
        result(f"Analysed {count(done.analysed, 'item')} again.")
    else:
        result("Nothing could be added." if lacks else "No item lacks an analysis.")
    for lack in [] if done.queued else lacks:
        notice(lack.reason)
    if done.failed:
        result(f"Could not read {count(len(done.failed), 'item')}, which stay as they were:")
        show_rows(sorted(done.failed))


COMMANDS = [collections, show, delete, reanalyse]
