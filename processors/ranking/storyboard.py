"""The keyframes that tell a clip best."""

import math
from itertools import pairwise

import numpy as np

from processors.grouping.partitions import group_by
from processors.ranking.coverage import greedy_cover
from processors.vectors import unit_rows, unpacked
from schemas.clips import Panel
from schemas.video import VideoFeatures

MOST_PANELS = 24
NAMED_CONCEPTS = 3
# A keyframe this like a better one adds nothing: a camera that stays put, or cuts back.
REPEAT_COSINE = 0.96


def storyboard(clip: VideoFeatures) -> list[Panel]:
    """In order of time. Each rank adds the most to those before it."""
    keyframes = clip.keyframes
    if not keyframes:
        return []
    spans, vectors = _spans(clip), _vectors(clip)
    # A long take matters more than a glimpse, but not in proportion.
    weights = [math.sqrt(end - start) for start, end in spans]
    chosen: list[int] = []
    for place, _ in greedy_cover(vectors, weights, [each.quality.score for each in keyframes]):
        if (
            len(chosen) < MOST_PANELS
            and not (vectors[chosen] @ vectors[place] > REPEAT_COSINE).any()
        ):
            chosen.append(place)
    return [
        Panel(
            keyframe=place,
            time=keyframes[place].time,
            start=spans[place][0],
            end=spans[place][1],
            rank=chosen.index(place),
            concepts=list(keyframes[place].concepts)[:NAMED_CONCEPTS],
        )
        for place in sorted(chosen)
    ]


def _spans(clip: VideoFeatures) -> list[tuple[float, float]]:
    """Keyframes of one shot share it out, halfway between them."""
    spans: list[tuple[float, float]] = []
    for number, own in group_by(clip.keyframes, lambda keyframe: keyframe.shot).items():
        shot = clip.facts.shots[number]
        middles = [round((a.time + b.time) / 2, 3) for a, b in pairwise(own)]
        spans += [(a, max(a, b)) for a, b in pairwise([shot.start, *middles, shot.end])]
    return spans


def _vectors(clip: VideoFeatures) -> np.ndarray:
    """With no model, keyframes count as the more alike the closer they are in time."""
    if embeddings := [each.embedding.vector for each in clip.keyframes if each.embedding]:
        return unpacked(b"".join(embeddings)).reshape(len(embeddings), -1)
    shares = np.array([each.time for each in clip.keyframes]) / (clip.facts.duration or 1)
    bumps = np.exp(-((MOST_PANELS * shares[:, None] - np.arange(MOST_PANELS + 1)) ** 2))
    return unit_rows(bumps)
