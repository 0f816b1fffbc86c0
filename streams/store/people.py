"""Reading people out of a collection. Call these inside one read transaction."""

from collections.abc import Sequence
from statistics import fmean

from processors.faces.prominence import Presence, main_people
from processors.grouping.members import Member
from processors.ranking.best_shot import worth
from processors.ranking.summary import Tier
from schemas.decisions import MAX_NAMED, Decision
from schemas.errors import NotFoundError
from schemas.results import FaceBox, FaceInItem, FaceOfPerson, Person
from streams.store.appearances import Appearance
from streams.store.store import Collection

# The main people are sought among this many of the most photographed, by a sample of each.
CANDIDATES = 30
SAMPLE = 128


def faces_in(collection: Collection, checksums: set[str]) -> dict[str, list[FaceInItem]]:
    people = collection.appearances.people_in(checksums)
    return {
        sha256: [FaceInItem(**dict(face), person=people.get(face.id)) for face in faces]
        for sha256, faces in _boxes(collection, checksums).items()
    }


def faces_of(
    collection: Collection, person: str, limit: int = -1, known: Sequence[FaceOfPerson] = ()
) -> list[FaceOfPerson]:
    """The `known` faces need not be read again."""
    appearances = collection.appearances.of(person, limit)
    held = {(face.id, face.item): face for face in known}
    faces = _faces(collection, [seen for seen in appearances if (seen.face, seen.item) not in held])
    return [
        held.get((seen.face, seen.item)) or FaceOfPerson(**dict(faces[seen.face]), item=seen.item)
        for seen in appearances
    ]


def whole(collection: Collection, person: Person) -> Person:
    """A stored person lists only their first faces."""
    if len(person.faces) == person.count:
        return person
    return person.model_copy(update={"faces": faces_of(collection, person.id)})


def main(collection: Collection) -> list[Person]:
    """Who the collection is about, most prominent first."""
    people = {person.id: person for person in collection.groups.page(Person, limit=CANDIDATES)}
    presence = {
        person.id: _presence(collection, person)
        for person in people.values()
        if person.photos > 1 or person.name
    }
    return [people[person] for person in main_people(presence)]


def portrait(collection: Collection, person: Person, chosen: Sequence[Member]) -> Member | None:
    """Their best photo, unless a cover, a pin or one of the chosen shows them already."""
    shown = collection.appearances.people_in(member.sha256 for member in chosen).values()
    if person.id in shown or collection.appearances.within_tier(person.id, Tier.COVER):
        return None
    clarity = {seen.item: seen.quality for seen in collection.appearances.of(person.id, SAMPLE)}
    return min(
        (
            m
            for m in collection.items.where("id", clarity)
            if m.tier in (Tier.DISTINCT, Tier.RETAKE)
        ),
        key=lambda member: (member.tier, -worth(member) * clarity[member.id], member.sha256),
        default=None,
    )


def spelt_out(collection: Collection, decision: Decision) -> Decision:
    """A decision about people with the faces that it means today, so that it lasts better."""
    # It loads FAISS, which a command that only reads would wait for.
    from processors.faces.people import spell_out

    action = decision.action
    if not decision.faces or not (action == "name" or action == "merge" or action == "split"):
        return decision
    known = {face.key for face in collection.sightings.with_keys(decision.faces)}
    if unknown := [face for face in decision.faces if face not in known]:
        raise NotFoundError(f"There is no face “{unknown[0]}” in “{collection.name}”.")
    ruling = spell_out(collection.sightings, action, decision.faces, decision.name)
    faces = list(dict.fromkeys([*decision.faces, *ruling.faces]))[:MAX_NAMED]
    others = decision.others or ruling.others[:MAX_NAMED]
    return decision.model_copy(update={"faces": faces, "others": others})


def _presence(collection: Collection, person: Person) -> Presence:
    sample = collection.appearances.of(person.id, SAMPLE)
    few = sample[: SAMPLE // 8]
    faces, facts = _faces(collection, few), collection.pictures.facts(s.sha256 for s in few)
    sizes = [
        faces[seen.face].box[2] / max(facts[seen.sha256].width, facts[seen.sha256].height)
        for seen in few
    ]
    moments = len({seen.moment for seen in sample})
    return Presence(person.photos, moments, fmean(sizes), named=person.name is not None)


def _faces(collection: Collection, appearances: Sequence[Appearance]) -> dict[str, FaceBox]:
    found = _boxes(collection, {seen.sha256 for seen in appearances})
    return {face.id: face for faces in found.values() for face in faces}


def _boxes(collection: Collection, checksums: set[str]) -> dict[str, list[FaceBox]]:
    casts = collection.clips.casts(checksums)
    return {
        sha256: [
            FaceBox(
                id=f"{sha256}:{place}",
                box=face.box,
                quality=face.quality,
                track=casts[sha256][place] if sha256 in casts else None,
            )
            for place, face in enumerate(found.faces)
        ]
        for sha256, found in collection.pictures.faces(checksums).items()
    }
