"""Files that could not be analysed, such as broken photos. An archive must not lose them."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

from schemas.errors import FailureCode, ItemError
from schemas.preservation import Described, Holding
from schemas.results import Skipped
from schemas.sources import Companion, Source
from streams.preservation.originals import Progress
from streams.sources.opened import CHUNK_BYTES
from streams.sources.reading import Reader

# After any other failure the bytes are out of reach, or known to be the wrong ones.
_READABLE = {
    FailureCode.TOO_LARGE,
    FailureCode.UNSUPPORTED,
    FailureCode.UNDECODABLE,
    FailureCode.CRASHED,
    FailureCode.TIMED_OUT,
}


class SkippedFiles:
    def __init__(
        self, reader: Reader, confined: Reader, collection: str, before: Sequence[Holding]
    ) -> None:
        """`confined` reads what no scan has seen: a URI that only a producer vouches for."""
        self._reader = reader
        self._confined = confined
        self._collection = collection
        self._before = {holding.id: holding.files for holding in before}

    def describe(
        self, entries: Sequence[Skipped], *, quick: bool, progress: Progress
    ) -> Iterator[Described]:
        """Passes over those that can be neither read nor found in an earlier bag."""
        for done, entry in enumerate(entries, start=1):
            files = self._before.get(entry.id, [])
            trusted = {file.uri: file for file in files if quick}
            if entry.code in _READABLE:
                with suppress(ItemError):
                    files = [self._hash(file, trusted.get(file.uri)) for file in entry.files]
            if files:
                reason = f"Kept as it is, without analysis. {entry.reason}"
                yield Described(id=entry.id, name=entry.name, files=files, reason=reason)
            progress(done, len(entries))

    def _hash(self, source: Source, trusted: Companion | None) -> Companion:
        reader = self._confined if source.size is None else self._reader
        digest, size = hashlib.sha256(), 0
        with reader.open(source.uri, self._collection) as opened:
            stamp = opened.size, opened.modified_ns
            if trusted and opened.modified_ns and stamp == (trusted.size, trusted.modified_ns):
                return trusted
            while chunk := opened.stream.read(CHUNK_BYTES):
                digest.update(chunk)
                size += len(chunk)
        return Companion(
            uri=source.uri,
            name=source.name,
            sha256=digest.hexdigest(),
            size=size,
            modified_ns=opened.modified_ns,
        )
