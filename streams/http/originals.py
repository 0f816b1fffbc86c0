"""Routes that read the originals again: only uploads, and what is under an allowed root or host."""

import logging
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Annotated
from zipfile import ZipFile

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from schemas.browsing import BagRequest
from schemas.errors import FailureCode, ItemError, UsageError
from schemas.keep import Keep
from streams.extraction.pool import Pool
from streams.extraction.requests import PreviewRequest
from streams.http.paging import tagged
from streams.http.routing import Name, TheShared, gives, owners_router
from streams.http.streaming import Stream
from streams.report.wording import count, size
from streams.search.encoders import Lazy
from streams.service.node import Node
from streams.sources.reading import Reader
from streams.store import views

log = logging.getLogger(__name__)

router = owners_router("Originals")

JPEG, ZIP = "image/jpeg", "application/zip"
LARGEST_PREVIEW = 4096
MAX_BAG_BYTES = 4 * 10**9
SENT_AT_ONCE = 1024**2

# A file that crashes a decoder must not take the server with it.
_decoder = Lazy(lambda settings, _: Pool(settings.model_copy(update={"processes": 1}), None, None))


@router.get("/previews/{item:path}", **gives(JPEG))
async def get_preview(
    request: Request,
    shared: TheShared,
    collection: Name,
    item: str,
    size: Annotated[int, Query(ge=320, le=LARGEST_PREVIEW, description="The longer side.")] = 1600,
) -> Response:
    """A photo from its original: upright, in sRGB, never enlarged, and without its metadata."""
    node = shared.node

    def answer() -> Response:
        with node.reading(collection) as found:
            member = views.member(found, item)
        if member.kind != "photo":
            raise UsageError("Only a photo has a preview.")

        def render() -> bytes:
            content = Reader(node.settings).read_picture(member.uri, collection)
            if content.sha256 != member.sha256:
                raise UsageError("The file has changed since it was analysed.")
            return _decoder(node.settings, log.warning).extract(PreviewRequest(content.data, size))

        return tagged(request, f"{member.sha256}-{size}", render, JPEG)

    async with shared.previews:
        return await run_in_threadpool(answer)


@router.post("/bag", **gives(ZIP))
async def export(shared: TheShared, collection: Name, asked: BagRequest) -> Response:
    """The bag that `keepwell export` writes, as a ZIP file of at most 4 GB. None is kept here."""
    with shared.bags.take():
        archive = await run_in_threadpool(_zipped_bag, shared.node, collection, asked)

    async def content() -> AsyncIterator[bytes]:
        while chunk := await run_in_threadpool(archive.read, SENT_AT_ONCE):
            yield chunk

    headers = {"content-type": ZIP, "content-length": str(archive.tell())}
    archive.seek(0)
    return Stream(content(), 200, headers, None, lambda: run_in_threadpool(archive.close))


def _zipped_bag(node: Node, collection: str, asked: BagRequest) -> IO[bytes]:
    """In a file with no name, so that nothing is left however the download ends."""
    from processors.preservation.redundancy import parse_omit
    from processors.preservation.selection import Policy, select, select_skipped, total_size
    from streams.preservation.export import export_bag
    from streams.preservation.problems import ProblemsError

    budget = Keep.parse(asked.keep, sizes=True)
    policy = Policy(budget, parse_omit(asked.omit), None, datetime.now(UTC))
    with node.reading(collection) as found:
        condensation = views.condensation(found, Keep())
    kept = select(condensation, policy).kept
    needed = sum(total_size(item) for item in condensation.items if item.id in kept)
    needed += sum(f.size or 0 for one in select_skipped(condensation, policy) for f in one.files)
    if needed > MAX_BAG_BYTES:
        raise ItemError(
            FailureCode.TOO_LARGE,
            f"That bag would hold {size(needed)}, and a download may hold {size(MAX_BAG_BYTES)}. "
            "Keep less, or use `keepwell export`.",
        )

    reader = Reader(node.settings)
    with TemporaryDirectory(prefix="keepwell-bag-") as folder:
        bag, options = Path(folder) / "bag", asked.model_dump(exclude_none=True)
        try:
            export_bag(condensation, bag, policy, reader, reader, options=options, durable=False)
        except ProblemsError as error:
            first = error.problems[0]
            raise UsageError(
                f"No bag was made, because of {count(len(error.problems), 'file')}. "
                f"{first.name}: {first.reason}"
            ) from None
        archive = TemporaryFile()  # noqa: SIM115 (the response closes it)
        with ZipFile(archive, "w", strict_timestamps=False) as zipped:
            for path in sorted(bag.rglob("*")):
                zipped.write(path, path.relative_to(folder))
    return archive
