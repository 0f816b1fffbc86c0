"""Looking words up in a collection's text index, with the answers as rows of its vectors."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from processors.search.evidence import Mask, Scores
from processors.search.fields import FIELDS, PERSON, PERSON_WEIGHT
from processors.search.lexical import Tally, length_discount
from processors.search.words import plain, stems, words
from schemas.search import AnnotationType
from streams.search.vectors import Lineage, Vectors
from streams.store.store import Collection
from streams.store.texts import Text

_Integers = NDArray[np.int64]
_NONE = np.zeros(0, np.int64)
_NAMES = list(FIELDS)
_PLACES = {name: place for place, name in enumerate(_NAMES)}
_WEIGHTS = np.array([field.weight for field in FIELDS.values()], np.float32)


class _Texts(NamedTuple):
    """Whose each text is. It keeps those that have gone, which the index no longer names."""

    numbers: _Integers
    rows: NDArray[np.int32]
    """That its item had when the text was first seen, or -1."""
    fields: NDArray[np.int8]
    lengths: NDArray[np.int32]

    @classmethod
    def of(cls, page: Sequence[Text], vectors: Vectors) -> "_Texts":
        return cls(
            np.array([text[0] for text in page], np.int64),
            np.array([vectors.rows.get(text[1], -1) for text in page], np.int32),
            np.array([_PLACES[text[2]] for text in page], np.int8),
            np.array([text[3] for text in page], np.int32),
        )


_NO_TEXTS = _Texts.of([], Vectors())
_known: WeakKeyDictionary[Lineage, _Texts] = WeakKeyDictionary()
_lock = threading.Lock()


class TextIndex:
    """For one search. With an annotation type, it sees no other text."""

    def __init__(
        self, collection: Collection, vectors: Vectors, annotation: AnnotationType | None
    ) -> None:
        self._collection = collection
        self._vectors = vectors
        self._annotation = annotation
        self.languages = collection.texts.languages()

    def counts(self, phrase: Sequence[str]) -> dict[str, Tally]:
        """As `lexical.Counts`, with the names of people as one more field."""
        rows, fields, lengths = self._occurrences(phrase)
        weights = _WEIGHTS[fields] * length_discount(lengths, self._means[fields])
        counts = {
            _NAMES[field]: Tally.of(rows, weights * (fields == field))
            for field in np.flatnonzero(np.bincount(fields, weights))
            if self._annotation in (None, FIELDS[_NAMES[field]].annotation)
        }
        if not self._annotation and (people := self.people_called(phrase)):
            shown = np.flatnonzero(self.showing(people))
            counts[PERSON] = Tally(shown, np.full(len(shown), PERSON_WEIGHT, np.float32))
        return counts

    def having(self, text: str) -> Mask:
        """Which rows have these words in a row."""
        found = np.zeros(len(self._vectors), bool)
        for counts in self.counts(words(text)).values():
            found[counts.rows] = True
        return found

    def times_in(self, field: str, text: str) -> Scores:
        rows, fields, _ = self._occurrences(words(text))
        return np.bincount(rows, fields == _PLACES[field], len(self._vectors)).astype(np.float32)

    def people_called(self, phrase: Sequence[str]) -> list[str]:
        """Those with these words in their name."""
        wanted = _spaced(phrase)
        return [person for person, name in self._names.items() if wanted in name]

    def showing(self, people: Iterable[str]) -> Mask:
        return self._vectors.mask(self._collection.rows.showing(people))

    def _occurrences(
        self, phrase: Sequence[str]
    ) -> tuple[_Integers, NDArray[np.int8], NDArray[np.int32]]:
        """The row, field and text length of each."""
        find, languages = self._collection.texts.occurrences, self.languages if phrase else []
        numbers = np.concatenate([_NONE, *(find(one, stems(phrase, one)) for one in languages)])
        if not len(numbers):
            return _NONE, _NO_TEXTS.fields, _NO_TEXTS.lengths
        texts, vectors = self._texts, self._vectors
        places = np.searchsorted(texts.numbers, numbers)
        # A search that began before another moved the cache on can name what that never saw.
        places = places[np.take(texts.numbers, places, mode="clip") == numbers]
        places = places[(texts.rows[places] >= 0) & (texts.rows[places] < len(vectors))]
        rows = texts.rows[places].astype(np.int64)
        # An item with new content has a new row, and keeps the texts that did not change.
        left = ~vectors.live[rows]
        rows[left] = [vectors.rows.get(vectors.ids[row], -1) for row in rows[left].tolist()]
        return rows[rows >= 0], texts.fields[places[rows >= 0]], texts.lengths[places[rows >= 0]]

    @cached_property
    def _names(self) -> dict[str, str]:
        named = self._collection.rows.named_people()
        return {person: _spaced(words(name)) for person, name in named.items()}

    @cached_property
    def _means(self) -> Scores:
        means = self._collection.texts.mean_lengths()
        return np.array([means.get(name, 1) for name in _NAMES], np.float32)

    @cached_property
    def _texts(self) -> _Texts:
        vectors = self._vectors
        with _lock:
            texts = _known.get(vectors.lineage, _NO_TEXTS)
            last = int(texts.numbers[-1]) if len(texts.numbers) else 0
            pages = self._collection.texts.after(last)
            if added := [_Texts.of(page, vectors) for page in pages]:
                texts = _Texts._make(map(np.concatenate, zip(texts, *added, strict=True)))
                _known[vectors.lineage] = texts
            return texts


def _spaced(phrase: Iterable[str]) -> str:
    return f" {' '.join(map(plain, phrase))} "
