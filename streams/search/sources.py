"""Every source of scores. Adding one takes a function and a line here."""

from collections.abc import Iterator

from processors.search.evidence import Evidence
from streams.concepts.sources import by_concept, by_keywords, shared_concepts
from streams.search import filters, free_text
from streams.search.context import Context, Filter, RequestSource, Suggester, WordSource


def _by_example(context: Context) -> Iterator[Evidence]:
    """It loads the decoders and OpenCV, which a search by words would wait for."""
    if context.request.like:
        from streams.examples.source import by_example

        yield from by_example(context)


WORD_SOURCES: list[WordSource] = [
    free_text.by_content,
    by_keywords,
]

FILTERS: dict[str, Filter] = {
    "color": filters.color,
    "colour": filters.color,
    "concept": by_concept,
    "date": filters.date,
    "kind": filters.kind,
    "person": filters.person,
    "place": filters.place,
    "tag": filters.tag,
}

REQUEST_SOURCES: list[RequestSource] = [_by_example]

suggest_concepts: Suggester = shared_concepts
