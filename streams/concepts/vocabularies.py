"""Vocabularies as CSV or JSON. Only JSON carries examples."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any, Literal

import orjson
from pydantic import ValidationError

from processors.text.reading.formats import decode_text
from schemas.concepts import Vocabulary, VocabularyEntry
from schemas.errors import ItemError, KeepwellError
from schemas.lessons import concept_key
from streams.spreadsheets import TableError, as_cell, cell_text, find_header, read_rows

Format = Literal["csv", "json"]

MAX_BYTES = 32 * 1024**2
MAX_CONCEPTS = 5000
COLUMNS = ("name", "description", "keywords")
_OTHER_HEADINGS = {"concept": "name", "keyword": "keywords", "synonyms": "keywords"}
_BETWEEN_KEYWORDS = re.compile(r"[|;\n]")
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.M)


class VocabularyError(KeepwellError):
    pass


def write_vocabulary(vocabulary: Vocabulary, form: Format) -> bytes:
    if form == "json":
        return vocabulary.model_dump_json(indent=1, exclude_defaults=True).encode() + b"\n"
    rows = [(e.name, e.description, _keywords_cell(e.keywords)) for e in vocabulary.concepts]
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *([as_cell(cell) for cell in row] for row in rows)])
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def read_vocabulary(data: bytes) -> Vocabulary:
    """All of it, or else a VocabularyError that says where it is wrong."""
    if len(data) > MAX_BYTES:
        raise VocabularyError(f"It is larger than {MAX_BYTES:,} bytes.")
    try:
        text = decode_text(data).removeprefix("\ufeff") if data else ""
    except ItemError:
        raise VocabularyError("It is not text. Save it as CSV or JSON.") from None
    text = _CODE_FENCE.sub("", text)
    entries: dict[str, tuple[str, VocabularyEntry]] = {}
    for where, fields in _from_json(text) if re.match(r"\s*[\[{]", text) else _from_csv(text):
        entry = _entry(where, fields)
        first, known = entries.setdefault(concept_key(entry.name), (where, entry))
        if known != entry:
            raise VocabularyError(f"{first} and {where.lower()} both define “{entry.name}”.")
        if len(entries) > MAX_CONCEPTS:
            raise VocabularyError(f"It has more than {MAX_CONCEPTS:,} concepts.")
    if not entries:
        raise VocabularyError("It names no concept.")
    return Vocabulary(concepts=[entry for _, entry in entries.values()])


def _keywords_cell(keywords: list[str]) -> str:
    """A comma separates only where nothing else does, so "Washington, DC;" is one keyword."""
    return "; ".join(keywords) + ";" * (len(keywords) == 1 and "," in keywords[0])


def _entry(where: str, fields: dict[str, Any]) -> VocabularyEntry:
    if isinstance(keywords := fields.get("keywords"), str):
        parts = _BETWEEN_KEYWORDS.split(keywords)
        fields["keywords"] = [*filter(str.strip, parts if parts[1:] else keywords.split(","))]
    try:
        return VocabularyEntry(**{name: value for name, value in fields.items() if value})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise VocabularyError(f"{where}, {problem['loc'][0]}: {cause}.") from None


def _heading(text: str) -> str:
    return _OTHER_HEADINGS.get(key := concept_key(text), key)


def _from_json(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        whole = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise VocabularyError(f"Line {error.lineno} is not JSON: {error.msg}.") from None
    listed = whole.get("concepts") if isinstance(whole, dict) else whole
    if not (isinstance(listed, list) and all(isinstance(each, dict | str) for each in listed)):
        raise VocabularyError('It should be like {"concepts": [{"name": "gondola"}]}.')
    for number, each in enumerate(listed, start=1):
        fields = each if isinstance(each, dict) else {"name": each}
        yield f"Concept {number}", {_heading(name): value for name, value in fields.items()}


def _from_csv(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    def known(row: list[str]) -> int:
        headings = set(map(_heading, row))
        return len(headings & set(COLUMNS)) if "name" in headings else 0

    if not (header := find_header(text, known)):
        raise VocabularyError("No row heads a column `name`.")
    rows = read_rows(text, *header)
    try:
        headings = [*map(_heading, next(rows)[1])]
        for line, cells in rows:
            if [*map(_heading, cells)] != headings:
                named = zip(headings, map(cell_text, cells), strict=False)
                yield f"Line {line}", {name: cell for name, cell in named if name in COLUMNS}
    except TableError as error:
        raise VocabularyError(f"Line {error}") from None
