"""Routes for videos and sound recordings: their words, their originals, and highlights."""

import re
from collections.abc import Generator
from contextlib import ExitStack
from typing import IO, Annotated
from urllib.parse import quote

from fastapi import Query, Request, Response
from fastapi.concurrency import iterate_in_threadpool, run_in_threadpool
from starlette.exceptions import HTTPException

from processors.decoding.sniffing import is_clip
from processors.grouping.members import Member
from schemas.clips import CLIP_KINDS, Words
from schemas.errors import FailureCode, ItemError, NotFoundError
from schemas.highlights import LEFT_OUT_HEADER, HighlightRequest
from streams.http.reading import versioned
from streams.http.routing import Name, TheNode, TheShared, gives, owners_router
from streams.http.streaming import Stream
from streams.service.highlights import plan_highlights, rendered
from streams.sources.opened import HEAD_BYTES, changed
from streams.sources.reading import Reader
from streams.store import clip_views, views
from streams.store.store import Collection

router = owners_router("Clips")

SENT_BYTES = 256 * 1024
TOLD_NOTICES, LONGEST_NOTICE = 3, 300
MP4 = "video/mp4"
# Browsers play what they can of QuickTime and Matroska only when it is called MP4 and WebM.
_SUBTYPES = {
    "MP4": "mp4",
    "QuickTime": "mp4",
    "Matroska": "webm",
    "MPEG": "mpeg",
    "MP3": "mpeg",
    "MPEG-TS": "mp2t",
    "AVI": "x-msvideo",
}
_STATUSES = {FailureCode.NOT_ALLOWED: 403, FailureCode.NOT_FOUND: 404, FailureCode.UNREACHABLE: 502}
_RANGE = re.compile(r"bytes=(\d{0,20})-(\d{0,20})", re.ASCII | re.IGNORECASE)


@router.get("/words/{item:path}", response_model=Words)
def get_words(request: Request, node: TheNode, collection: Name, item: str) -> Response:
    """What is said in a clip and written on its screen, with time codes."""
    return versioned(
        request, node, collection, lambda c: clip_views.words(c, _clip(c, item).sha256)
    )


@router.get("/originals/{item:path}", **gives(MP4))
async def get_original(
    request: Request, shared: TheShared, collection: Name, item: str
) -> Response:
    """A clip's own file, or the `Range` of it that a player asks for.

    The node must be allowed to read it, as for analysis. Its ETag is its SHA-256.
    """

    def find() -> tuple[Member, str]:
        with shared.node.reading(collection) as found:
            clip = _clip(found, item)
            return clip, found.clips.facts([clip.sha256])[clip.sha256].format

    clip, container = await run_in_threadpool(find)
    headers = {"accept-ranges": "bytes", "etag": f'"{clip.sha256}"'}
    is_current = request.headers.get("if-range", headers["etag"]) == headers["etag"]
    part = _range(request.headers.get("range", "") if is_current else "", clip.size)
    if part:
        headers["content-range"] = f"bytes {part.start}-{part.stop - 1}/{clip.size}"
    wanted = part or range(clip.size)
    headers["content-length"] = str(len(wanted))
    headers["content-type"] = f"{clip.kind}/{_SUBTYPES.get(container, container.lower())}"

    def open_it(stack: ExitStack) -> IO[bytes]:
        reader = Reader(shared.node.settings)
        try:
            # An item may have been moved to the place of some other file.
            with reader.open(clip.uri, collection) as opened:
                head = opened.stream.read(HEAD_BYTES)
            if opened.size not in (None, clip.size) or not is_clip(head):
                raise changed()
            return stack.enter_context(reader.open_clip_at(clip.uri, collection, wanted.start))
        except ItemError as error:
            raise HTTPException(_STATUSES.get(error.code, 409), f"{clip.name}: {error}") from None

    with ExitStack() as stack:
        stack.enter_context(shared.players.take())
        file = await run_in_threadpool(open_it, stack)
        return _sending(file, len(wanted), 206 if part else 200, headers, stack.pop_all())


@router.get("/highlights", **gives(MP4))
async def get_highlights(
    shared: TheShared, collection: Name, asked: Annotated[HighlightRequest, Query()]
) -> Response:
    """A short film of the best parts of a video, or of the collection. It is made as you wait."""
    node = shared.node

    def make(stack: ExitStack) -> tuple[IO[bytes], list[str]]:
        with node.reading(collection) as found:
            plan = plan_highlights(found, asked)
        return stack.enter_context(rendered(plan, Reader(node.settings), node.settings))

    with shared.highlights.take(), ExitStack() as stack:
        film, notices = await run_in_threadpool(make, stack)
        size = film.seek(0, 2)
        film.seek(0)
        headers = {"content-type": MP4, "content-length": str(size)}
        if notices:
            told = [notice[:LONGEST_NOTICE] for notice in notices[:TOLD_NOTICES]]
            told += [f"And {more} more."] if (more := len(notices) - len(told)) else []
            headers[LEFT_OUT_HEADER] = quote(" ".join(told), errors="replace")
        return _sending(film, size, 200, headers, stack.pop_all())


def _clip(collection: Collection, item: str) -> Member:
    found = views.member(collection, item)
    if found.kind not in CLIP_KINDS:
        raise NotFoundError(f"{found.name} is not a video or a sound recording.")
    return found


def _range(header: str, size: int) -> range | None:
    """None for the whole file, which also answers several ranges or a garbled one."""
    first, last = asked.groups() if (asked := _RANGE.fullmatch(header.strip())) else ("", "")
    if not (first or last) or (first and last and int(last) < int(first)):
        return None
    start = int(first) if first else max(0, size - int(last))
    if start >= size:
        raise HTTPException(416, f"It has {size:,} bytes.", {"content-range": f"bytes */{size}"})
    return range(start, min(size, int(last) + 1) if first and last else size)


def _sending(
    file: IO[bytes], size: int, status: int, headers: dict[str, str], stack: ExitStack
) -> Stream:
    def chunks() -> Generator[bytes]:
        left = size
        while chunk := file.read(min(SENT_BYTES, left)):
            left -= len(chunk)
            yield chunk

    async def close() -> None:
        stack.close()

    return Stream(iterate_in_threadpool(chunks()), status, headers, None, close)
