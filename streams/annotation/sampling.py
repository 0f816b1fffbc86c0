"""The few moments and documents whose annotation would say the most about a collection."""

from collections.abc import Sequence

from processors.ranking.coverage import MAX_PICKS, greedy_cover
from schemas.annotations import MAX_SAMPLE, Sample, Suggestion
from schemas.results import Moment
from streams.store.store import Collection

MAX_CANDIDATES = 2000


def sample(collection: Collection, count: int) -> Sample:
    annotated = collection.lessons.values("annotation", "").keys()
    done: list[Moment] = []
    waiting: list[Moment] = []
    moments = (moment for moment in collection.groups.page(Moment) if moment.cover)
    for moment in sorted(moments, key=lambda moment: (-moment.count, moment.id)):
        is_done = moment.cover in annotated or 2 * len(annotated & moment.items) >= moment.count
        (done if is_done else waiting).append(moment)
    undated = [
        member.id
        for member in collection.items.texts_in_summary(MAX_CANDIDATES)
        if not member.moment and member.id not in annotated
    ]

    their_share = count * len(undated) // max(1, len(undated) + sum(m.count for m in waiting))
    varied = _varied(collection, waiting[:MAX_CANDIDATES], done[: MAX_PICKS - MAX_SAMPLE])
    chosen: dict[str, Moment | None] = {m.cover or "": m for m in varied[: count - their_share]}
    chosen |= dict.fromkeys(undated[: count - len(chosen)])
    names = {member.id: member.name for member in collection.items.where("id", chosen)}
    captions = collection.captions.of(chosen)
    return Sample(
        suggestions=[
            Suggestion(
                moment=moment.id if moment else None,
                title=moment.title if moment else "",
                count=moment.count if moment else 1,
                item=item,
                name=names[item],
                caption=captions[item],
            )
            for item, moment in chosen.items()
        ],
        annotated=len(collection.items.where("id", annotated)),
        items=collection.totals.known,
    )


def _varied(
    collection: Collection, waiting: Sequence[Moment], done: Sequence[Moment]
) -> list[Moment]:
    """First the large ones that look unlike each other, and unlike those that are done."""
    if not waiting:
        return []
    moments = [*done, *waiting]
    covers = {m.id: m.sha256 for m in collection.items.where("id", [m.cover for m in moments])}
    vectors = collection.pictures.vectors([covers[moment.cover or ""] for moment in moments])
    # An annotation reaches only its own members, but the tenth beach teaches nothing new.
    sizes = [moment.count**0.5 for moment in moments]
    order = greedy_cover(vectors, sizes, [1] * len(sizes), given=len(done))
    return [moments[index] for index, _ in order[len(done) :]]
