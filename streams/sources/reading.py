"""Reading an original, only from where that is allowed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from processors.decoding.sniffing import is_clip, is_picture, refuse
from processors.text.reading import may_be_document
from schemas.settings.combined import Settings
from streams.sources import references
from streams.sources.files import LocalFiles, translating_errors
from streams.sources.opened import CHUNK_BYTES, HEAD_BYTES, Opened, check_size, verifying
from streams.sources.uploads import Uploads


@dataclass
class Content:
    data: bytes
    """Empty if there was more than was to be kept."""
    size: int
    sha256: str
    modified_ns: int | None


def demo_folder(settings: Settings) -> Path:
    """Keepwell's own sample photos, which a server may read unasked."""
    return settings.home / "demo"


class Reader:
    def __init__(self, settings: Settings, *, any_file: bool = False) -> None:
        """`any_file` is for a user's own commands, which may read all that user's files."""
        self._settings = settings
        self._uploads = Uploads(settings)
        roots = [*settings.allow_root, demo_folder(settings)]
        self._files = LocalFiles(None if any_file else roots)

    def read_picture(self, uri: str, collection: str) -> Content:
        """Or a document, or a clip of no more than a picture's size, to search by."""
        with self.open(uri, collection) as opened:
            return self.read_whole(opened, opened.stream.read(HEAD_BYTES))

    def read_whole(self, opened: Opened, head: bytes) -> Content:
        """Refuses what is of no known kind, or is too large, before reading it all."""
        if not (is_picture(head) or is_clip(head) or may_be_document(head)):
            refuse(head)
        return self._read_rest(opened, head, self._settings.max_file_bytes)

    def read(self, uri: str, collection: str, keep: int) -> Content:
        """Hashes any kind of file, and holds its bytes only if they are at most `keep`."""
        with self.open(uri, collection) as opened:
            return self._read_rest(opened, b"", keep)

    @contextmanager
    def open(self, uri: str, collection: str) -> Iterator[Opened]:
        """Raises ItemError, also for what goes wrong while the stream is read."""
        references.raise_refusal(uri)
        uri, checksum = references.split_checksum(uri)
        with translating_errors(), self._open(uri, collection) as opened:
            yield (
                replace(opened, stream=verifying(opened.stream, *checksum)) if checksum else opened
            )

    @contextmanager
    def open_clip_at(self, uri: str, collection: str, start: int) -> Iterator[IO[bytes]]:
        """From a byte on. What lies before is fetched only if the source has no other way."""
        with translating_errors(), self._open(uri, collection, start) as opened:
            if opened.stream.seekable():
                opened.stream.seek(start)
            else:
                skipped = opened.start
                while chunk := opened.stream.read(min(CHUNK_BYTES, start - skipped)):
                    skipped += len(chunk)
            yield opened.stream

    def _open(self, uri: str, collection: str, start: int = 0) -> AbstractContextManager[Opened]:
        # The network libraries take a second to import, which local runs need not pay.
        if references.is_web(uri):
            from streams.sources.web import open_web

            return open_web(uri, self._settings, start)
        is_upload = self._uploads.holds(uri, collection)
        if references.is_s3(uri):
            from streams.sources import buckets

            if not is_upload:
                buckets.check_allowed(uri, self._settings)
            return buckets.open_object(uri, self._settings, start)
        return self._open_upload(uri) if is_upload else self._files.open(uri)

    @contextmanager
    def _open_upload(self, uri: str) -> Iterator[Opened]:
        with self._uploads.open(uri) as stream:
            yield Opened(stream, os.fstat(stream.fileno()).st_size, None, stream.fileno())

    def _read_rest(self, opened: Opened, head: bytes, keep: int) -> Content:
        limit = self._settings.max_file_bytes
        check_size(opened.size, limit)
        chunks, size, digest = [head], len(head), hashlib.sha256(head)
        while chunk := opened.stream.read(CHUNK_BYTES):
            size += len(chunk)
            check_size(size, limit)
            digest.update(chunk)
            if size <= keep:
                chunks.append(chunk)
        check_size(size, limit)
        data = b"".join(chunks) if size <= keep else b""
        return Content(data, size, digest.hexdigest(), opened.modified_ns)
