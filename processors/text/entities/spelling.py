"""The form in which names are compared, and the ways in which they are shortened."""

import re
import unicodedata

from schemas.entities import EntityType

_POSSESSIVE = re.compile(r"['’]s\b")  # noqa: RUF001
_DOT_BETWEEN_INITIALS = re.compile(r"(?<=\b\w)\.(?=\w\b)")
_LEGAL_FORM = re.compile(r" (co )?(inc|corp|corporation|ltd|plc|llc|gmbh)$")
_GENERATION = re.compile(r" (jr|sr|ii|iii)$")
_SMALL_WORDS = {"of", "the", "and", "for", "on", "in", "at", "de"}
_LONGEST_NAME = 12


def name_key(name: str) -> str:
    """Without case, accents, punctuation, "the" or "Inc": "the U.S." and "US" are one name."""
    # Most of the gazetteer's 140,000 names are one plain word.
    if name.isascii() and name.isalpha():
        return name.lower()
    letters = unicodedata.normalize("NFKD", _POSSESSIVE.sub("", name.casefold()))
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = re.findall(r"\w+", _DOT_BETWEEN_INITIALS.sub("", letters))
    return _LEGAL_FORM.sub("", " ".join(words)).removeprefix("the ")


def short_forms(key: str, kind: EntityType) -> set[str]:
    words = key.split()
    if not 1 < len(words) <= _LONGEST_NAME:
        return set()
    if kind == EntityType.PERSON:
        first, *others = _GENERATION.sub("", key).split()
        endings = {" ".join(others[start:]) for start in range(len(others))}
        with_first = {f"{lead} {ending}" for ending in endings for lead in (first, first[0])}
        return {first, *endings, *with_first} - {key}
    forms = {
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word not in _SMALL_WORDS),
    }
    # "Pistons" may be the Detroit Pistons, but "England" is not the Bank of England.
    if kind == EntityType.ORGANISATION and _SMALL_WORDS.isdisjoint(words):
        forms |= {words[0], " ".join(words[:-1])}
        if len(words) == 2 or key.endswith("s"):
            forms.add(words[-1])
    return {form for form in forms if len(form) > 1}
