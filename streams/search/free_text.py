"""Scoring plain words against what photos show and what texts say."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from processors.search import feedback, fusion, lexical, similarity
from processors.search.evidence import Evidence, Mask, Scores
from processors.search.words import words
from schemas.errors import ModelUnavailableError
from streams.search.context import Context
from streams.search.encoders import Lazy, document_encoder, picture_encoder

# Related documents add as much again and more, which puts a clear match level with a photo's.
DOCUMENT_WEIGHT = 0.35
SYNONYM_WEIGHT = 0.2


def by_content(context: Context, text: str) -> list[Evidence]:
    """Pictures need no SQL and hold no lock of Python's, so they are scored beside the texts."""
    with ThreadPoolExecutor(1) as beside:
        pictures = beside.submit(lambda: list(_by_picture(context, text)))
        return [*_by_text(context, text), *pictures.result()]


def _by_picture(context: Context, text: str) -> Iterator[Evidence]:
    vectors = context.vectors
    present = vectors.has_photo_vector
    if (query := _read(context, picture_encoder, text, present, "Photos")) is None:
        return
    keyframes = vectors.keyframes
    nearness, usual = keyframes.vectors @ query, similarity.baselines(keyframes.vectors)
    best = keyframes.best(nearness - usual)
    cosines = keyframes.in_place_of(vectors.photos @ query, nearness, best)
    baselines = keyframes.in_place_of(vectors.baselines, usual, best)
    found = similarity.pictures(cosines, baselines, present, context.scope)
    yield found._replace(time=keyframes.time_codes(best))


def _by_text(context: Context, text: str) -> Iterator[Evidence]:
    terms = lexical.query_terms(text, context.texts.languages)
    meaning = list(_by_meaning(context, text))
    found = [*_by_words(context, terms), *_by_synonyms(context, terms), *meaning]
    if context.request.annotation:
        yield from found
        return
    is_document = context.vectors.is_document
    found = _weighed(found, is_document, DOCUMENT_WEIGHT)
    found += _by_related(context, _total(found, is_document))
    # In another language no word matches, and the best document must still stand beside a photo.
    best = (_total(found, is_document) * context.scope).max()
    sure = [one.scores[one.matched & context.scope] for one in meaning]
    deserved = max((each.max(initial=0) for each in sure), default=0) / similarity.CLEAR_MEANING
    yield from _weighed(found, is_document, deserved / best) if deserved > best > 0 else found


def _weighed(found: Sequence[Evidence], rows: Mask, weight: float) -> list[Evidence]:
    weights = np.where(rows, np.float32(weight), np.float32(1))
    return [one._replace(scores=one.scores * weights) for one in found]


def _total(found: Sequence[Evidence], rows: Mask) -> Scores:
    return sum((one.scores for one in found), np.zeros(len(rows), np.float32)) * rows


def _by_words(context: Context, terms: Sequence[lexical.Term]) -> Iterator[Evidence]:
    found = {term: context.texts.counts(term.words) for term in terms}
    return lexical.score(found, context.scope, len(context.vectors.rows))


def _by_synonyms(context: Context, terms: Sequence[lexical.Term]) -> Iterator[Evidence]:
    if not (folder := context.settings.wordnet):
        return
    from streams.search.wordnet import synonyms

    def counts(term: lexical.Term) -> lexical.Counts:
        each = (context.texts.counts(words(other)) for other in synonyms(folder, term.shown))
        parts = [part for fields in each for part in fields.values()]
        return {"synonyms": lexical.Tally.total(parts)} if parts else {}

    try:
        found = {term: counts(term) for term in terms}
    except ModelUnavailableError as error:
        context.notices.append(f"Synonyms were left out. {error}")
        return
    for one in lexical.score(found, context.scope, len(context.vectors.rows)):
        yield one._replace(scores=np.float32(SYNONYM_WEIGHT) * one.scores)


def _by_meaning(context: Context, text: str) -> Iterator[Evidence]:
    vectors = context.vectors
    present = vectors.has_document_vector
    if (query := _read(context, document_encoder, text, present, "Documents")) is not None:
        yield similarity.meanings(vectors.documents @ query, present, context.scope)


def _by_related(context: Context, scores: Scores) -> Iterator[Evidence]:
    """It orders documents, and makes none relevant."""
    vectors = context.vectors
    rows = np.flatnonzero(context.scope & (scores > 0))
    rows = fusion.in_order(rows, feedback.CANDIDATES + 1, scores)
    best, rest = rows[: feedback.CANDIDATES], rows[feedback.CANDIDATES :]
    if not len(best):
        return
    checksums = [vectors.checksum(row) for row in best]
    key_terms = context.collection.documents.key_terms(checksums)
    lifts = np.zeros_like(scores)
    lifts[best] = feedback.lifts(
        scores[best] - scores[rest[:1]].sum(),
        [key_terms.get(sha256, {}) for sha256 in checksums],
        vectors.documents[best],
    )
    yield Evidence("related", lifts, np.zeros(len(lifts), bool))


def _read(
    context: Context, encoder: Lazy[Callable[[str], Scores]], text: str, present: Mask, what: str
) -> Scores | None:
    """A model is loaded only if there is something to compare its reading with."""
    if context.request.annotation or not (present & context.scope).any():
        return None
    try:
        return encoder(context.settings, context.announce)(text)
    except ModelUnavailableError as error:
        context.notices.append(f"{what} were searched only by their exact words. {error}")
        return None
