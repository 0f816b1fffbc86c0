"""Keeping annotations and automatic captions up to date in the text index."""

from collections.abc import Iterator, Sequence

from processors.annotation.captions import clip_caption, document_caption, photo_caption
from processors.annotation.fields import annotation_fields
from processors.grouping.members import Member
from processors.places.names import town_near
from schemas.documents import DocumentFacts
from schemas.lessons import Annotation
from schemas.records import Analysed
from schemas.video import VideoFacts
from streams.condensator.pending import Pending
from streams.store import people
from streams.store.store import Collection


def index_annotations(collection: Collection, pending: Pending) -> None:
    wanted = pending.touched | pending.annotated
    said: dict[str, list[Annotation]] = {item: [] for item in pending.annotated}
    for record in collection.lessons.about(wanted, "annotation"):
        assert isinstance(record.lesson, Annotation)
        for item in wanted.intersection(record.lesson.items):
            said.setdefault(item, []).append(record.lesson)
    fields = {}
    for member in collection.items.where("id", said):
        found = annotation_fields(said[member.id]).items()
        fields[member.id] = {field: [(None, text) for text in texts] for field, texts in found}
    collection.texts.put(fields)


def write_captions(collection: Collection, pending: Pending) -> None:
    members = collection.items.where("id", pending.touched | pending.recast)
    collection.captions.remove(pending.touched - {member.id for member in members})
    held = collection.captions.of(member.id for member in members)
    fields = {}
    for member, caption in _captions(collection, members):
        if caption != held.get(member.id):
            collection.captions.put(member.id, caption)
            collection.changes.note("item", member.id)
            # A document's caption has no word that is not indexed already.
            indexed = [("en", caption)] if member.kind != "document" else []
            fields[member.id] = {"automatic-caption": indexed}
    collection.texts.put(fields)


def _captions(collection: Collection, members: Sequence[Member]) -> Iterator[tuple[Member, str]]:
    all_facts = collection.facts(member.sha256 for member in members)
    faces = people.faces_in(collection, set(all_facts))
    names = collection.sightings.names() if any(faces.values()) else {}
    for member in members:
        facts = all_facts[member.sha256]
        if isinstance(facts, DocumentFacts):
            yield member, document_caption(facts)
            continue
        record = collection.ledger.get("content", member.id)
        assert isinstance(record, Analysed)
        place = record.capture.location
        from_left = sorted(faces.get(member.sha256, []), key=lambda face: face.box)
        who = [names.get(face.person or "") for face in from_left]
        town = town_near(place.lat, place.lon) if place else None
        if isinstance(facts, VideoFacts):
            yield member, clip_caption(facts, who, town)
        else:
            yield member, photo_caption(facts.concepts, who, town)
