"""The words of a text in any script, their stems, and how much each one says."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex
import Stemmer

from processors.text.sentences import UNSPACED

NO_SPACES = rf"{UNSPACED}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_WORD = regex.compile(
    rf"([[{NO_SPACES}]&&{_LETTER}]+)|((?:[{_LETTER}--[{NO_SPACES}]]+'?)+)", regex.VERSION1
)
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_LONGEST_UNSPACED_WORD = 4
_FREQUENCY_LISTS = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}
# Where Snowball has no stemmer, a word's first letters stand for it.
_PREFIX_LENGTHS = {"ko": 2, "vi": 12}
_PREFIX_LENGTH = 6
# In powers of ten: "the" has a frequency of -1.3, "house" of -3.3 and "harbour" of -4.8.
_EMPTY_WORD, _TELLING_WORD = -2.3, -4.3


class Term(NamedTuple):
    stem: str
    information: float
    """From 0 for words such as "the" to 1 for rare ones."""


def fold(text: str) -> str:
    """Without the differences of case, ligatures, accent encoding and apostrophes."""
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    return folded.replace("\u2019", "'")


class Vocabulary:
    """Remembers each word it has seen, so make one for each job, and do not share it."""

    def __init__(self, language: str) -> None:
        self._language = language = "en" if language == "und" else language
        self._frequencies = _frequencies(language)
        self._terms: dict[str, Term] = {}
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self._stemmer = None

    def words(self, text: str) -> list[str]:
        words: list[str] = []
        for unspaced, word in _WORD.findall(fold(text)):
            words += self._segment(unspaced) if unspaced else (word.rstrip("'"),)
        return words

    def term(self, word: str) -> Term:
        if word not in self._terms:
            self._terms[word] = Term(self._stem(word), self._information(word))
        return self._terms[word]

    def knows(self, word: str) -> bool:
        """Whether it is among the language's 30,000 or so commonest words."""
        return word.casefold() in self._frequencies

    def _stem(self, word: str) -> str:
        if self._stemmer:
            return str(self._stemmer.stemWord(word))
        length = _PREFIX_LENGTHS.get(self._language, _PREFIX_LENGTH)
        return word[:length] if word.isalpha() else word

    def _information(self, word: str) -> float:
        if not self._frequencies:
            # In every language the commonest words are short.
            return min(1, len(word) / _PREFIX_LENGTH) ** 2
        rarity = _EMPTY_WORD - math.log10(self._frequencies.get(word.casefold(), 1e-9))
        return min(1, max(0, rarity / (_EMPTY_WORD - _TELLING_WORD)))

    def _segment(self, run: str) -> Iterator[str]:
        """The longest known word at each place, or with no word list, overlapping triples."""
        if not self._frequencies:
            yield from (run[start : start + 3] for start in range(max(1, len(run) - 2)))
            return
        start = 0
        while start < len(run):
            pieces = (run[start : start + n] for n in range(_LONGEST_UNSPACED_WORD, 1, -1))
            word = next((piece for piece in pieces if piece in self._frequencies), run[start])
            start += len(word)
            yield word


@cache
def _frequencies(language: str) -> dict[str, float]:
    # Slow to load, and a run on photos never gets here.
    from wordfreq import available_languages, get_frequency_dict

    code = _FREQUENCY_LISTS.get(language, language)
    return get_frequency_dict(code, "small") if code in available_languages("small") else {}
