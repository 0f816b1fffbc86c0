"""Sending what `condense` read through a plain producer, and comparing the two results."""

from schemas.states import MAX_MEMBERS
from tests.support.kafka import event, of_kind

# The keys of `condense --json`, and the kinds of event that carry the same.
KINDS = {
    "items": "item",
    "copies": "copies",
    "scenes": "scene",
    "moments": "moment",
    "occasions": "occasion",
    "people": "person",
    "clocks": "clock",
}
INCIDENTAL = {"collection", "version", "published_at"}


def batch_of(local, folder, batch):
    """An event for each file, with the same ids and in the same order, and then the closing one."""
    common = {"collection": local["collection"], "batch": batch}
    files = [
        {"item": item["id"], "uri": item["uri"], "name": item["name"]}
        | {"companions": [companion["uri"] for companion in item["companions"]]}
        for item in sorted(local["items"], key=lambda item: item["published_at"])
    ]
    files += [
        {"item": f"skipped-{number}", "uri": (folder / skipped["name"]).as_uri()}
        for number, skipped in enumerate(local["skipped"])
    ]
    # Events of the same millisecond rank by id.
    events = [
        event("item.published", **common, **file) | {"id": f"{number:09}"}
        for number, file in enumerate(files)
    ]
    return [*events, event("batch.closed", **common, count=len(files))]


def both_sides(local, state):
    """For each part of the condensation, what `condense` printed and what a subscriber holds."""
    (overview,) = of_kind(state, "collection")
    parts = {
        key: tuple(
            sorted(map(_plain, side), key=_name) for side in (local[key], of_kind(state, kind))
        )
        for key, kind in KINDS.items()
        if key in local
    }
    parts["summary"] = local["summary"][:MAX_MEMBERS], overview["summary"]
    parts["totals"] = list(local["totals"].items()), list(overview["totals"].items())
    return parts


def _name(thing):
    return thing.get("id") or thing["device"]


def _plain(thing):
    return {
        key: value[:MAX_MEMBERS] if isinstance(value, list) else value
        for key, value in thing.items()
        if key not in INCIDENTAL
    }
