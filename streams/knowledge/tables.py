"""Knowledge as CSV: a row for each entity, or for each relation."""

import re
from collections.abc import Iterator

from streams.knowledge.entries import Entry, KnowledgeError, entity_type, field_named, popularity
from streams.spreadsheets import TableError, find_header, read_rows

_BETWEEN_VALUES = re.compile(r"[|;\n]")


def read_table(text: str) -> Iterator[Entry]:
    if not (header := find_header(text, _known_headings)):
        raise KnowledgeError("no row heads a column `name`, or the columns `subject` and `object`.")
    rows = read_rows(text, *header)
    seen: dict[str, int] = {}
    try:
        fields = [field_named(heading) for heading in next(rows)[1]]
        for line, cells in rows:
            if [field_named(cell) for cell in cells] == fields:
                continue
            entry = _entry(list(zip(fields, cells, strict=False)), f"line {line}")
            has_id = "name" not in fields or dict(zip(fields, cells, strict=False)).get("id")
            if not has_id and seen.setdefault(entry.id, line) != line:
                raise KnowledgeError(
                    f"lines {seen[entry.id]} and {line} both name “{entry.id}”. "
                    "Give namesakes different ids, in a column `id`."
                )
            yield entry
    except TableError as error:
        raise KnowledgeError(f"line {error}") from None


def _known_headings(row: list[str]) -> int:
    fields = set(map(field_named, row)) - {None}
    return len(fields) if "name" in fields or {"subject", "object"} <= fields else 0


def _entry(cells: list[tuple[str | None, str]], where: str) -> Entry:
    def first(field: str) -> str:
        return next((cell for name, cell in cells if name == field and cell), "")

    def values(*fields: str | None) -> list[str]:
        parts = (_BETWEEN_VALUES.split(cell) for name, cell in cells if name in fields)
        return [value.strip() for part in parts for value in part if value.strip()]

    if not any(name == "name" for name, _ in cells) and first("subject") and first("object"):
        return Entry(first("subject"), relations=values("object"))
    if not (first("id") or first("name")):
        raise KnowledgeError(f"{where} names no entity.")
    return Entry(
        id=first("id") or first("name"),
        names=[name for name in (first("name"), *values("alias")) if name],
        type=entity_type(first("type")),
        description=first("description") or None,
        popularity=popularity(first("popularity") or "0", where),
        relations=values("relations"),
        values=values(None, "subject", "object"),
    )
