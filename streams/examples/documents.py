"""Documents that are like some others, in meaning and in their key terms."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from processors.examples.classifier import same_kind
from processors.models.catalog import DOCUMENT_MODEL, DOCUMENT_SIZE
from processors.search import lexical
from processors.search.evidence import Evidence, Scores
from processors.search.matrix import best_cosines
from processors.search.words import words
from processors.vectors import unpacked
from schemas.documents import DocumentFeatures
from streams.search.context import Context

KEY_TERMS = 12
RELATED_MEANING = 0.4
WORDS_WEIGHT = np.float32(0.5)


def like_documents(
    context: Context, like: Sequence[DocumentFeatures], unlike: Sequence[DocumentFeatures]
) -> Iterator[Evidence]:
    vectors, right, wrong = context.vectors, _matrix(like), _matrix(unlike)
    if context.request.by == "kind" and len(right):
        yield same_kind(vectors.documents, vectors.has_document_vector, right, wrong)
        return
    cosines = best_cosines(vectors.documents, right, least=0)
    wanted = vectors.is_document & (best_cosines(vectors.documents, wrong, least=0) <= cosines)
    yield Evidence("meaning", cosines * wanted, wanted & (cosines >= RELATED_MEANING))

    found = {term: context.texts.counts(term.words) for term in _key_terms(like)}
    for one in lexical.score(found, wanted & context.scope, len(vectors.rows)):
        yield one._replace(scores=one.scores * wanted * WORDS_WEIGHT, matched=one.matched & wanted)


def _matrix(documents: Sequence[DocumentFeatures]) -> Scores:
    embeddings = (each.embedding for each in documents)
    packed = b"".join(one.vector for one in embeddings if one and one.model == DOCUMENT_MODEL)
    return unpacked(packed).reshape(-1, DOCUMENT_SIZE)


def _key_terms(documents: Sequence[DocumentFeatures]) -> list[lexical.Term]:
    weights: Counter[tuple[str, ...]] = Counter()
    for document in documents:
        weights.update({tuple(words(one.word)): one.weight for one in document.facts.key_terms})
    return [lexical.Term(*each) for each in weights.most_common(KEY_TERMS) if each[0]]
