"""Words and concepts that the best results share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from processors.search.words import DEFAULT_LANGUAGE, stems, words
from schemas.records import Analysed
from schemas.search import MAX_SUGGESTIONS
from streams.search.context import Context


def keywords(context: Context, rows: Sequence[int]) -> list[str]:
    """From documents' key terms and items' tags."""
    collection, vectors = context.collection, context.vectors
    facts = collection.documents.facts(vectors.checksum(row) for row in rows)
    found = []
    for row in rows:
        document = facts.get(vectors.checksum(row))
        record = collection.ledger.get("content", vectors.ids[row])
        tags = record.metadata.tags if isinstance(record, Analysed) else []
        found.append([*tags, *(term.word for term in (document.key_terms if document else []))])
    return shared(context, found)


def concepts(context: Context, rows: Sequence[int]) -> list[str]:
    checksums = [context.vectors.checksum(row) for row in rows]
    facts = context.collection.pictures.facts(checksums)
    return shared(context, [facts[sha256].concepts for sha256 in checksums if sha256 in facts])


def shared(context: Context, found: Sequence[Iterable[str]]) -> list[str]:
    """The commonest of the results' names, leaving out what the query says already."""
    asked = set(_stems(context.request.query))
    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], str] = {}
    for names in found:
        own = {_stems(name): name for name in names}
        counts.update(key for key in own if not asked.issuperset(key))
        spellings = own | spellings
    least = 2 if len(found) > 2 else 1
    return [spellings[key] for key, count in counts.most_common(MAX_SUGGESTIONS) if count >= least]


def _stems(text: str) -> tuple[str, ...]:
    return tuple(stems(words(text), DEFAULT_LANGUAGE))
