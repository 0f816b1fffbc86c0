"""From a concept's words to a direction among the embeddings.

After changing the templates or the nouns, run `python -m processors.learning.meaning`.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from processors.models.catalog import EMBEDDING_MODEL, EMBEDDING_SIZE
from processors.search.evidence import Scores
from processors.vectors import unit, unpacked
from schemas.lessons import Direction, Wording

Embed = Callable[[str], Scores]

# Captions name a photo's subject, but a concept may be a small part of it.
TEMPLATES = (
    "a photo of a {}",
    "{}",
    "a photo with a {} in it",
    "there is a {} in the scene",
    "a {} in the background.",
)
# Their mean is what the templates say of anything, such as "a close-up of one thing".
PLAIN_NOUNS = """bag ball basket bell blanket box brush bucket button candle coin comb drum duck
flag fox frog goat hammer hat jar kettle key ladder lemon lion map monkey nail onion pear pen pig
pillow pipe rabbit radio ring rope shoe sock stone tomato towel tractor tree wagon wheel"""
PLAIN_FILE = Path(__file__).with_name("plain.npy")
READ_KEYWORDS = 4
_KEYWORDS_WEIGHT = 0.5
# A name counts beside a description only if the two agree: "gondola" does, "c17" does not.
_AGREEMENT = 0.35
_OPENING = re.compile(r"^((an? |the )?(photo|picture|image)(graph)?s? of )?(an? |the )?", re.I)


def meaning_of(wording: Wording, embed: Embed) -> Scores:
    meaning = _in_templates(wording.description or wording.name, embed)
    if wording.description:
        named, plain = _in_templates(wording.name, embed), plain_meanings()[0]
        if unit(named - plain) @ unit(meaning - plain) >= _AGREEMENT:
            meaning = unit(meaning + named)
    if keywords := [_in_templates(word, embed) for word in wording.keywords[:READ_KEYWORDS]]:
        meaning = meaning + _KEYWORDS_WEIGHT * np.mean(keywords, axis=0)
    return unit(meaning)


def document_meaning(wording: Wording, embed: Embed) -> Scores:
    return embed(", ".join(filter(None, [wording.name, wording.description, *wording.keywords])))


@cache
def plain_meanings() -> Scores:
    """The mean of the plain nouns in all the templates, and in the first alone."""
    return np.asarray(np.load(PLAIN_FILE), np.float32)


def as_direction(vector: Scores) -> Direction:
    packed = unit(vector).astype("<f2").tobytes()
    return Direction(model=EMBEDDING_MODEL, vector=b64encode(packed).decode())


def as_vector(direction: Direction | None) -> Scores | None:
    """None for one of another model."""
    if direction is None or direction.model != EMBEDDING_MODEL:
        return None
    vector = unpacked(b64decode(direction.vector))
    return vector if len(vector) == EMBEDDING_SIZE else None


def _in_templates(words: str, embed: Embed) -> Scores:
    subject = _OPENING.sub("", words).rstrip(".") or words
    return unit(np.mean([embed(template.format(subject)) for template in TEMPLATES], axis=0))


if __name__ == "__main__":
    from processors.models.siglip import TextEncoder
    from schemas.settings.extraction import ExtractionSettings

    read, nouns = TextEncoder(ExtractionSettings(), lambda _: None).embed, PLAIN_NOUNS.split()
    both = [(_in_templates(noun, read), read(TEMPLATES[0].format(noun))) for noun in nouns]
    np.save(PLAIN_FILE, np.mean(both, axis=0).astype("<f2"))
