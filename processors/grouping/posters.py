"""A video as one picture with faces, which is how moments, people and the summary see it."""

import numpy as np

from processors.faces.sightings import THRESHOLDS
from processors.vectors import unpacked
from schemas.clips import Track
from schemas.faces import MAX_FACES, Faces
from schemas.features import PhotoFacts, PhotoFeatures
from schemas.matching import LocalFeatures
from schemas.video import FaceTrack, VideoFeatures


def as_picture(clip: VideoFeatures) -> tuple[PhotoFeatures, list[Track]] | None:
    """With a track for each of its faces. None for a sound recording."""
    if clip.poster is None:
        return None
    facts, poster, cast = clip.facts, clip.keyframes[clip.poster], _cast(clip)
    faces = [track.face for track in cast]
    picture = PhotoFeatures(
        facts=PhotoFacts(
            format=facts.format,
            width=facts.width,
            height=facts.height,
            damaged=facts.damaged,
            capture=facts.capture,
            quality=facts.quality or poster.quality,
            clutter=facts.clutter,
            concepts=facts.concepts,
            colors=poster.colors,
        ),
        embedding=clip.embedding,
        local=LocalFeatures(),
        thumbnail=poster.thumbnail,
        faces=None if clip.face_model is None else Faces(model=clip.face_model, faces=faces),
    )
    return picture, [
        Track(start=t.start, end=t.end, keyframe=t.keyframe, time=clip.keyframes[t.keyframe].time)
        for t in cast
    ]


def without_faces(clip: VideoFeatures) -> VideoFeatures:
    return clip.model_copy(update={"face_model": None, "tracks": []})


def _cast(clip: VideoFeatures) -> list[FaceTrack]:
    """In order of time. Of too many tracks, everyone gets one before anyone gets a second."""
    tracks = sorted(clip.tracks, key=lambda track: -track.face.quality)
    if len(tracks) > MAX_FACES and (thresholds := THRESHOLDS.get(clip.face_model or "")):
        firsts, repeats, seen = [], [], list[np.ndarray]()
        for track in tracks:
            vector = unpacked(track.face.embedding or b"")
            if len(vector) and all(vector @ other < thresholds.same for other in seen):
                firsts.append(track)
                seen.append(vector)
            else:
                repeats.append(track)
            if len(firsts) == MAX_FACES:
                break
        tracks = firsts + repeats
    return sorted(tracks[:MAX_FACES], key=lambda track: (track.start, track.face.box))
