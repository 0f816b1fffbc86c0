"""Reading results out of a collection. Call these inside one read transaction."""

from collections.abc import Iterable, Sequence
from typing import Any

from processors.clocks.cameras import device_name
from processors.grouping.members import Member
from schemas.documents import DocumentFacts
from schemas.errors import NotFoundError
from schemas.keep import Keep
from schemas.names import revision_time
from schemas.records import Analysed, Decided, Facts, Failed
from schemas.results import (
    Clock,
    Condensation,
    Copies,
    Item,
    Moment,
    Occasion,
    Overview,
    Person,
    Scene,
    Skipped,
    StandingDecision,
    Topic,
    Unavailable,
)
from schemas.video import VideoFacts
from streams.store import people, summary
from streams.store.clip_views import clip_fields
from streams.store.store import Collection

NO_EMBEDDING = Unavailable(
    analysis="embedding",
    reason="Some photos were analysed without the SigLIP 2 model, so they have no concepts, scenes "
    "or edited copies. Once it can be had, run `keepwell condense` or `keepwell reanalyse`.",
)
NO_FACES = Unavailable(
    analysis="people",
    reason="Some photos were analysed without the face models, or with `faces` or `people` "
    "switched off, so nobody is known in them. Once the models can be had, run `keepwell condense` "
    "or `keepwell reanalyse`.",
)
NO_TOPICS = Unavailable(
    analysis="topics",
    reason="Some documents were analysed without the text model, so they are in no topic. Once it "
    "can be had, run `keepwell condense` or `keepwell reanalyse`.",
)
NO_SPEECH = Unavailable(
    analysis="speech",
    reason="Some clips were analysed without speech recognition, so they have no transcript. With "
    "`keepwell[speech]` installed and `speech` on, run `keepwell condense` or "
    "`keepwell reanalyse`.",
)


def member(collection: Collection, item: str) -> Member:
    found = collection.items.get(item)
    if not found:
        raise NotFoundError(f"There is no item “{item}” in “{collection.name}”.")
    return found


def thumbnail(collection: Collection, item: str, keyframe: int | None = None) -> bytes:
    found = member(collection, item)
    if keyframe is not None:
        if shown := collection.clips.keyframe(found.sha256, keyframe):
            return shown.thumbnail
        raise NotFoundError(f"The item “{item}” has no keyframe {keyframe}.")
    if found.kind == "audio":
        from processors.photos.thumbnail import sound_thumbnail

        return sound_thumbnail()
    contents = collection.documents if found.kind == "document" else collection.pictures
    return contents.thumbnail(found.sha256)


def items(collection: Collection, members: Sequence[Member]) -> list[Item]:
    all_facts = collection.facts(member.sha256 for member in members)
    faces = people.faces_in(collection, set(all_facts))
    captions = collection.captions.of(member.id for member in members)
    shown = []
    for member in members:
        record = collection.ledger.get("content", member.id)
        assert isinstance(record, Analysed)
        facts, metadata = all_facts[member.sha256], record.metadata
        shown.append(
            Item(
                id=member.id,
                name=member.name,
                uri=member.uri,
                sha256=member.sha256,
                size=member.size,
                modified_ns=record.source.modified_ns,
                published_at=revision_time(record.revision),
                companions=record.companions,
                format=facts.format,
                taken_at=record.capture.taken_at if member.kind == "document" else member.taken_at,
                time_source=record.capture.time_source,
                clock_correction=round((member.wall or 0) - (member.reading or 0)),
                location=record.capture.location,
                device=device_name(record.capture),
                owner=record.capture.owner,
                tags=metadata.tags,
                captions=metadata.captions,
                caption=captions[member.id],
                faces=faces.get(member.sha256, []),
                damaged=member.damaged,
                missing=member.missing,
                pinned=member.pinned,
                excluded=member.excluded,
                copies=member.copies,
                scene=member.scene,
                moment=member.moment,
                topic=member.topic,
                **_of_its_kind(collection, member.sha256, facts),
            )
        )
    return shown


def _of_its_kind(collection: Collection, sha256: str, facts: Facts) -> dict[str, Any]:
    if isinstance(facts, VideoFacts):
        poster = collection.pictures.facts([sha256]).get(sha256)
        looks = _of_its_kind(collection, sha256, poster) if poster else {}
        return looks | clip_fields(collection, sha256, facts)
    if isinstance(facts, DocumentFacts):
        return {"kind": "document", "document": facts}
    return {
        "width": facts.width,
        "height": facts.height,
        "quality": facts.quality.score,
        "qualities": facts.quality,
        "clutter": facts.clutter,
        "concepts": facts.concepts,
        "colors": facts.colors,
        "text": facts.text,
    }


def skipped(failures: Sequence[Failed]) -> list[Skipped]:
    return [
        Skipped(
            id=failed.subject,
            name=failed.source.name,
            code=failed.code,
            reason=failed.reason,
            files=[failed.source, *failed.companions],
        )
        for failed in failures
    ]


def decisions(records: Sequence[Decided]) -> list[StandingDecision]:
    return [
        StandingDecision(
            id=record.subject, time=revision_time(record.revision), **dict(record.decision)
        )
        for record in records
    ]


def unavailable(collection: Collection) -> list[Unavailable]:
    pictures = collection.pictures
    lacking = [NO_EMBEDDING] if pictures.lacking_embedding(limit=1) else []
    if pictures.lacking_faces(limit=1) and not collection.ignores_faces:
        lacking.append(NO_FACES)
    if collection.clips.lacking_speech(limit=1):
        lacking.append(NO_SPEECH)
    return [*lacking, NO_TOPICS] if collection.documents.lacking_embedding(limit=1) else lacking


def overview(collection: Collection, keep: Keep) -> Overview:
    totals, main_people = collection.totals, people.main(collection)
    return Overview(
        collection=collection.name,
        version=collection.version,
        totals=totals,
        summary=summary.picks(collection, main_people, keep.of(totals.items)),
        text_summary=summary.sentences(collection),
        main_people=[person.id for person in main_people],
        unavailable=unavailable(collection),
    )


def condensation(collection: Collection, keep: Keep) -> Condensation:
    groups = collection.groups
    return _with_lists(
        collection,
        overview(collection, keep),
        collection.items.page(),
        copies=groups.page(Copies),
        scenes=groups.page(Scene),
        moments=groups.page(Moment),
        people=[people.whole(collection, person) for person in groups.page(Person)],
        decisions=decisions(collection.ledger.decisions()),
    )


def brief(collection: Collection, keep: Keep) -> Condensation:
    """Its items are only the picks, the missing and their twins, and its people the main ones."""
    top, stored = overview(collection, keep), collection.items
    missing = stored.where("id", stored.missing_ids()) if top.totals.missing else []
    twins = stored.where("sha256", {member.sha256 for member in missing})
    picks = stored.where("id", (pick.item for pick in top.summary))
    members = {member.id: member for member in (*picks, *twins)}
    main = list(collection.groups.some(Person, top.main_people).values())
    left_out = {name: list[Any]() for name in ("copies", "scenes", "moments", "decisions")}
    return _with_lists(collection, top, members.values(), people=main, **left_out)


def _with_lists(
    collection: Collection, top: Overview, members: Iterable[Member], **lists: Any
) -> Condensation:
    return Condensation(
        **dict(top),
        **lists,
        items=items(collection, sorted(members, key=lambda member: (member.name, member.id))),
        occasions=collection.groups.page(Occasion),
        clocks=collection.groups.page(Clock),
        topics=collection.groups.page(Topic),
        skipped=sorted(skipped(collection.ledger.failures()), key=lambda entry: entry.name),
    )
