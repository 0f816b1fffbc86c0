"""Opening a local file or a member of one, under the allowed roots only."""

import errno
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from schemas.errors import FailureCode, ItemError
from streams.sources.archives import Archive, Archives
from streams.sources.opened import Opened
from streams.sources.references import local_path, split_member

# Opening a pipe would otherwise wait for ever.
_FILE = os.O_RDONLY | os.O_NONBLOCK
_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


class LocalFiles:
    def __init__(self, roots: Sequence[Path] | None = None) -> None:
        """With None for `roots`, any file may be read."""
        self._roots = None if roots is None else [root.resolve() for root in roots]
        self._archives = Archives()

    @contextmanager
    def open(self, uri: str) -> Iterator[Opened]:
        member = split_member(uri)
        with (
            translating_errors(),
            self.archive(member[0]).open(member[1])
            if member
            else _open_file(local_path(uri), self._roots) as opened,
        ):
            yield opened

    def archive(self, uri: str) -> Archive:
        with translating_errors(), _open_file(local_path(uri), self._roots) as opened:
            return self._archives.get(opened.stream)


@contextmanager
def _open_file(path: Path, roots: Sequence[Path] | None) -> Iterator[Opened]:
    descriptor = os.open(path, _FILE) if roots is None else _open_beneath(path, roots)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise ItemError(FailureCode.UNSUPPORTED, "It is not a regular file.")
        with os.fdopen(descriptor, "rb", closefd=False) as stream:
            yield Opened(stream, status.st_size, status.st_mtime_ns, descriptor)
    finally:
        os.close(descriptor)


def _open_beneath(path: Path, roots: Sequence[Path]) -> int:
    """Goes down a folder at a time, so that one swapped for a link meanwhile is not followed."""
    real = Path(os.path.realpath(path))
    root = next((root for root in roots if real.is_relative_to(root)), None)
    if root is None:
        reason = "The file is outside the folders that Keepwell may read. See --allow-root."
        raise ItemError(FailureCode.NOT_ALLOWED, reason)
    *folders, name = str(root), *real.relative_to(root).parts
    above = None
    try:
        for folder in folders:
            previous, above = above, os.open(folder, _FOLDER, dir_fd=above)
            if previous is not None:
                os.close(previous)
        return os.open(name, _FILE | os.O_NOFOLLOW, dir_fd=above)
    finally:
        if above is not None:
            os.close(above)


@contextmanager
def translating_errors() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise ItemError(FailureCode.NOT_FOUND, "There is no such file.") from None
    except PermissionError:
        raise ItemError(FailureCode.NOT_ALLOWED, "Permission to read it is denied.") from None
    except OSError as error:
        cause = error.strerror or error
        lasts = error.errno in (errno.ELOOP, errno.ENAMETOOLONG)
        code = FailureCode.NOT_FOUND if lasts else FailureCode.UNREACHABLE
        raise ItemError(code, f"It cannot be read: {cause}.") from None
