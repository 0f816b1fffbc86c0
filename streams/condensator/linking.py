"""Comparing each new picture, document and clip with the likeliest of the earlier ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from processors.grouping.partitions import Partition, join
from processors.matching.glance import Glance, first_look
from processors.matching.verification import Picture, compare
from processors.text.redundancy import comparison
from schemas.clips import ClipLink
from schemas.settings.matching import MatchingSettings
from schemas.video import VideoFeatures
from streams.condensator.lookalikes import CROWD_REACH, Cosines, Lookalikes
from streams.condensator.pending import Pending
from streams.store.keys import Keys
from streams.store.links import L, Links
from streams.store.pictures import Pictures
from streams.store.store import Collection

GLANCES, DECODED_PICTURES = 512, 256
SHARING_KEYS = 32
# Among many copies of one picture, a few links hold the group, and each costs milliseconds.
MOST_COPIES, COPIES_IN_A_CROWD = 16, 4

Features = TypeVar("Features")


def link_pictures(
    collection: Collection, pending: Pending, lookalikes: Lookalikes, settings: MatchingSettings
) -> None:
    pictures = collection.pictures

    @lru_cache(GLANCES)
    def glance(number: int) -> tuple[str, Glance]:
        sha256, descriptors, sketch = pictures.glance(number)
        return sha256, Glance(descriptors, sketch)

    @lru_cache(DECODED_PICTURES)
    def decoded(sha256: str) -> Picture:
        features = pictures.features(sha256)
        assert features
        return Picture(features)

    def link_to(number: int, candidates: Cosines, wanted: int) -> None:
        for other, cosine in candidates.items():
            if cosine < settings.min_similarity:
                continue
            # In the order of their checksums, so that the order of arrival cannot matter.
            (first, one), (second, another) = sorted((glance(number), glance(other)))
            if any(prospects := first_look(one, another, cosine)) and (
                link := compare(decoded(first), decoded(second), cosine, prospects, settings)
            ):
                collection.links.add(first, second, link)
                if not (wanted := wanted - (link.kind == "copy")):
                    break

    for number, near in lookalikes.take_in(pictures, pending):
        crowded = len(near) >= CROWD_REACH * settings.neighbours
        twins = [twin for twin in collection.layouts.earlier_twins(number) if twin not in near]
        candidates = near | _cosines(pictures, number, twins)
        link_to(number, candidates, COPIES_IN_A_CROWD if crowded else MOST_COPIES)
    for number, others in _stranded(collection, pending.lost_copies):
        link_to(number, _cosines(pictures, number, others), 1)


def _stranded(collection: Collection, lost: Partition) -> Iterator[tuple[int, list[int]]]:
    """Copies that only deleted ones tied to earlier copies, each with a few of those."""
    for checksums in join([{sha256} for sha256 in set[str]().union(*lost)], lost):
        left = collection.pictures.numbers(checksums)
        pairs = collection.links.copies(left)
        numbers = collection.pictures.numbers(set[str]().union(*pairs))
        tied = {max(numbers[sha256] for sha256 in pair) for pair in pairs}
        latest_first = sorted(left.values(), reverse=True)
        for place, number in enumerate(latest_first, start=1):
            if number not in tied:
                yield number, latest_first[place : place + COPIES_IN_A_CROWD]


def _cosines(pictures: Pictures, number: int, others: Sequence[int]) -> Cosines:
    if not others:
        return {}
    checksums = pictures.checksums([number, *others])
    own, *theirs = pictures.vectors([checksums[each] for each in (number, *others)])
    return {n: round(float(own @ vector), 4) for n, vector in zip(others, theirs, strict=True)}


def link_documents(collection: Collection, pending: Pending) -> None:
    documents, links = collection.documents, collection.document_links
    _link_by_keys(
        pending.new_documents, documents.keys, documents.features, comparison.compare, links
    )


def link_clips(collection: Collection, pending: Pending) -> None:
    clips = collection.clips
    _link_by_keys(pending.new_clips, clips.keys, clips.analysis, _overlap, collection.clip_links)


def _link_by_keys(
    new: Iterable[str],
    keys: Keys,
    read: Callable[[str], Features | None],
    relate: Callable[[Features, Features], L | None],
    links: Links[L],
) -> None:
    for sha256 in new:
        if not (own := read(sha256)):
            continue
        for other in keys.sharing(sha256, SHARING_KEYS):
            theirs = read(other)
            assert theirs
            if link := relate(own, theirs) if sha256 < other else relate(theirs, own):
                links.add(min(sha256, other), max(sha256, other), link)


def _overlap(first: VideoFeatures, second: VideoFeatures) -> ClipLink | None:
    # These load the video libraries, which a collection of photos does not need.
    from processors.video import copies
    from processors.video.soundtracks import holds_sound

    if not (overlap := copies.compare(first.fingerprint, second.fingerprint)):
        return None
    shift = overlap.second_start - overlap.first_start
    return ClipLink(
        **dict(overlap),
        first_sound_held=holds_sound(second.soundtrack, first.soundtrack, shift),
        second_sound_held=holds_sound(first.soundtrack, second.soundtrack, -shift),
    )
