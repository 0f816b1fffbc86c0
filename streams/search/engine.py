"""One search of one collection: the call that the command and the HTTP API both make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from processors.models.catalog import Announce
from processors.search import fusion
from processors.search.excerpts import excerpt
from processors.search.fusion import Outcome
from processors.search.matrix import Places
from processors.search.query import parse, readable
from schemas.clips import CLIP_KINDS
from schemas.records import Analysed
from schemas.search import MAX_COLLAPSED, MAX_QUERY, Hit, SearchRequest, SearchResults
from schemas.settings.combined import Settings
from streams.search import sources, suggestions
from streams.search.context import Context
from streams.search.matching import outcome_of
from streams.search.text_index import TextIndex
from streams.search.time_codes import with_time_codes
from streams.search.vectors import Vectors, vectors_of
from streams.store.store import Collection

SUGGESTING_RESULTS = 20
RESULTS_WITH_EXCERPTS = 50
# Until there are enough results, so many times more rows are put in order.
DEEPER = 8

Group = list[int]
"""The rows of one result, the one to show first."""


def search(
    collection: Collection, request: SearchRequest, settings: Settings, announce: Announce
) -> SearchResults:
    """Call it in a read transaction."""
    vectors, query = vectors_of(collection), readable(request.query[:MAX_QUERY])
    if not vectors.rows:
        return SearchResults(query=query, total=0, results=[])
    texts = TextIndex(collection, vectors, request.annotation)
    asked = request.model_copy(update={"query": query})
    context = Context(collection, vectors, texts, vectors.live, asked, settings, announce)
    if len(request.query) > MAX_QUERY:
        context.notices.append(f"Only the first {MAX_QUERY:,} characters were searched for.")

    outcome = _outcome(context)
    if request.exhaustive:
        outcome = outcome._replace(scores=fusion.without_cut_off(outcome), relevant=vectors.live)
    rows = np.flatnonzero(outcome.relevant & vectors.live)
    if request.collapses and not request.exhaustive:
        total, groups = _collapsed(vectors, rows, outcome, request.limit)
    else:
        order = _best(vectors, rows, outcome, request.limit)
        total, groups = len(rows), [[row] for row in order.tolist()]

    best = [] if request.exhaustive else [group[0] for group in groups[:SUGGESTING_RESULTS]]
    return SearchResults(
        query=query,
        total=total,
        results=list(_hits(context, groups, outcome)),
        keywords=suggestions.keywords(context, best) if best else [],
        concepts=sources.suggest_concepts(context, best) if best else [],
        notices=list(dict.fromkeys(context.notices)),
    )


def _outcome(context: Context) -> Outcome:
    outcome = outcome_of(context, parse(context.request.query, sources.FILTERS))
    narrowed = replace(context, scope=context.scope & outcome.allowed)
    if examples := [one for source in sources.REQUEST_SOURCES for one in source(narrowed)]:
        return fusion.all_of([outcome, fusion.any_source(len(context.vectors), examples)])
    return outcome


def _best(vectors: Vectors, rows: Places, outcome: Outcome, count: int) -> Places:
    return fusion.in_order(rows, count, outcome.scores, vectors.worth, vectors.walls)


def _collapsed(
    vectors: Vectors, rows: Places, outcome: Outcome, limit: int
) -> tuple[int, list[Group]]:
    """How many results there are, and the first of them."""
    results = np.where(vectors.groups, vectors.groups, np.arange(len(vectors)))
    total = int(np.count_nonzero(np.diff(np.sort(results[rows])))) + bool(len(rows))
    first, depth = list[int](), limit
    while len(first) < min(limit, total):
        depth *= DEEPER
        first = list(dict.fromkeys(results[_best(vectors, rows, outcome, depth)].tolist()))
    groups: dict[int, Group] = {result: [] for result in first[:limit]}
    members = rows[np.isin(results[rows], list(groups))]
    for row in _best(vectors, members, outcome, len(members)).tolist():
        groups[results[row]].append(row)
    return total, [fusion.best_first(one, outcome.scores, vectors.worth) for one in groups.values()]


def _hits(context: Context, groups: Sequence[Group], outcome: Outcome) -> Iterator[Hit]:
    collection, ids = context.collection, context.vectors.ids
    members = {one.id: one for one in collection.items.where("id", (ids[g[0]] for g in groups))}
    for place, (row, *others) in enumerate(groups):
        # The rows may be newer than this transaction.
        if not (member := members.get(ids[row])):
            continue
        hit = Hit(
            collection=collection.name,
            item=member.id,
            name=member.name,
            kind=member.kind,
            taken_at=member.taken_at,
            score=round(float(outcome.scores[[row, *others]].max()), 5),
            matches=[] if context.request.exhaustive else fusion.explain(outcome.evidence, row),
            collapsed=len(others),
            collapsed_items=[ids[other] for other in others[:MAX_COLLAPSED]],
        )
        if member.kind == "document" and not context.request.exhaustive:
            hit = _as_document(collection, hit, member.sha256, place < RESULTS_WITH_EXCERPTS)
        elif member.kind in CLIP_KINDS and not context.request.exhaustive:
            hit = with_time_codes(context, hit, member.sha256)
        yield hit


def _as_document(collection: Collection, hit: Hit, sha256: str, with_excerpt: bool) -> Hit:
    record = collection.ledger.get("content", hit.item)
    assert isinstance(record, Analysed)
    document = collection.documents.features(sha256) if with_excerpt else None
    terms = [term for match in hit.matches if match.source == "text" for term in match.terms]
    passage = excerpt(document, terms) if document else None
    return hit.model_copy(update={"taken_at": record.capture.taken_at, "excerpt": passage})
