"""A face, cut from the thumbnail of its photo or keyframe."""

from io import BytesIO

from fastapi import Request, Response
from PIL import Image

from schemas.decisions import FaceId
from schemas.errors import NotFoundError
from streams.http.paging import tagged
from streams.http.reading import WEBP
from streams.http.routing import Name, TheNode, gives, owners_router
from streams.store import people

router = owners_router("Groups, people and clocks")

# Of the face's width and height, on each side, for the hair and the chin.
MARGIN = 0.3


@router.get("/faces/{face}", **gives(WEBP))
def get_face(request: Request, node: TheNode, collection: Name, face: FaceId) -> Response:
    """It is cut from the thumbnail, so a face in a crowd has few pixels."""
    sha256 = face.partition(":")[0]
    with node.reading(collection) as found:
        boxes = {f.id: f for f in people.faces_in(found, {sha256}).get(sha256, [])}
        if face not in boxes:
            raise NotFoundError(f"There is no face “{face}” in “{collection}”.")
        width = found.pictures.facts([sha256])[sha256].width
        box, track = boxes[face].box, boxes[face].track
        keyframe = found.clips.keyframe(sha256, track.keyframe) if track else None
        thumbnail = keyframe.thumbnail if keyframe else found.pictures.thumbnail(sha256)
    return tagged(request, "-".join(map(str, box)), lambda: _cut(thumbnail, width, box), WEBP)


def _cut(thumbnail: bytes, photo_width: int, box: tuple[int, int, int, int]) -> bytes:
    picture, content = Image.open(BytesIO(thumbnail)), BytesIO()
    x, y, width, height = (value * picture.width / photo_width for value in box)
    left = min(max(0, round(x - MARGIN * width)), picture.width - 1)
    top = min(max(0, round(y - MARGIN * height)), picture.height - 1)
    right = min(max(left + 1, round(x + (1 + MARGIN) * width)), picture.width)
    bottom = min(max(top + 1, round(y + (1 + MARGIN) * height)), picture.height)
    picture.crop((left, top, right, bottom)).save(content, "WEBP", quality=90)
    return content.getvalue()
