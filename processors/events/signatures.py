"""A clip's motion, sound and words, in the form in which lessons carry them."""

from base64 import b64decode, b64encode
from collections.abc import Mapping

from processors.search.evidence import Scores
from processors.vectors import unpacked
from schemas.lessons import Channel, Direction
from schemas.video import VideoFeatures

# A signature that is made in another way needs another name, so that the two are never compared.
MODELS: dict[Channel, str] = {
    "motion": "flow-histograms-1",
    "sound": "mfcc-statistics-1",
    "words": "hashed-stems-1",
}
SIZES: dict[Channel, int] = {"motion": 108, "sound": 73, "words": 1024}


def signatures_of(clip: VideoFeatures) -> dict[Channel, Direction]:
    found = zip(MODELS, (clip.motion, clip.sound, clip.words), strict=True)
    return {
        channel: Direction.model_construct(model=each.model, vector=b64encode(each.vector).decode())
        for channel, each in found
        if each
    }


def signature_vectors(signatures: Mapping[Channel, Direction]) -> dict[Channel, Scores]:
    """Without those of other models."""
    vectors = {
        channel: unpacked(b64decode(each.vector))
        for channel, each in signatures.items()
        if each.model == MODELS.get(channel)
    }
    return {channel: vector for channel, vector in vectors.items() if len(vector) == SIZES[channel]}


def words_of(clip: VideoFeatures) -> str:
    said = clip.transcript.passages if clip.transcript else []
    return "\n".join(passage.text for passage in (*said, *clip.screen_text))
