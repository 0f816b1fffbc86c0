"""Adding up the sources of a query, and putting the items in order."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from processors.search.evidence import Evidence, Mask, Scores
from processors.search.matrix import Places
from schemas.search import Match

# These say that a text is on a subject, not that it has a word, so AND and NOT pass them over.
LOOSE_SOURCES = ("meaning", "synonyms")
# With no cut-off, what is least like an excluded thing comes first among equals.
AVERSION = 0.05
# Of a scene's shots that match about as well as its best match, the best shot is shown.
ABOUT_AS_WELL = 0.9
SMALLEST_PART = 0.005


class Outcome(NamedTuple):
    """Of a query or a part of one. Each array has a value for each row."""

    scores: Scores
    allowed: Mask
    """It meets the filters, phrases and operators."""
    relevant: Mask
    """And some source matches it."""
    certain: Mask
    """And that is not one of the loose sources."""
    evidence: tuple[Evidence, ...] = ()


def everything(rows: int) -> Outcome:
    every = np.ones(rows, bool)
    return Outcome(np.zeros(rows, np.float32), every, every, every)


def any_source(rows: int, found: Iterable[Evidence]) -> Outcome:
    evidence, nothing = tuple(found), np.zeros(rows, bool)
    certain = (one.matched for one in evidence if one.source not in LOOSE_SOURCES)
    return Outcome(
        sum((one.scores for one in evidence), np.zeros(rows, np.float32)),
        ~nothing,
        reduce(np.logical_or, (one.matched for one in evidence), nothing),
        reduce(np.logical_or, certain, nothing),
        evidence,
    )


def required(outcome: Outcome) -> Outcome:
    return outcome._replace(allowed=outcome.certain, relevant=outcome.certain)


def within(outcome: Outcome, mask: Mask) -> Outcome:
    scores, allowed, relevant, certain, evidence = outcome
    return Outcome(scores, allowed & mask, relevant & mask, certain & mask, evidence)


def negated(outcome: Outcome) -> Outcome:
    rest = ~outcome.certain
    return Outcome(np.float32(-AVERSION) * outcome.scores.clip(0), rest, rest, rest)


def all_of(parts: Sequence[Outcome]) -> Outcome:
    scores, allowed, relevant, certain, evidence = zip(*parts, strict=True)
    return Outcome(
        np.sum(scores, axis=0),
        np.all(allowed, axis=0),
        np.all(relevant, axis=0),
        np.all(certain, axis=0),
        sum(evidence, ()),
    )


def any_of(parts: Sequence[Outcome]) -> Outcome:
    """An item scores by its best alternative, of those that match it if any does."""
    scores, allowed, relevant, certain, _ = zip(*parts, strict=True)
    stacked = np.stack(scores)
    best = np.argmax(stacked + (np.ptp(stacked) + 1) * np.stack(relevant), axis=0)
    evidence = tuple(
        one._replace(scores=one.scores * (best == place), matched=one.matched & (best == place))
        for place, part in enumerate(parts)
        for one in part.evidence
    )
    return Outcome(
        np.take_along_axis(stacked, best[None], axis=0)[0],
        np.any(allowed, axis=0),
        np.any(relevant, axis=0),
        np.any(certain, axis=0),
        evidence,
    )


def without_cut_off(outcome: Outcome) -> Scores:
    """Scores that put what the query rules out after all that it allows."""
    drop = np.ptp(outcome.scores) + 1
    # In single precision, the drop would make all small scores equal.
    return np.where(outcome.allowed, outcome.scores, outcome.scores - np.float64(drop))


def in_order(rows: Places, count: int, scores: Scores, *ties: NDArray[np.floating]) -> Places:
    """The best `count`. Each of `ties` falls too, and settles what those before it leave equal."""
    keys = [np.nan_to_num(-key[rows], copy=False, nan=np.inf) for key in (scores, *ties)]
    # Sorting them all would cost many times as much as scoring them.
    ahead, level = list[Places](), np.arange(len(rows))
    for key in keys:
        if len(level) > count:
            own = key[level]
            bar = np.partition(own, count - 1)[count - 1]
            ahead.append(level[own < bar])
            level, count = level[own == bar], count - len(ahead[-1])
    chosen = np.concatenate([*ahead, level[:count]])
    order: Places = np.lexsort([key[chosen] for key in reversed(keys)])
    return np.take(rows[chosen], order)


def best_first(rows: list[int], scores: Scores, worth: Scores) -> list[int]:
    """`rows` are those of one scene or group of copies, in order."""
    least = min(scores[rows[0]], ABOUT_AS_WELL * scores[rows[0]])
    shown = max(rows, key=lambda row: (scores[row] >= least, worth[row]))
    return [shown, *(row for row in rows if row != shown)]


def explain(evidence: Iterable[Evidence], row: int) -> list[Match]:
    scores: dict[str, float] = {}
    terms: dict[str, dict[str, None]] = {}
    times: dict[str, float | None] = {}
    channels: dict[str, dict[str, float]] = {}
    for one in evidence:
        if one.matched[row] or one.scores[row] >= SMALLEST_PART:
            scores[one.source] = scores.get(one.source, 0) + float(one.scores[row])
            terms.setdefault(one.source, {}).update(dict.fromkeys(one.terms(row)))
            times.setdefault(one.source, one.time(row))
            channels.setdefault(one.source, one.channels(row))
    return [
        Match(
            source=source,
            score=round(scores[source], 3),
            terms=list(terms[source]),
            time=times[source],
            channels=channels[source],
        )
        for source in sorted(scores, key=lambda source: -scores[source])
    ]
