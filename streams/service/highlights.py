"""A highlight video: planned from the store, and cut from the originals in a process apart."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

from processors.grouping.members import Member
from processors.ranking.highlights import choose_cuts
from processors.ranking.summary import Tier
from schemas.errors import FailureCode, ItemError, UsageError
from schemas.highlights import USUAL_SECONDS, Canvas, Cut, HighlightRequest
from schemas.settings.combined import Settings
from streams.extraction.pool import Pool
from streams.extraction.requests import MAX_FILES, MontageRequest
from streams.sources.opened import changed
from streams.sources.reading import Reader
from streams.sources.spooling import spool
from streams.store import people, summary, views
from streams.store.store import Collection

LONGER_SIDE, SHORTER_SIDE = 1280, 720
USUAL_RATE = 30
CANDIDATES = 1000
CLIP_SHARE, LEAST_SECONDS = 1 / 3, 3


@dataclass
class Plan:
    collection: str
    cuts: list[Cut]
    members: dict[str, Member]
    canvas: Canvas


def plan_highlights(collection: Collection, request: HighlightRequest) -> Plan:
    """Call it in a read transaction."""
    if request.item:
        picks = [views.member(collection, request.item)]
        if picks[0].kind != "video":
            raise UsageError(f"{picks[0].name} is not a video.")
        usual = min(USUAL_SECONDS, max(LEAST_SECONDS, CLIP_SHARE * picks[0].duration))
    else:
        picks, usual = _picks(collection), USUAL_SECONDS
    if not picks:
        raise UsageError(f"“{collection.name}” has no video or photo to show.")
    boards = {m.id: collection.clips.storyboard(m.sha256) for m in picks if m.kind == "video"}
    cuts = choose_cuts(picks, boards, request.seconds or usual)
    used = {cut.item for cut in cuts}
    members = {member.id: member for member in picks if member.id in used}
    return Plan(collection.name, cuts, members, _canvas(collection, list(members.values())))


def _picks(collection: Collection) -> list[Member]:
    """The top of the summary, without retakes and clutter. Videos are sought further down."""
    order = [pick.item for pick in summary.picks(collection, people.main(collection), CANDIDATES)]
    members = {member.id: member for member in collection.items.where("id", order)}
    fit = [m for item in order if (m := members[item]).tier not in (Tier.RETAKE, Tier.CLUTTER)]
    most = (MAX_FILES - 1) // 2
    return [m for kind in ("video", "photo") for m in [m for m in fit if m.kind == kind][:most]]


def _canvas(collection: Collection, members: list[Member]) -> Canvas:
    """One video keeps its shape. Otherwise it is 16:9, upright if most of them are."""
    checksums = [member.sha256 for member in members]
    sizes = [(one.width, one.height) for one in collection.pictures.facts(checksums).values()]
    rates = [round(one.frame_rate) for one in collection.clips.facts(checksums).values()]
    rate = max((rate for rate in rates if rate in (24, 25, USUAL_RATE)), default=USUAL_RATE)
    if rates and len(set(sizes)) == 1:
        width, height = sizes[0]
        scale = min(1, LONGER_SIDE / max(width, height))
        # The colours have half the resolution.
        return Canvas(
            max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2), rate
        )
    if 2 * sum(height > width for width, height in sizes) > len(sizes):
        return Canvas(SHORTER_SIDE, LONGER_SIDE, rate)
    return Canvas(LONGER_SIDE, SHORTER_SIDE, rate)


@contextmanager
def rendered(
    plan: Plan, reader: Reader, settings: Settings
) -> Iterator[tuple[IO[bytes], list[str]]]:
    """A temporary file with no name, and a notice for each item that was left out."""
    problems: dict[str, str] = {}
    opened: dict[str, int] = {}
    settings.make_home()
    with TemporaryFile(dir=settings.home) as film:
        with ExitStack() as stack:
            for item, member in plan.members.items():
                try:
                    opened[item] = _open(member, plan.collection, reader, settings)
                    stack.callback(os.close, opened[item])
                except ItemError as error:
                    problems[item] = error.reason
            if cuts := [cut for cut in plan.cuts if cut.item in opened]:
                alone = settings.model_copy(update={"processes": 1})
                pool = stack.enter_context(closing(Pool(alone, None, None)))
                files = [film.fileno(), *opened.values()]
                problems |= pool.extract(MontageRequest(files, list(opened), cuts, plan.canvas))
        notices = [f"{plan.members[item].name}: {reason}" for item, reason in problems.items()]
        if len(problems) == len(plan.members):
            raise ItemError(FailureCode.NOT_FOUND, f"No original can be read. {notices[0]}")
        film.seek(0)
        yield film, [f"Left out {notice}" for notice in notices]


def _open(member: Member, collection: str, reader: Reader, settings: Settings) -> int:
    """Hashing a film on a disk would take longer than cutting it, so its size must do."""
    with reader.open(member.uri, collection) as opened:
        if opened.descriptor is not None and member.kind == "video":
            if opened.size != member.size:
                raise changed()
            return os.dup(opened.descriptor)
        copy = spool(opened, b"", settings)
    if copy.sha256 != member.sha256:
        os.close(copy.descriptor)
        raise changed()
    return copy.descriptor
