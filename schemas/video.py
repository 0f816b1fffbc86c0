"""What one pass learns from a video or a sound recording. Times are seconds from its start."""

from typing import Literal

from schemas.base import Model
from schemas.faces import Face
from schemas.features import Capture, Clutter, Color, Embedding, Quality
from schemas.passages import Digest, Passage, Transcript

SHORTEST_VIDEO_S = 0.5


class Shot(Model):
    """Shots follow each other without gaps, and meet in the middle of a dissolve."""

    start: float
    end: float


class Keyframe(Model):
    time: float
    shot: int = 0
    """A place in the list of shots."""
    quality: Quality
    concepts: dict[str, float] = {}
    colors: dict[Color, float] = {}
    embedding: Embedding | None = None
    thumbnail: bytes
    """WebP."""


class FaceTrack(Model):
    """One face, followed through one shot."""

    start: float
    end: float
    keyframe: int
    """The place, in the list of keyframes, of the one that shows the face best."""
    face: Face
    """As it is on that keyframe."""


class Fingerprint(Model):
    """How the picture or, if there is none, the sound changes over time."""

    medium: Literal["picture", "sound"]
    step: float
    """Seconds from one code to the next."""
    codes: bytes
    """Each has 8 bytes for what is there and 4 for how it changes. Zeros are blank or silent."""


class Overlap(Model):
    """The stretch that two clips share."""

    first_start: float
    second_start: float
    duration: float
    first_share: float
    """How much of the first clip is in the second, from 0 to 1. Blank stretches do not count,
    and nor does up to a second at its ends."""
    second_share: float


class VideoFacts(Model):
    """The small, readable part of a clip's analysis."""

    kind: Literal["video", "audio"]
    format: str
    """The container."""
    codec: str
    duration: float
    """Of what could be read."""
    blank_ends: float = 0
    """Seconds of black or, in a sound recording, of silence, at its start and its end."""
    width: int = 0
    """In displayed pixels, after turning upright. Zero for a sound recording."""
    height: int = 0
    frame_rate: float = 0
    """The average."""
    bit_rate: int = 0
    """Of the picture or, if there is none, the sound."""
    hdr: bool = False
    has_sound: bool = False
    damaged: bool = False
    """Part of it is lost, as in a file that was cut short."""
    software: str | None = None
    capture: Capture
    quality: Quality | None = None
    """The mean of the keyframes'."""
    concepts: dict[str, float] = {}
    """The best of the keyframes', best first."""
    shots: list[Shot] = []
    digest: Digest | None = None
    """Of what is said and written in it, if anything is."""

    @property
    def clutter(self) -> Clutter | None:
        """A slip of the finger leaves a video that is over at once, or has one silent frame."""
        is_still = round(self.duration * self.frame_rate) == 1 and not self.has_sound
        is_slip = self.kind == "video" and (self.duration < SHORTEST_VIDEO_S or is_still)
        return "accidental" if is_slip else None


class VideoFeatures(Model):
    facts: VideoFacts
    keyframes: list[Keyframe] = []
    """In order of time. A video has at least one."""
    poster: int | None = None
    """The place of the keyframe that stands for the clip."""
    embedding: Embedding | None = None
    """The mean of the keyframes'."""
    face_model: str | None = None
    """The embedder, as in `Faces.model`. None when faces were not analysed."""
    tracks: list[FaceTrack] = []
    fingerprint: Fingerprint
    soundtrack: bytes = b""
    """Of a video: four bytes for each step of its sound."""
    motion: Embedding | None = None
    sound: Embedding | None = None
    """None for a silent clip."""
    words: Embedding | None = None
    """Of the transcript and the text on screen."""
    transcript: Transcript | None = None
    """None when speech was not analysed."""
    screen_text: list[Passage] = []
    """Titles, captions and signs, in order of time."""
