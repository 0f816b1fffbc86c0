"""A search's results, for a person to read."""

from schemas.search import Hit, Match, SearchResults
from streams.cli.console import result
from streams.cli.tables import show_rows
from streams.report.wording import concept_term, count, time_code

SHOWN_MATCHES = 3
SHOWN_TERMS = 5


def show_results(found: SearchResults, *, with_collections: bool) -> None:
    if not found.results:
        result("Nothing matches.")
        return
    more = f"; the first {len(found.results):,}" if found.total > len(found.results) else ""
    result(f"{count(found.total, 'result')}{more}:")
    rows = [_row(hit, with_collections) for hit in found.results]
    show_rows(rows, details=[hit.excerpt for hit in found.results])
    if found.keywords or found.concepts:
        concepts = map(concept_term, found.concepts)
        result()
        result(f"Related: {', '.join([*found.keywords, *concepts])}")


def _row(hit: Hit, with_collection: bool) -> tuple[str, ...]:
    matches = "; ".join(map(_match, hit.matches[:SHOWN_MATCHES]))
    return (
        f"{hit.score:.2f}" if hit.score > 0 else "",
        hit.collection if with_collection else "",
        hit.name if hit.time is None else f"{hit.name} at {time_code(hit.time)}",
        hit.taken_at.date().isoformat() if hit.taken_at else "",
        f"+{hit.collapsed:,} alike" if hit.collapsed else "",
        matches,
    )


def _match(match: Match) -> str:
    terms = ", ".join(match.terms[:SHOWN_TERMS])
    channels = ", ".join(f"{name} {share:.0%}" for name, share in match.channels.items())
    return match.source + (f": {terms}" if terms else "") + (f" ({channels})" if channels else "")
