"""Settings for finding copies and scenes."""

from pydantic import Field

from schemas.base import Model


class MatchingSettings(Model):
    neighbours: int = Field(default=16, ge=1, le=256)
    """How many of the most similar earlier photos each new photo is checked against; up to six
    times as many if they are very alike."""
    min_similarity: float = Field(default=0.6, ge=-1, le=1)
    """Photos whose embeddings have a lower cosine than this are never checked."""
    scene_matches: int = Field(default=7, ge=4)
    """How many keypoints must agree to put two photos in a scene. More gives tighter scenes."""
