"""Reading originals again: each is hashed as it is copied."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from schemas.errors import FailureCode, ItemError
from schemas.sources import Companion
from streams.preservation.problems import Problem, fixity_error
from streams.sources.opened import CHUNK_BYTES, changed
from streams.sources.reading import Reader

# Hashing and waiting for the disk both release the interpreter.
THREADS = 4
FILES_AT_ONCE = 256

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Task:
    file: Companion
    target: Path | None = None
    """With none, the file is only checked: the archive already has what it needs of it."""


class Originals:
    def __init__(self, reader: Reader, collection: str, *, durable: bool) -> None:
        self._durable = durable
        self._reader = reader
        self._collection = collection

    def run(self, tasks: Sequence[Task], progress: Progress) -> list[Problem]:
        """Goes on after a problem, so that one run names them all."""
        outcomes: list[Problem | None] = []
        waiting = iter(tasks)
        with ThreadPoolExecutor(THREADS) as pool:
            while batch := list(islice(waiting, FILES_AT_ONCE)):
                for outcome in pool.map(self._attempt, batch):
                    outcomes.append(outcome)
                    progress(len(outcomes), len(tasks))
        return [problem for problem in outcomes if problem]

    def _attempt(self, task: Task) -> Problem | None:
        try:
            if task.target:
                self._copy(task.file, task.target)
            else:
                deque(self._verified_chunks(task.file), maxlen=0)
        except ItemError as error:
            if error.code != FailureCode.NOT_FOUND:
                return Problem(task.file.name, error.reason)
            if task.target:
                return Problem(task.file.name, "It has gone. Put it back, or condense again.")
        return None

    def _copy(self, file: Companion, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as copy, closing(self._verified_chunks(file)) as chunks:
            copy.writelines(chunks)
            copy.flush()
            if file.modified_ns is not None:
                os.utime(target, ns=(file.modified_ns, file.modified_ns))
            if self._durable:
                os.fsync(copy.fileno())

    def _verified_chunks(self, file: Companion) -> Generator[bytes]:
        """A generator, so that the reader does not take a failed write for a failed read."""
        digest, size = hashlib.sha256(), 0
        with self._reader.open(file.uri, self._collection) as opened:
            while size <= file.size and (chunk := opened.stream.read(CHUNK_BYTES)):
                digest.update(chunk)
                size += len(chunk)
                yield chunk
        if (size, digest.hexdigest()) == (file.size, file.sha256):
            return
        if opened.modified_ns == file.modified_ns:
            raise ItemError(FailureCode.CHECKSUM_MISMATCH, fixity_error(file))
        raise changed()
