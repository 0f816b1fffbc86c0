"""Where a bag may go, and making it appear there whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from schemas.errors import ItemError, KeepwellError
from streams.sources.references import local_path


def require_free(bag: Path, originals: Iterable[str]) -> None:
    """`bag` is resolved, and `originals` are URIs."""
    if bag.exists() and not (bag.is_dir() and not any(bag.iterdir())):
        raise KeepwellError(f"{bag} exists, and an export never overwrites. Name a new folder.")
    if bag.is_mount() or bag == Path.cwd():
        raise KeepwellError(f"A bag cannot take the place of {bag}. Name a new folder in it.")
    places = _folders_of(originals)
    for folder in (bag, *bag.parents):
        if folder in places:
            raise KeepwellError(f"{folder} holds originals. Put the bag outside it.")
        if (folder / "bagit.txt").exists():
            raise KeepwellError(f"{folder} is a bag. Put the new one beside it.")


def _folders_of(uris: Iterable[str]) -> set[Path]:
    folders = set()
    for uri in uris:
        with suppress(ItemError):
            folders.add(local_path(uri).parent)
    return {folder.resolve() for folder in folders}


@contextmanager
def staged(bag: Path) -> Iterator[Path]:
    """Gives a hidden folder beside `bag`, which takes its name if the block succeeds."""
    bag.parent.mkdir(parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(prefix=".keepwell-unfinished-", dir=bag.parent))
    try:
        yield stage
        for folder, _, _ in os.walk(stage):
            sync(Path(folder))
        # This fails if anything but an empty folder has appeared there meanwhile.
        stage.rename(bag)
    except BaseException:
        shutil.rmtree(stage, ignore_errors=True)
        raise
    sync(bag.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
