"""A title for a group of photos, from their concepts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum

from processors.concepts.vocabulary import Category, vocabulary
from processors.english import capitalised

_MAX_DETAILS = 2
# A detail needs this share of the headline's support.
_MIN_DETAIL_SHARE = 0.25
# What happened and where makes a better headline than who or what was in view.
_HEADLINE_WEIGHTS = {
    Category.OCCASION: 1.6,
    Category.ACTIVITY: 1.1,
    Category.PLACE: 1.2,
    Category.PEOPLE: 0.7,
    Category.KIND: 0.7,
}
# A second concept of these categories is usually a rival reading, not another fact.
_ONE_TO_A_TITLE = (Category.OCCASION, Category.ACTIVITY, Category.PEOPLE, Category.KIND)


def title(concepts: Sequence[Mapping[str, float]]) -> str:
    """Such as "Birthday party: cake, candles", given each member's concepts; "" if none has any."""
    if not (names := telling(concepts, 1 + _MAX_DETAILS)):
        return ""
    headline, *details = names
    heading = capitalised(headline)
    return f"{heading}: {', '.join(details)}" if details else heading


def topics(concepts: Sequence[Mapping[str, float]], limit: int = 3) -> list[str]:
    """The few concepts that best describe a set of photos, most telling first, in lower case."""
    return [name.lower() for name in telling(concepts, limit)]


def telling(concepts: Sequence[Mapping[str, float]], limit: int) -> list[str]:
    support = _support(concepts)
    if not support:
        return []
    headline = max(support, key=lambda x: support[x] * _HEADLINE_WEIGHTS.get(_category(x), 1))
    chosen = [headline]
    for name, amount in support.items():
        if len(chosen) == limit or amount < _MIN_DETAIL_SHARE * support[headline]:
            break
        if not any(_repeats(name, earlier) for earlier in chosen):
            chosen.append(name)
    return chosen


def _support(concepts: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Each concept's total, largest first. Squaring lets sure sightings outweigh many doubts."""
    squares = defaultdict(list)
    for member in concepts:
        for name, score in member.items():
            squares[name].append(score**2)
    totals = {name: fsum(values) for name, values in squares.items()}
    return dict(sorted(totals.items(), key=lambda entry: (-entry[1], entry[0])))


def _category(name: str) -> Category:
    concept = vocabulary().get(name)
    return concept.category if concept else Category.THING


def _repeats(name: str, earlier: str) -> bool:
    category = _category(name)
    is_rival = category == _category(earlier) and category in _ONE_TO_A_TITLE
    return name == earlier or is_rival or not _stems(name).isdisjoint(_stems(earlier))


def _stems(name: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in name.lower().split()} - {"a", "and", "the"}
