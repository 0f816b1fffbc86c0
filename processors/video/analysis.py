"""From one clip to its features, in one pass. Knows nothing of any other file."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import BinaryIO

import numpy as np

from processors.extractor import Extractor
from processors.vectors import unpacked
from processors.video.budget import THUMBNAIL_BYTES, fit_thumbnails, vector_of
from processors.video.fingerprints import PicturePrinter, SoundPrinter, blank_ends
from processors.video.keyframes import KeyframePicker
from processors.video.listening import Listener, Sound
from processors.video.reading import open_clip
from processors.video.shots import ShotFinder
from processors.video.soundtracks import soundtrack_of
from schemas.features import Embedding, Quality
from schemas.video import Keyframe, VideoFeatures

_CONCEPTS = 12


def analyse_video(
    source: Path | BinaryIO,
    extractor: Extractor,
    listeners: Sequence[Listener] = (),
    threads: int = 1,
) -> VideoFeatures:
    """Raises ItemError if the file holds no picture or sound that can be read."""
    finder, picker = ShotFinder(), KeyframePicker(extractor, listeners)
    pictures, sounds = PicturePrinter(), SoundPrinter()
    with open_clip(source, threads) as clip:
        everyone = [pictures, sounds, *listeners]
        for part in clip.read():
            if isinstance(part, Sound):
                for listener in everyone:
                    listener.hear(part)
                continue
            for listener in everyone:
                listener.see(part)
            finder.see(part)
            picker.see(part)
            picker.settle(finder.settled, finder.transitions)
        facts = clip.facts()
    fingerprint = pictures.finish(facts.duration) if clip.has_picture else sounds.finish()
    shots = finder.finish(facts.duration)
    picker.settle(finder.settled, finder.transitions)
    picker.finish()

    starts = [shot.start for shot in shots]
    soundtrack = soundtrack_of(sounds.finish()) if clip.has_picture else b""
    room = THUMBNAIL_BYTES - (len(fingerprint.codes) + len(soundtrack)) // 2
    keyframes = [
        keyframe.model_copy(update={"shot": bisect_right(starts, keyframe.time) - 1})
        for keyframe in fit_thumbnails(picker.collected.keyframes, room)
    ]
    embedding = _mean_embedding(keyframes)
    found = {
        "shots": shots,
        "blank_ends": blank_ends(fingerprint),
        "quality": _mean_quality(keyframes),
        "concepts": _best_concepts(keyframes),
    }
    return VideoFeatures(
        facts=facts.model_copy(update=found),
        keyframes=keyframes,
        poster=_poster(keyframes, embedding),
        embedding=embedding,
        face_model=extractor.faces.model if extractor.faces and keyframes else None,
        tracks=picker.collected.tracks(),
        fingerprint=fingerprint,
        soundtrack=soundtrack,
    )


def _mean_embedding(keyframes: list[Keyframe]) -> Embedding | None:
    if not (keyframes and (first := keyframes[0].embedding)):
        return None
    total = np.sum([vector_of(keyframe) for keyframe in keyframes], axis=0)
    vector = total / np.linalg.norm(total)
    return Embedding(model=first.model, vector=vector.astype("<f2").tobytes())


def _mean_quality(keyframes: list[Keyframe]) -> Quality | None:
    means = {}
    for name in Quality.model_fields:
        values = (getattr(keyframe.quality, name) for keyframe in keyframes)
        if known := [value for value in values if value is not None]:
            means[name] = round(fmean(known), 4)
    return Quality(**means) if means else None


def _best_concepts(keyframes: list[Keyframe]) -> dict[str, float]:
    """Those that are seen most, each with its best score."""
    scores: dict[str, list[float]] = {}
    for keyframe in keyframes:
        for name, score in keyframe.concepts.items():
            scores.setdefault(name, []).append(score)
    names = sorted(scores, key=lambda name: -sum(scores[name]))[:_CONCEPTS]
    return {name: max(scores[name]) for name in sorted(names, key=lambda n: -max(scores[n]))}


def _poster(keyframes: list[Keyframe], mean: Embedding | None) -> int | None:
    """A good picture that is typical of the clip."""
    merits = np.array([keyframe.quality.score + 0.5 for keyframe in keyframes])
    if mean:
        centre = unpacked(mean.vector)
        merits *= np.array([vector_of(keyframe) @ centre for keyframe in keyframes]) ** 4
    return int(merits.argmax()) if keyframes else None
