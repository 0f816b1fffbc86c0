"""Decide whether two pictures are copies, one scene, or unrelated."""

from collections.abc import Iterator

import numpy as np

from processors.matching.alignment import Alignment, as_edit, keeps_shape, whole_frame
from processors.matching.copies import Mismatch, Sameness, examine, examine_smooth
from processors.matching.derivation import derive
from processors.matching.geometry import (
    NO_MATCHES,
    Fit,
    Matches,
    consistent,
    fit_affine,
    match,
)
from processors.matching.glance import Prospects
from processors.matching.picture import Picture
from processors.matching.raster import stretch
from processors.matching.stamps import find_stamp
from schemas.features import Capture
from schemas.matching import Link
from schemas.settings.matching import MatchingSettings

__all__ = ["Picture", "compare", "scene_fit"]

_SCENE_TOLERANCE = 5.0
_COPY_TOLERANCE = 1.2
_MIN_COPY_MATCHES = 10
_MAX_SMOOTH_MATCHES = 100
_MAX_STAMPS = 3
# Looking alike stands in for a few matches, and looking different calls for a few more.
_NEUTRAL_SIMILARITY = 0.85
_MATCHES_PER_SIMILARITY = 25


def compare(
    first: Picture,
    second: Picture,
    similarity: float,
    prospects: Prospects,
    settings: MatchingSettings,
) -> Link | None:
    """After a first look. The same arguments always give the same answer."""
    matches = match(first.keypoints, second.keypoints) if prospects.plain else NO_MATCHES
    agreeing = consistent(matches)

    needed = settings.scene_matches - (similarity - _NEUTRAL_SIMILARITY) * _MATCHES_PER_SIMILARITY
    # The clock settles most pairs of camera photos, and spares the comparison of their pixels.
    apart = _taken_apart(first.facts.capture, second.facts.capture)
    if apart and (fit := scene_fit(first, second, matches, agreeing, needed)):
        return Link(kind="scene", strength=len(fit.inliers), separate="time")

    changed = False
    for alignment, finding in _findings(first, second, agreeing, prospects):
        if isinstance(finding, Mismatch):
            changed |= finding is Mismatch.CHANGED
        elif apart:
            return Link(kind="scene", strength=settings.scene_matches, separate="time")
        else:
            closeness = round(1 / (1 + finding.noise), 3)
            derivation = derive(alignment, finding.captioned)
            return Link(kind="copy", strength=closeness, derivation=derivation)

    fit = None if apart else scene_fit(first, second, matches, agreeing, needed)
    if fit is None:
        return None
    return Link(kind="scene", strength=len(fit.inliers), separate="content" if changed else None)


def _findings(
    first: Picture, second: Picture, agreeing: Matches, prospects: Prospects
) -> Iterator[tuple[Alignment, Sameness | Mismatch]]:
    """Each way in which one picture could be an edit of the other, the likeliest first."""
    if alignment := _edit_alignment(first, second, agreeing, mirrored=False):
        yield alignment, examine(alignment)
    if prospects.mirrored:
        agreeing_in_mirror = consistent(match(first.strongest.mirrored(), second.strongest))
        if alignment := _edit_alignment(first, second, agreeing_in_mirror, mirrored=True):
            yield alignment, examine(alignment)
    if prospects.smooth and len(agreeing) < _MAX_SMOOTH_MATCHES:
        # Frame on frame, for pictures too smooth to have keypoints.
        alignment = whole_frame(first, second, np.eye(2))
        if keeps_shape(alignment.matrix):
            yield alignment, examine_smooth(alignment)


def _edit_alignment(
    first: Picture, second: Picture, matches: Matches, mirrored: bool
) -> Alignment | None:
    fit = fit_affine(matches, _COPY_TOLERANCE, _MIN_COPY_MATCHES)
    if fit is None:
        return None
    return as_edit(first, second, fit.matrix @ stretch(-1 if mirrored else 1, 1))


def scene_fit(
    first: Picture, second: Picture, matches: Matches, agreeing: Matches, needed: float
) -> Fit | None:
    for _ in range(_MAX_STAMPS):
        fit = fit_affine(agreeing, _SCENE_TOLERANCE, needed)
        if fit is None:
            return None
        stamp = find_stamp(first, second, fit)
        if stamp is None:
            return fit
        matches = matches[matches.errors(stamp) > _SCENE_TOLERANCE]
        agreeing = consistent(matches)
    return None


def _taken_apart(first: Capture, second: Capture) -> bool:
    """Whether one camera's clock gives the two pictures different times."""
    if not (first.taken_at and second.taken_at and first.device):
        return False
    if (first.device, first.time_source) != (second.device, second.time_source):
        return False
    # Editors often drop the offset and the fraction of a second.
    one, other = (time.replace(tzinfo=None) for time in (first.taken_at, second.taken_at))
    if one.microsecond and other.microsecond:
        return one != other
    return one.replace(microsecond=0) != other.replace(microsecond=0)
