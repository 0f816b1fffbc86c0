"""What a batch of records has disturbed. Each step settles its part and adds to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from processors.grouping.members import Member
from processors.grouping.occasions import Outline
from schemas.decisions import Decision


@dataclass
class Pending:
    touched: set[str] = field(default_factory=set)
    """Items that came, went or changed."""
    annotated: set[str] = field(default_factory=set)
    """Items whose annotations came or went."""
    recast: set[str] = field(default_factory=set)
    """Items in which a face went, or has another person or name."""
    decided: dict[str, list[Decision]] = field(default_factory=dict)
    """Decisions about clocks or faces that were made or withdrawn, by subject."""
    new_pictures: list[str] = field(default_factory=list)
    removed_pictures: list[int] = field(default_factory=list)
    """By number."""
    lost_copies: list[set[str]] = field(default_factory=list)
    """Pairs of checksums that were linked as copies until one of them went."""
    new_documents: list[str] = field(default_factory=list)
    new_clips: list[str] = field(default_factory=list)
    pictures: set[str] = field(default_factory=set)
    """Checksums whose copies and scenes must be worked out again."""
    old_copies: set[str] = field(default_factory=set)
    old_scenes: set[str] = field(default_factory=set)
    """And, once they are worked out again, the new ones."""
    new_leads: set[str] = field(default_factory=set)
    """Items that are new or changed, or that no longer follow another."""
    cameras: set[str] = field(default_factory=set)
    zoned_walls: set[float] = field(default_factory=set)
    """Wall times at which an item with a UTC offset came or went."""
    instants: set[float] = field(default_factory=set)
    """Points on the timeline near which cuts may have moved."""
    undated: set[str] = field(default_factory=set)
    """Undated leads that need a stretch."""
    thinned_stretches: set[str] = field(default_factory=set)
    """Undated stretches that lost a lead."""
    items: set[str] = field(default_factory=set)
    """Items whose moment must be built again."""
    old_moments: set[str] = field(default_factory=set)
    placed_pictures: set[str] = field(default_factory=set)
    """Checksums in the moments that were built again."""
    outlines: list[Outline] = field(default_factory=list)
    """Of the moments that changed, as they were and as they are."""
    old_occasions: set[str] = field(default_factory=set)
    old_topics: set[str] = field(default_factory=set)
    batches: set[str] = field(default_factory=set)

    def vacate(self, member: Member) -> None:
        """Notes the places that an item leaves, for good or to be placed again."""
        self.old_copies.update(present([member.copies]))
        self.old_scenes.update(present([member.scene]))
        self.old_moments.update(present([member.moment]))
        self.old_topics.update(present([member.topic]))
        self.cameras.update(present([member.camera]))
        self.note_zone(member)
        self.leave_stretch(member)

    def place_again(self, member: Member) -> None:
        self.items.add(member.id)
        self.leave_stretch(member)
        placeable = member.kind != "document" or member.day is not None
        if placeable and member.wall is None and not (member.follows or member.anchor):
            self.undated.add(member.id)

    def leave_stretch(self, member: Member) -> None:
        if member.instant is not None:
            self.instants.add(member.instant)
        elif member.stretch:
            self.thinned_stretches.add(member.stretch)
        member.instant, member.starts, member.stretch = None, False, None
        member.lent_offset = None

    def note_zone(self, member: Member) -> None:
        if member.wall is not None and member.utc_offset is not None:
            self.zoned_walls.add(member.wall)


def present(labels: Iterable[str | None]) -> set[str]:
    return {label for label in labels if label is not None}
