"""CSV as spreadsheets read and save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

_DELIMITERS = ",;\t"
_ROWS_ABOVE_HEADER = 20
# Some spreadsheets split a line at semicolons, tabs or line breaks, whatever the quotes say.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[ "]*[=+\-@])')
_DISARMED = re.compile(r"""(^|[;\t\r\n])'(?=[ "]*[=+\-@])""")


class TableError(ValueError):
    """Its message starts with the line's number."""


def as_cell(value: object) -> str:
    """Text that no spreadsheet takes for a formula."""
    return "" if value is None else _FORMULA.sub(r"\1'", str(value))


def cell_text(cell: str) -> str:
    """Undoes `as_cell`."""
    return _DISARMED.sub(r"\1", cell)


def find_header(text: str, known: Callable[[list[str]], int]) -> tuple[str, int] | None:
    """The delimiter and the row that give the most known headings. Titles may stand above it."""
    lines = [line[:10_000] for line in islice(io.StringIO(text), _ROWS_ABOVE_HEADER)]
    headers = [
        (count, delimiter, number)
        for delimiter in _DELIMITERS
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        if (count := known(row))
    ]
    return max(headers, key=lambda header: header[0])[1:] if headers else None


def read_rows(text: str, delimiter: str, header: int) -> Iterator[tuple[int, list[str]]]:
    """The header, then each row that is not blank, with its line. Cells are stripped."""
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    width = 0
    try:
        for row in islice(rows, header, None):
            cells, width = [cell.strip() for cell in row], width or len(row)
            if any(cells[width:]):
                raise TableError(
                    f"{rows.line_num} has more cells than the header. "
                    f"Quote those that hold “{delimiter}”."
                )
            if any(cells):
                yield rows.line_num, cells
    except csv.Error as error:
        raise TableError(f"{rows.line_num}: {error}.") from None
