"""Short tables of names and remarks."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from streams.cli.console import result
from streams.cli.offsets import format_offset
from streams.report.wording import clock_basis, count

if TYPE_CHECKING:
    from schemas.results import Clock

SHOWN_SKIPPED = 10
MAX_NAME_WIDTH = 48


def show_rows(
    rows: Sequence[tuple[str, ...]], indent: str = "  ", details: Sequence[str | None] = ()
) -> None:
    """Each of `details` goes on a line below its row."""
    widths = [min(MAX_NAME_WIDTH, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row, detail in zip_longest(rows, details):
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width)
        result(indent + "  ".join(cells).rstrip())
        if detail:
            result(4 * indent + detail)


def show_clocks(clocks: Sequence["Clock"]) -> None:
    rows = []
    for clock in clocks:
        offsets = [span.offset_seconds for span in clock.spans] or [clock.offset_seconds]
        evidence = clock_basis(clock)
        if clock.basis in ("gps", "scenes"):
            evidence += f", confidence {clock.confidence:.2f}"
        rows.append((clock.device, ", then ".join(map(format_offset, offsets)), evidence))
    show_rows(rows)


def show_skipped(skipped: Sequence[tuple[str, str]], full_list: str) -> None:
    if skipped:
        result()
        result(f"Skipped {count(len(skipped), 'file')}:")
        # The rarest causes come first, so that a hundred logs cannot hide one damaged photo.
        causes = Counter(reason for _, reason in skipped)
        show_rows(sorted(skipped, key=lambda row: (causes[row[1]], row))[:SHOWN_SKIPPED])
        if len(skipped) > SHOWN_SKIPPED:
            result(f"  and {len(skipped) - SHOWN_SKIPPED:,} more; `{full_list}` lists them all")
