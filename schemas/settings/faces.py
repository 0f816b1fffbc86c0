"""Settings of face analysis."""

from schemas.base import Model


class FaceSettings(Model):
    faces: bool = True
    """Find faces, which count toward a photo's quality."""
    people: bool = True
    """Embed the faces that are found, and group them into people."""

    @property
    def knows_people(self) -> bool:
        return self.faces and self.people
