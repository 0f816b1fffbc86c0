"""Keeping a collection's people in step with its pictures and with people's decisions."""

from collections.abc import Mapping, Sequence

from processors.faces.people import People
from processors.faces.sightings import Sighting, sightings_of
from processors.grouping.members import Member
from processors.grouping.partitions import group_by
from schemas.clips import Track
from schemas.decisions import FACES, Decision
from schemas.faces import Ruling
from schemas.results import Person
from schemas.states import MAX_MEMBERS
from streams.condensator.pending import Pending, present
from streams.store.people import faces_of
from streams.store.store import Collection


def regroup_people(collection: Collection, pending: Pending, people: People) -> None:
    sightings = collection.sightings
    pictures = pending.pictures | pending.placed_pictures
    stored = {face.key: face for face in sightings.in_pictures(pictures)}
    current = _sightings(collection, pictures)
    added = [
        face for key, face in current.items() if key not in stored or _differ(face, stored[key])
    ]
    removed = stored.keys() - current.keys()

    # A person's list of faces also changes when an identical file comes or goes.
    changed = set(collection.appearances.people_in(pending.pictures).values())
    if added or removed or FACES in pending.decided:
        standing = [record.decision for record in collection.ledger.decisions_on([FACES])]
        reconsider = _rulings(pending.decided.get(FACES, []))
        old_names = sightings.names()
        changed |= people.update(sightings, added, removed, _rulings(standing), reconsider)
        for member in collection.items.where("sha256", sightings.settle()):
            collection.changes.note("item", member.id)
            pending.recast.add(member.id)
        for person in {person for person, _ in old_names.items() ^ sightings.names().items()}:
            pending.recast |= {seen.item for seen in collection.appearances.of(person)}
    if changed:
        names = sightings.names()
        found = [_describe(collection, person, names, pictures) for person in sorted(changed)]
        collection.groups.replace(Person, changed, [person for person in found if person.count])


def _sightings(collection: Collection, pictures: set[str]) -> dict[str, Sighting]:
    faces = {sha256: f for sha256, f in collection.pictures.faces(pictures).items() if f.faces}
    members = collection.items.where("sha256", faces)
    leads = collection.items.where("id", present(member.follows for member in members))
    instants = {member.id: member.instant for member in (*members, *leads)}

    def identical_as_one(same: Sequence[Member]) -> tuple[str, float | None]:
        first = min(same, key=lambda member: (member.revision, member.id))
        return first.copies or first.sha256, instants[first.follows or first.id]

    casts = collection.clips.casts(faces)
    return {
        face.key: _in_video(face, casts[sha256]) if sha256 in casts else face
        for sha256, same in sorted(group_by(members, lambda member: member.sha256).items())
        for face in sightings_of(faces[sha256], sha256, *identical_as_one(same))
    }


def _in_video(face: Sighting, cast: Sequence[Track]) -> Sighting:
    """Nobody is in a photo twice, but in a video that holds only for each keyframe."""
    track = cast[int(face.key.rpartition(":")[2])]
    return face._replace(
        photo=f"{face.photo}@{face.picture[:16]}-{track.keyframe}",
        time=None if face.time is None else face.time + track.time,
    )


def _differ(new: Sighting, stored: Sighting) -> bool:
    return new._replace(cluster=stored.cluster) != stored


def _rulings(decisions: Sequence[Decision]) -> list[Ruling]:
    return [
        Ruling.model_validate(decision.model_dump(include=set(Ruling.model_fields)))
        for decision in decisions
        if decision.faces
    ]


def _describe(
    collection: Collection, person: str, names: Mapping[str, str], disturbed: set[str]
) -> Person:
    before = collection.groups.get(Person, person)
    known = [f for f in before.faces if f.id.partition(":")[0] not in disturbed] if before else []
    count, photos = collection.appearances.count(person)
    faces = faces_of(collection, person, MAX_MEMBERS, known)
    return Person(id=person, name=names.get(person), count=count, photos=photos, faces=faces)
