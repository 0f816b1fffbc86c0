"""Examples from files or the web. Only their vectors are kept."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from processors.decoding.sniffing import is_clip
from processors.events.signatures import signatures_of
from processors.learning import harvest
from processors.learning.meaning import as_direction, as_vector
from processors.models.catalog import EMBEDDING_SIZE, Announce
from processors.search.evidence import Scores
from processors.vectors import unpacked
from schemas.errors import FailureCode, ItemError, KeepwellError
from schemas.lessons import Specimen, Wording
from schemas.settings.combined import Settings
from streams.concepts.web import WebError, WebPictures
from streams.examples.analysing import analyse_clip, analyse_looks
from streams.sources.opened import HEAD_BYTES, Opened
from streams.sources.reading import Reader
from streams.sources.walking import Walk

MAX_FILES = 1000


def specimen_of(data: bytes, name: str, settings: Settings, announce: Announce) -> Specimen:
    """Raises ItemError or ModelUnavailableError."""
    if is_clip(data[:HEAD_BYTES]):
        return _of_clip(Opened.of(data), b"", name, settings, announce)
    embedding = analyse_looks(data, None, settings, announce).embedding
    assert embedding
    return Specimen(name=name[-200:], embedding=as_direction(unpacked(embedding.vector)))


def from_files(paths: Sequence[Path], settings: Settings, announce: Announce) -> Iterator[Specimen]:
    """A file that cannot be used is announced and passed over."""
    if absent := [path for path in paths if not path.exists()]:
        raise KeepwellError(f"There is no file or folder {absent[0]}.")
    files = Walk([path.resolve() for path in paths], ignored=set()).files
    if len(files) > MAX_FILES:
        raise KeepwellError(f"That is {len(files):,} files. Give at most {MAX_FILES:,} examples.")
    reader = Reader(settings, any_file=True)
    for found in files:
        try:
            with reader.open(found.uri, "") as opened:
                head, name = opened.stream.read(HEAD_BYTES), " ".join(found.name.split())
                if is_clip(head):
                    yield _of_clip(opened, head, name, settings, announce)
                else:
                    yield specimen_of(
                        reader.read_whole(opened, head).data, name, settings, announce
                    )
        except ItemError as error:
            announce(f"Skipped {found.name}: {error}")


def from_web(
    wording: Wording, web: WebPictures, depth: int, settings: Settings, announce: Announce
) -> list[Specimen]:
    """The top few of many queries. If the service fails midway, what it gave so far is kept."""
    seen: set[str] = set()

    def answers(query: str) -> Iterator[Specimen]:
        announce(f"Asking {web.name} for “{query}”.")
        for picture in web.search(query, depth):
            is_new, credit = picture.url not in seen, picture.credit
            seen.add(picture.url)
            if is_new and (data := web.fetch(picture)):
                try:
                    found = specimen_of(data, credit.title or query, settings, announce)
                except ItemError as error:
                    announce(f"Skipped {credit.page}: {error}")
                    continue
                yield found.model_copy(update={"query": query, "credit": credit})

    relatives = _synonyms(wording.name, settings)
    sets = {wording.name: list(answers(wording.name))}
    try:
        for query in harvest.queries(wording, relatives, _matrix(sets[wording.name]))[1:]:
            sets[query] = list(answers(query))
    except WebError as error:
        announce(f"{error} Going on with what it gave.")
    matrices = {query: _matrix(found) for query, found in sets.items() if found}
    for query in harvest.drifted(matrices) if matrices else ():
        announce(f"Left out “{query}”: its pictures show something else.")
        del sets[query]
    return [specimen for found in sets.values() for specimen in found]


def _of_clip(
    opened: Opened, head: bytes, name: str, settings: Settings, announce: Announce
) -> Specimen:
    clip = analyse_clip(opened, head, settings, announce, speech=True)
    looks = as_direction(unpacked(clip.embedding.vector)) if clip.embedding else None
    if not ((signatures := signatures_of(clip)) or looks):
        raise ItemError(FailureCode.UNSUPPORTED, "It has no picture, and is silent.")
    return Specimen(name=name[-200:], embedding=looks, signatures=signatures)


def _synonyms(name: str, settings: Settings) -> list[str]:
    if not settings.wordnet:
        return []
    from streams.search.wordnet import synonyms

    return synonyms(settings.wordnet, name.lower().replace(" ", "_"))


def _matrix(specimens: Sequence[Specimen]) -> Scores:
    vectors = [as_vector(specimen.embedding) for specimen in specimens]
    return np.array(vectors, np.float32).reshape(-1, EMBEDDING_SIZE)
