"""Giving a video or sound file to its decoder as a seekable file, without holding it in memory."""

import hashlib
import os
import shutil
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from schemas.errors import FailureCode, ItemError, KeepwellError
from schemas.settings.combined import Settings
from streams.sources.opened import CHUNK_BYTES, Opened, check_size, size_limit

# The store shares the disk, and must still be able to commit.
SPARED_BYTES = 256 * 1024**2


class StoppedError(KeepwellError):
    """The work was abandoned, through no fault of the item."""


@dataclass
class Spooled:
    descriptor: int
    """The receiver closes it."""
    size: int
    sha256: str
    modified_ns: int | None

    def require_unchanged(self) -> None:
        """It may be a recording that is still going on, or a file that is being copied."""
        now = os.fstat(self.descriptor)
        if now.st_size != self.size:
            raise ItemError(FailureCode.UNREACHABLE, "It changed while it was being read.")


def spool(
    opened: Opened, head: bytes, settings: Settings, stop: threading.Event | None = None
) -> Spooled:
    """`head` is what was read of it already. A file on a disk is used where it lies.

    Any other is copied to a file with no name, which not even a crash leaves behind. That is in
    home, since the usual temporary folder may be held in memory.
    """
    limit = size_limit(settings, is_clip=True)
    check_size(opened.size, *limit)
    with ExitStack() as stack:
        descriptor, copy = opened.descriptor, None
        if descriptor is None:
            settings.make_home()
            _require_room(settings.home, opened.size or 0)
            copy = stack.enter_context(TemporaryFile(dir=settings.home))
            descriptor = copy.fileno()
        size, digest, chunk = 0, hashlib.sha256(), head or opened.stream.read(CHUNK_BYTES)
        while chunk:
            if stop and stop.is_set():
                raise StoppedError("The analysis was stopped.")
            size += len(chunk)
            check_size(size, *limit)
            digest.update(chunk)
            if copy:
                _require_room(settings.home, len(chunk))
                copy.write(chunk)
                copy.flush()
            chunk = opened.stream.read(CHUNK_BYTES)
        return Spooled(os.dup(descriptor), size, digest.hexdigest(), opened.modified_ns)


def _require_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARED_BYTES:
        reason = "The disk of Keepwell's home has no room for a temporary copy of it."
        raise ItemError(FailureCode.UNREACHABLE, reason)
