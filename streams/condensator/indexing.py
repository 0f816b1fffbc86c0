"""Keeping the words that come with an item in the text index."""

from collections.abc import Sequence

from processors.grouping.members import Member
from processors.places.names import town_and_country
from processors.search.fields import COLOR, SPEECH
from processors.search.words import spaced_name
from processors.text.storage import unpack_text
from schemas.clips import CLIP_KINDS
from schemas.records import Analysed
from streams.condensator.pending import Pending
from streams.store import clip_views
from streams.store.store import Collection
from streams.store.texts import Fields


def index_words(collection: Collection, pending: Pending) -> None:
    members = collection.items.where("id", pending.touched)
    for gone in pending.touched - {member.id for member in members}:
        collection.texts.remove(gone)
    collection.texts.put({member.id: _fields(collection, member) for member in members})


def _fields(collection: Collection, member: Member) -> Fields:
    record = collection.ledger.get("content", member.id)
    assert isinstance(record, Analysed)
    location = record.capture.location
    places = town_and_country(location.lat, location.lon) if location else ()
    fields: dict[str, Sequence[tuple[str | None, str]]] = {
        "name": [(None, spaced_name(member.name))],
        "tag": [(None, tag) for tag in record.metadata.tags],
        "caption": list(record.metadata.captions.items()),
        "place": [(None, place) for place in places],
        "text-in-picture": [],
        "text": [],
        SPEECH: [],
        "title": [],
        "author": [],
        COLOR: [],
    }
    if member.kind in ("photo", "video"):
        picture = collection.pictures.facts([member.sha256])[member.sha256]
        fields["text-in-picture"] = [(None, picture.text)]
        colors = picture.colors.items()
        fields[COLOR] = [(None, color) for color, share in colors for _ in range(round(10 * share))]
    if member.kind == "document" and (document := collection.documents.features(member.sha256)):
        facts = document.facts
        fields["text"] = [(facts.language, unpack_text(document.text))]
        fields["title"] = [(facts.language, facts.title or "")]
        fields["author"] = [(None, facts.author or "")]
    if member.kind in CLIP_KINDS:
        words = clip_views.words(collection, member.sha256)
        fields[SPEECH] = [(words.language, " ".join(passage.text for passage in words.speech))]
        fields["text-in-picture"] = [(None, passage.text) for passage in words.on_screen]
    return fields
