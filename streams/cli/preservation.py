"""`export` and `verify`."""

import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from schemas.errors import UsageError
from schemas.keep import Keep
from schemas.settings.combined import Settings
from schemas.settings.http import ClientSettings
from schemas.settings.preservation import ForgettingSettings
from schemas.settings.service import HomeSettings
from schemas.settings.sources import SourceSettings
from streams.cli.console import notice, progress_bar, result
from streams.cli.options import Collection, Command, with_settings
from streams.cli.tables import SHOWN_SKIPPED
from streams.report.wording import count, size
from streams.sources.found import readable

if TYPE_CHECKING:
    from schemas.preservation import Inventory
    from streams.preservation.chain import Checked

CAUSES = {
    "identical": "identical to a kept item",
    "copy": "omitted as copies",
    "excluded": "excluded",
    "forgotten": "past the forgetting schedule",
    "budget": "beyond --keep",
    "missing": "missing",
    "skipped": "skipped",
}


@with_settings(HomeSettings, ClientSettings, SourceSettings, ForgettingSettings)
def export(
    settings: Settings,
    collection: Collection,
    folder: Annotated[Path, typer.Argument(help="The new bag.", show_default=False)],
    keep: Annotated[
        str | None,
        typer.Option(
            metavar="N|FRACTION|SIZE",
            help="Keep the best: a count (50), a share (0.2) or a size (4GB). Pins always stay.",
        ),
    ] = None,
    omit: Annotated[
        str | None,
        typer.Option(
            metavar="KINDS",
            help="Also leave out copies that are only `resized`, `cropped`, `edited` or `trimmed`, "
            "or items that are `excluded`; several with commas. Default: only identical ones.",
        ),
    ] = None,
    since: Annotated[
        Path | None, typer.Option(metavar="BAG", help="Write only what is new since this bag.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="With --since, do not hash what is already archived.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if a missing or skipped file is left out.")
    ] = False,
) -> None:
    """Copy the originals worth keeping into a BagIt bag, with a record of every decision."""
    from processors.preservation.redundancy import parse_omit
    from processors.preservation.selection import Policy
    from streams.preservation.export import export_bag
    from streams.service.access import connect
    from streams.sources.reading import Reader

    if quick and not since:
        raise UsageError("--quick needs --since.")
    budget = Keep.parse(keep, sizes=True)
    policy = Policy(budget, parse_omit(omit), settings.schedule, datetime.now(UTC))
    given = {"keep": keep, "omit": omit, "forgetting": settings.forgetting}
    with connect(settings) as access:
        condensation = access.condensation(collection, Keep())
    # A server's list of files is not this user's word, so it gets only the allowed places.
    reader = Reader(settings, any_file=not settings.server)
    if settings.server and not (settings.allow_root or settings.allow_host):
        notice("With a server, this command reads only uploads. See --allow-root, --allow-host.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listing_problems(), progress_bar("Exporting") as progress:
        inventory = export_bag(
            condensation,
            folder,
            policy,
            reader,
            Reader(settings),
            options={name: value for name, value in given.items() if value},
            since=since,
            quick=quick,
            progress=progress,
        )
    _show_export(folder, inventory, budget)
    if _warn_of_gaps(inventory) and strict:
        raise typer.Exit(1)


def verify(
    bag: Annotated[Path, typer.Argument(help="The newest bag.", show_default=False)],
) -> None:
    """Hash every file of a bag, and of each bag before it."""
    from streams.preservation.chain import verify_chain

    def show(checked: "Checked") -> None:
        contents = _payload(checked.inventory) if checked.inventory else "not written by Keepwell"
        result(f"Valid: {readable(str(checked.path))} ({contents})")

    with _listing_problems():
        inventory = verify_chain(bag, passed=show).inventory
    if inventory and inventory.predecessor:
        result(f"The chain is whole and holds {count(len(inventory.holdings), 'item')}.")


@contextmanager
def _listing_problems() -> Iterator[None]:
    from streams.preservation.problems import ProblemsError

    try:
        yield
    except ProblemsError as error:
        for problem in error.problems:
            notice(f"{problem.name}: {problem.reason}")
        raise


def _payload(inventory: "Inventory") -> str:
    files = inventory.payload.values()
    return f"{count(len(files), 'file')}, {size(sum(file.size for file in files))}"


def _show_export(folder: Path, inventory: "Inventory", budget: Keep) -> None:
    from streams.preservation.tags import LEFT_OUT

    result(f"Wrote {readable(str(folder))}: {_payload(inventory)}.")
    if inventory.predecessor:
        kinds = Counter(change.kind for change in inventory.changes)
        changes = ", ".join(count(number, kind) for kind, number in kinds.items())
        result(f"Since the last bag: {changes or 'no change'}.")
    kept = f"Kept {count(len(inventory.holdings), 'item')}"
    if causes := Counter(entry.cause for entry in inventory.left_out):
        left = ", ".join(f"{number:,} {CAUSES[cause]}" for cause, number in causes.most_common())
        result(f"{kept}. Left out: {left}. See {readable(str(folder / LEFT_OUT))}.")
    else:
        result(f"{kept}, and left nothing out.")
    total = sum(file.size for holding in inventory.holdings for file in holding.files)
    for limit, used in ((budget.count, len(inventory.holdings)), (budget.size, total)):
        if limit is not None and used > limit:
            notice("The pins alone pass --keep; all of them are kept.")


def _warn_of_gaps(inventory: "Inventory") -> bool:
    """Files that nobody chose to leave out, and whose bytes the archive lacks."""
    gaps = [
        entry
        for entry in inventory.left_out
        if entry.cause in ("missing", "skipped") and entry.relation != "identical"
    ]
    if gaps:
        notice(f"Not archived, because missing or not analysed: {count(len(gaps), 'file')}.")
        for entry in gaps[:SHOWN_SKIPPED]:
            notice(f"  {entry.name}: {entry.reason}")
    return bool(gaps)


COMMANDS: list[Command] = [export, verify]
