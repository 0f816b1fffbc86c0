"""Finding the names in a text, with BERT tuned on CoNLL-2003."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from processors.models.bert import MAX_PIECES, Bert, BertModel
from processors.models.catalog import Announce
from processors.text.sentences import Span
from schemas.entities import EntityType
from schemas.settings.extraction import ExtractionSettings

MODEL = BertModel(
    "dslim/bert-base-NER",
    "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    megabytes=430,
    layers=12,
    lowercase=False,
    prefix="bert.",
    head="classifier",
)
# The model's labels are "outside", and then "begins" and "inside" for each of these.
_TYPES = [EntityType.OTHER, EntityType.PERSON, EntityType.ORGANISATION, EntityType.PLACE]
WINDOW_PIECES = 128
"""Whole sentences are read together up to this length."""
REMEMBERED_WINDOWS = 512
_MAX_WORD_PIECES = 24

_WORD = re.compile(r"[\w\u0300-\u036f]+|[^\w\s]")
_ASCII_MARKS = str.maketrans("’‘“”–—", "''\"\"--")  # noqa: RUF001
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:://|\w@\w|www\.)\S*")
_JOINT = re.compile(r"[-'’]")  # noqa: RUF001
_INITIALS = re.compile(r"([^\W\d]\.\s?){1,3}")
_TITLE = re.compile(r"(Mr|Mrs|Ms|Miss|Dr)\.?\s+(?=\w)")
_LETTERS = re.compile(r"\w(.*[\w\u0300-\u036f])?", re.DOTALL)
_SHORTENED = re.compile(r"\.\w$|\b(Inc|Corp|Co|Jr|Sr|Bros)$")


class Name(NamedTuple):
    start: int
    end: int
    type: EntityType


class _Word(NamedTuple):
    start: int
    end: int
    pieces: list[int]
    opens_sentence: bool


class Recogniser:
    def __init__(self, settings: ExtractionSettings, announce: Announce, threads: int = 1) -> None:
        self._model = Bert(MODEL, settings, announce, threads)
        # An editor sends the same text again and again, with one passage changed.
        self._scores = lru_cache(REMEMBERED_WINDOWS)(self._run)

    def find(self, text: str, sentences: Sequence[Span]) -> list[Name]:
        names: list[Name] = []
        for window in self._windows(text, sentences):
            names += _tidy(text, self._label(window))
        return names

    def _windows(self, text: str, sentences: Sequence[Span]) -> Iterator[list[_Word]]:
        window: list[_Word] = []
        length = 0
        for start, end in sentences:
            words = list(self._words(text, start, end))
            if window and length + sum(len(word.pieces) for word in words) > WINDOW_PIECES:
                yield window
                window, length = [], 0
            for word in words:
                if length + len(word.pieces) > MAX_PIECES:
                    yield window
                    window, length = [], 0
                window.append(word)
                length += len(word.pieces)
        if window:
            yield window

    def _words(self, text: str, start: int, end: int) -> Iterator[_Word]:
        sentence = _ADDRESS.sub(lambda address: " " * len(address[0]), text[start:end])
        for word in _WORD.finditer(sentence.translate(_ASCII_MARKS)):
            spelling = unicodedata.normalize("NFC", word[0])
            if pieces := self._model.pieces(spelling)[:_MAX_WORD_PIECES]:
                yield _Word(start + word.start(), start + word.end(), pieces, word.start() == 0)

    def _run(self, pieces: tuple[int, ...]) -> NDArray[np.float32]:
        return self._model.run(list(pieces))

    def _label(self, window: Sequence[_Word]) -> Iterator[Name]:
        rows = self._scores(tuple(piece for word in window for piece in word.pieces))
        # The model was trained on each word's first piece.
        firsts = np.cumsum([1, *(len(word.pieces) for word in window[:-1])])
        labels = _best_path(rows[firsts], window)
        name = None
        for word, label in zip(window, labels, strict=True):
            if name and label and label % 2 == 0:
                name = name._replace(end=word.end)
                continue
            if name:
                yield name
            name = Name(word.start, word.end, _TYPES[label // 2]) if label else None
        if name:
            yield name


def _best_path(scores: NDArray[np.float32], window: Sequence[_Word]) -> list[int]:
    """The likeliest labels in which "inside" only ever follows a word of the same name."""
    labels = np.arange(scores.shape[1])
    is_inside = (labels > 0) & (labels % 2 == 0)
    continues = (labels[:, None] + 1) // 2 == (labels + 1) // 2
    steps = np.where(is_inside & ~continues, -np.inf, 0)
    fresh = np.broadcast_to(np.where(is_inside, -np.inf, 0), steps.shape)
    totals, origins = np.where(labels == 0, 0, -np.inf), []
    for word, row in zip(window, scores, strict=True):
        ways = totals[:, None] + (fresh if word.opens_sentence else steps)
        origins.append(ways.argmax(axis=0))
        totals = ways.max(axis=0) + row
    path = [int(totals.argmax())]
    for origin in reversed(origins[1:]):
        path.append(int(origin[path[-1]]))
    return path[::-1]


def _tidy(text: str, names: Iterator[Name]) -> list[Name]:
    """Drops stray marks, and joins what the model cut apart in "al-Sadr" or "A. Meier"."""
    tidied: list[Name] = []
    for name in names:
        if not (letters := _LETTERS.search(text, name.start, name.end)):
            continue
        start, end = letters.span()
        # The model takes a title in now and then, which would then pass for a first name.
        if name.type == EntityType.PERSON and (title := _TITLE.match(text, start, end)):
            start = title.end()
        end += bool(_SHORTENED.search(letters[0]) and text.startswith(".", end))
        if tidied and _JOINT.fullmatch(text, (last := tidied[-1]).end, start):
            if last.type == name.type == EntityType.PERSON:
                start = tidied.pop().start
            elif text[last.start : last.end].islower():
                tidied.pop()
        elif (
            tidied
            and name.type == EntityType.PERSON
            and _INITIALS.fullmatch(text, tidied[-1].start, start)
        ):
            start = tidied.pop().start
        tidied.append(Name(start, end, name.type))
    return tidied
