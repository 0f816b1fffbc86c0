"""Working out copies and scenes again, for the connected components that were disturbed."""

from processors.grouping.arrangement import arrange
from processors.grouping.judges import DocumentJudge, Judge, PhotoJudge
from processors.grouping.members import Member
from processors.grouping.partitions import group_by
from schemas.clips import CLIP_KINDS
from schemas.decisions import Decision
from schemas.results import Copies, Scene
from schemas.settings.matching import MatchingSettings
from streams.condensator.pending import Pending, present
from streams.store.store import Collection


def regroup(collection: Collection, pending: Pending, settings: MatchingSettings) -> None:
    items = collection.items
    left_behind = items.where("copies", pending.old_copies) + items.where(
        "scene", pending.old_scenes
    )
    seeds = pending.pictures | {member.sha256 for member in left_behind}
    members, decisions = _components(collection, seeds)
    old_copies = pending.old_copies | present(member.copies for member in members)
    old_scenes = pending.old_scenes | present(member.scene for member in members)
    copies: list[Copies] = []
    scenes: list[Scene] = []

    before = [(member.copies, member.scene, member.redundant, member.follows) for member in members]
    with items.editing(members):
        for same_kind in group_by(members, lambda member: member.kind).values():
            arrangement = arrange(same_kind, _judge(collection, same_kind, settings), decisions)
            copies += arrangement.copies
            scenes += arrangement.scenes
        for member, was in zip(members, before, strict=True):
            now = member.copies, member.scene, member.redundant, member.follows
            if now != was or member.moment is None or member.kind == "document":
                member.anchor = None
                pending.place_again(member)
            if member.follows is None and (was[-1] or member.id in pending.touched):
                pending.new_leads.add(member.id)
            if member.kind in CLIP_KINDS:
                # It names the clips that it overlaps, and those may have come or gone.
                collection.changes.note("item", member.id)
    collection.groups.replace(Copies, old_copies, copies)
    collection.groups.replace(Scene, old_scenes, scenes)
    pending.old_scenes = old_scenes | {scene.id for scene in scenes}


def _judge(collection: Collection, members: list[Member], settings: MatchingSettings) -> Judge:
    checksums = {member.sha256 for member in members}
    if members[0].kind == "document":
        links = collection.document_links.touching(checksums)
        return DocumentJudge(collection.documents.facts(checksums), links)
    if members[0].kind in CLIP_KINDS:
        from processors.grouping.excerpts import ClipJudge

        wanted = {member.sha256 for member in members if member.eligible}
        overlaps = collection.clip_links.touching(checksums)
        return ClipJudge(collection.clips.facts(checksums), overlaps, wanted)
    facts = collection.pictures.facts(checksums)
    return PhotoJudge(facts, collection.links.touching(checksums), settings)


def _components(collection: Collection, seeds: set[str]) -> tuple[list[Member], list[Decision]]:
    """Follows links and merges outward until nothing new is reached."""
    members: list[Member] = []
    reached: set[str] = set()
    while frontier := seeds - reached:
        reached |= frontier
        new_members = collection.items.where("sha256", frontier)
        named = {
            item
            for decided in collection.ledger.decisions_on(member.id for member in new_members)
            if decided.decision.group in ("copies", "scene")
            for item in decided.decision.items
        }
        members += new_members
        seeds = collection.links.linked(frontier) | collection.document_links.linked(frontier)
        seeds |= collection.clip_links.linked(frontier)
        seeds |= {member.sha256 for member in collection.items.where("id", named)}
    decided = collection.ledger.decisions_on(member.id for member in members)
    return members, [record.decision for record in decided]
