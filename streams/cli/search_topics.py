"""From a file of topics to a TREC run."""

import re
from collections.abc import Iterator, Mapping
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from processors.search.query import within_limit
from schemas.errors import UsageError
from schemas.search import Hit, SearchRequest
from streams.cli.console import notice, print_line
from streams.cli.typed_files import numbered_lines

if TYPE_CHECKING:
    from streams.service.access import Access

RUN_TAG = "keepwell"
MAX_TOPICS_BYTES = 16 * 1024**2
# Evaluators sort by score and not by rank, so no two scores may be equal.
SMALLEST_STEP = 1e-6

_HEADINGS = {(a, b) for a in ("id", "qid", "topic") for b in ("query", "text", "title")}
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def read_topics(file: Path) -> dict[str, str]:
    """Queries by id."""
    topics: dict[str, str] = {}
    for number, line in numbered_lines(file, MAX_TOPICS_BYTES):
        topic, query = _cells(line)
        if "\t" not in line or len(topic.split()) != 1:
            raise UsageError(
                f"Line {number} of {file} is not an id without spaces, a tab and a query."
            )
        if topic in topics:
            raise UsageError(f"Line {number} of {file} repeats the id “{topic}”.")
        if topics or (topic.lower(), query.lower()) not in _HEADINGS:
            topics[topic] = query
    if not topics:
        raise UsageError(f"{file} has no topics. Write a line of id<TAB>query for each.")
    return topics


def rankings(
    access: "Access", collection: str, request: SearchRequest, topics: Mapping[str, str]
) -> Iterator[tuple[str, list[Hit]]]:
    told: set[str] = set()
    for topic, query in topics.items():
        query = within_limit(query)
        if not query.strip('" '):
            # A search for nothing lists everything, which an evaluator would take for a ranking.
            notice(f"Topic {topic} has no query, and so no results.")
            yield topic, []
            continue
        found = access.search(collection, request.model_copy(update={"query": query}))
        for each in found.notices:
            if each not in told:
                notice(f"Topic {topic}: {each}")
        told.update(found.notices)
        yield topic, found.results


def print_run(
    access: "Access", collection: str, request: SearchRequest, topics: Mapping[str, str]
) -> None:
    for topic, hits in rankings(access, collection, request, topics):
        lines, score = [], inf
        for rank, hit in enumerate(hits, start=1):
            score = min(hit.score, score - SMALLEST_STEP)
            lines.append(f"{topic} Q0 {hit.item} {rank} {score:.6f} {RUN_TAG}")
        if lines:
            print_line("\n".join(lines).encode())


def _cells(line: str) -> tuple[str, str]:
    """A spreadsheet may quote a cell, but a query in plain quotes is a phrase."""
    topic, _, query = (cell.strip() for cell in line.partition("\t"))
    quoted_id, quoted = _QUOTED_CELL.fullmatch(topic), _QUOTED_CELL.fullmatch(query)
    if quoted and (quoted_id or '""' in quoted[1]):
        query = quoted[1].replace('""', '"')
    return quoted_id[1] if quoted_id else topic, query
