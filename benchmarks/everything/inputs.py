"""A folder, its stored collection, and the other files that commands are given.

The files are real, but only the video is analysed: the features of the rest are made up.
"""

import hashlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from skimage import data as sample_photos

from benchmarks.harness import condense, truth_of
from processors.faces.catalog import chosen_embedder
from processors.models.catalog import DOCUMENT_MODEL, DOCUMENT_SIZE
from processors.photos.thumbnail import make_thumbnail
from schemas.features import Embedding, Location
from schemas.records import Analysed
from schemas.settings.combined import Settings
from schemas.sources import Companion
from streams.condensator.condensator import Condensator
from streams.embedded.home import Revisions, open_home
from streams.embedded.runner import SAVE_AT_MOST
from streams.sources.scanning import scan
from tests.streams.sources import samples
from tests.support import clips, records

NAME = "c"
MODELS = os.environ.get("KEEPWELL_MODELS")
PER_FOLDER, PER_MOMENT, PEOPLE, PAGE_CHARACTERS = 500, 25, 23, 3000
TAKEN = "2024:07:03 09:12:40"
TOWNS = [(48.86, 2.35), (41.9, 12.5), (52.52, 13.4), (40.42, -3.7), (59.33, 18.07)]
_EMBEDDER = chosen_embedder(Settings(models=MODELS))


class Size(NamedTuple):
    items: int
    pages: int
    """Of a text."""
    seconds: int
    """Of the video."""
    new_photos: int
    """To analyse."""
    lines: int
    """Of a file of topics or concepts."""


SMALL, LARGE = Size(100, 1, 6, 3, 3), Size(10_000, 100, 60, 30, 100)


def prepared(folder: Path, data: Path, size: Size) -> Path:
    """Made once. Its `home` is not to be changed."""
    folder /= str(size.items)
    if not (folder / "made").exists():
        shutil.rmtree(folder, ignore_errors=True)
        _write_collection(folder / "files", size.items)
        _store(folder / "files", Settings(home=folder / "home"))
        frames = [frame for seed in range(size.seconds // 2) for frame in clips.shot(seed)]
        clips.write_clip(folder / "files/film.mp4", frames)
        (folder / "files/broken.jpg").write_bytes(b"\xff\xd8\xff no picture")
        condense([folder / "files"], folder / "home", NAME)
        _write_others(folder, data, size)
        (folder / "made").touch()
    return folder


def text_of(data: Path, pages: int) -> str:
    articles = sorted((data / "news_topics/files").iterdir())
    return "\n\n".join(file.read_text() for file in articles)[: pages * PAGE_CHARACTERS]


def _shot(number: int) -> int:
    """The second of each moment is a copy of the first."""
    return number - (number % PER_MOMENT == 1)


def _write_collection(folder: Path, items: int) -> None:
    """One item in 25 is a document, one in ten has a RAW twin, and one in ten a sidecar."""
    picture, padding = samples.picture(TAKEN), bytes(range(1, 255)) * 256
    for number in range(items):
        stem, own = f"{number // PER_FOLDER}/{number:05}", b"%08d" % _shot(number)
        files = {f"{stem}.jpg": picture + own}
        if number % PER_MOMENT == 10:
            files = {f"{stem}.txt": records.prose(number).encode()}
        elif number % 10 == 3:
            files = {f"{stem}.jpg": picture + own + padding}
            files[f"{stem}.cr2"] = samples.raw(TAKEN) + padding
        elif number % 10 == 4:
            files[f"{stem}.jpg.supplemental-metadata.json"] = samples.takeout()
        samples.write(folder, files)


def _made_up(number: int, content: bytes, thumbnail: bytes) -> Analysed:
    moment, place = divmod(_shot(number), PER_MOMENT)
    if place == 10:
        record = records.document("", content.decode(), subject=f"topic {moment // 20}")
        vector = record.features.embedding.vector[: 2 * DOCUMENT_SIZE]
        changed = {"embedding": Embedding(model=DOCUMENT_MODEL, vector=vector)}
    else:
        lat, lon = TOWNS[moment // 8 % len(TOWNS)]
        record = records.photo(
            str(_shot(number)),
            subject=f"moment {moment}",
            minute=moment // 4 * 7 * 1440 + moment % 4 * 200 + place,
            location=Location(lat=lat + moment % 37 / 100, lon=lon),
            device=("Canon R6", "Pixel 8")[moment % 2],
            faces=[f"person {number % PEOPLE if moment > 3 else number % 2}"] * (place >= 20),
        )
        faces = record.features.faces.model_copy(update={"model": _EMBEDDER})
        changed = {"thumbnail": thumbnail, "faces": faces}
    return record.model_copy(update={"features": record.features.model_copy(update=changed)})


def _store(folder: Path, settings: Settings) -> None:
    """In each moment, three photos are made a scene."""
    thumbnail = make_thumbnail(Image.fromarray(sample_photos.coffee()))

    def checksum(name: str) -> str:
        return hashlib.sha256((folder / name).read_bytes()).hexdigest()

    with open_home(settings) as store:
        revisions, made = Revisions(store, NAME), []
        found = sorted(scan([folder]).sources.items(), key=lambda pair: Path(pair[1].name).name)
        for number, (item, file) in enumerate(found):
            companions = [
                Companion(sha256=checksum(one.name), **one.source.model_dump(exclude={"stamp"}))
                for one in file.companions
            ]
            record = _made_up(number, (folder / file.name).read_bytes(), thumbnail)
            own = {"collection": NAME, "subject": item, "revision": revisions.next()}
            own |= {"source": file.source, "sha256": checksum(file.name), "companions": companions}
            made.append(record.model_copy(update=own))
            if number % PER_MOMENT == 7:
                shots = [item for item, _ in found[number - 2 : number + 1]]
                made.append(records.decided(f"d{number}", "merge", shots, "scene"))
        condensator = Condensator(store, settings)
        for start in range(0, len(made), SAVE_AT_MOST):
            condensator.apply(made[start : start + SAVE_AT_MOST])


def _write_others(folder: Path, data: Path, size: Size) -> None:
    photos = sorted((data / "albums/files").rglob("*.jpg"))[: size.new_photos]
    queries = [row["captions"][0] for row in truth_of(data / "flickr8k")[: size.lines]]
    ranks = [(topic, rank) for topic in range(size.lines) for rank in range(1000)]
    texts = {
        "text.txt": text_of(data, size.pages),
        "topics.tsv": "".join(f"{n}\t{query}\n" for n, query in enumerate(queries)),
        "run.txt": "".join(f"{n} Q0 p{rank} {rank} {-rank} made\n" for n, rank in ranks),
        "qrels.txt": "".join(f"{n} 0 p{rank} 1\n" for n, rank in ranks[::25]),
        "concepts.csv": "name\n" + "\n".join(records.NOUNS[: size.new_photos]),
    }
    samples.write(folder, {name: text.encode() for name, text in texts.items()})
    samples.write(folder / "new", {f"{n}.jpg": file.read_bytes() for n, file in enumerate(photos)})
    samples.write(folder / "unread", {f"{n}.jpg": b"\xff\xd8" for n in range(size.items // 10)})
    # Hard links, as 5,000 real copies would only fill the disk.
    (folder / "copies").mkdir()
    for number in range(size.items // 2):
        (folder / f"copies/{number}.jpg").hardlink_to(folder / "new/0.jpg")
