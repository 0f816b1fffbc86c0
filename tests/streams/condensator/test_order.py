"""Order, batching and repeats change nothing, and the events always add up to the state."""

import json
import random
from datetime import UTC, timedelta, timezone

import pytest

from schemas.errors import FailureCode
from schemas.features import Location
from schemas.records import Cleared, Failed, Moved, Withdrawn
from schemas.sources import Source
from schemas.states import clipped
from tests.support.condensing import new_bench
from tests.support.records import START, at, clip, decided, deleted, document, photo, prose


def history(rng):
    """What a messy collection might be sent."""
    contents, minute = [], 0
    for number in range(60):
        minute += rng.choice([0, 0.1, 1, 1, 2, 4, 9, 40, 100, 400, 1000, 3000])
        zone = rng.choice([None, None, timezone(timedelta(hours=2)), timezone(timedelta(hours=-1))])
        place = Location(lat=43 + number // 9 / 10, lon=11)
        time = (START + timedelta(minutes=minute)).replace(tzinfo=zone)
        contents.append(
            {
                "content": f"content-{number}",
                "subject": f"subject-{rng.randrange(8)}",
                "taken_at": rng.choice([time, time, None]),
                "location": rng.choice([place, None]),
                "quality": rng.random(),
                "device": rng.choice([None, "A", "B", "C"]),
                "time_source": rng.choice(["DateTimeOriginal"] * 4 + ["name-day"]),
                "gps_time": rng.choice([None, (time + timedelta(hours=5)).replace(tzinfo=UTC)]),
                "clutter": rng.choice([None] * 9 + ["screenshot"]),
                "faces": rng.sample(["one", "two", "three", "four"], rng.randrange(3)),
            }
        )
    items = [f"item-{number}" for number in range(70)]
    clock = iter(rng.sample(range(1000), 200))

    def about(subject):
        return {"collection": "c", "subject": subject, "revision": at(next(clock))}

    records = [photo(item, sent=next(clock), **rng.choice(contents)) for item in items + items[:15]]
    for number, item in enumerate(rng.sample(items, 12)):
        text = prose(number % 5, sentences=rng.choice([12, 14]))
        name = rng.choice([None, f"2024-07-{rng.randint(3, 12):02}.txt"])
        records.append(
            document(item, text, subject=f"{number % 5 % 2}", sent=next(clock), name=name)
        )
    for item in rng.sample(items, 8):
        stamp = (START + timedelta(minutes=rng.uniform(0, minute))).replace(tzinfo=UTC)
        cut = {"start": rng.choice([0, 5]), "seconds": rng.choice([5, 10, 20])}
        when = {"taken_at": rng.choice([stamp, stamp, None]), "device": rng.choice([None, "A"])}
        records.append(clip(item, reel=rng.choice("xyz"), sent=next(clock), **cut, **when))
    records += [deleted(item, sent=next(clock)) for item in rng.sample(items, 12)]
    for item in rng.sample(items, 8):
        records.append(Moved(**about(item), uri="/new", name=item, missing=rng.random() < 0.5))
    for item in rng.sample(items, 4):
        source = Source(uri="/bad", name=item)
        records.append(Failed(**about(item), source=source, code=FailureCode.CRASHED, reason="!"))
    for number in range(10):
        action = rng.choice(["pin", "exclude", "split", "merge"])
        group = rng.choice(["scene", "moment"]) if action in ("split", "merge") else None
        records.append(decided(f"d{number}", action, rng.sample(items, 3), group, sent=next(clock)))
    clock_setting = {"device": "A", "offset_seconds": rng.choice([-3600, 86400])}
    records.append(decided("d3", "set-clock", sent=next(clock), details=clock_setting))
    records += [Withdrawn(**about(f"d{number}")) for number in range(4)]
    if rng.random() < 0.3:
        records.append(Cleared(collection="c", revision=at(150)))
    return records


@pytest.mark.parametrize("seed", range(12))
def test_any_delivery_gives_the_same_condensation(seed):
    rng = random.Random(seed)
    records = history(rng)
    with new_bench() as once, new_bench() as piecemeal:
        once.apply(*records)
        delivery = records + rng.sample(records, 20)
        rng.shuffle(delivery)
        while delivery:
            size = rng.choice([1, 1, 2, 5, 20])
            piecemeal.apply(*delivery[:size])
            delivery = delivery[size:]

        result = piecemeal.result()
        assert result.items
        assert comparable(result) == comparable(once.result())
        assert_events_match(piecemeal.heard, result)
        assert_totals_match(result)


def comparable(result):
    """A person's id comes from the first of their faces to arrive."""
    text = result.model_dump_json(exclude={"version"})
    for person in result.people:
        text = text.replace(person.id, person.faces[0].id)
    plain = json.loads(text)
    plain["people"].sort(key=lambda person: person["id"])
    plain["main_people"].sort()
    return plain


def assert_events_match(heard, result):
    expected = {f"c/item/{item.id}": item for item in result.items}
    for kind, groups in [
        ("copies", result.copies),
        ("scene", result.scenes),
        ("moment", result.moments),
        ("occasion", result.occasions),
        ("person", result.people),
        ("clock", result.clocks),
        ("topic", result.topics),
    ]:
        expected |= {f"c/{kind}/{group.id}": clipped(group) for group in groups}
    told = {
        key: event.data.model_dump(exclude={"collection", "version"})
        for key, event in heard.items()
        if key != "c/collection"
    }
    assert told == {key: thing.model_dump() for key, thing in expected.items()}
    assert heard["c/collection"].data.summary == result.summary[:100]


def assert_totals_match(result):
    present = {item.id for item in result.items if not item.missing}
    assert result.totals.model_dump(
        include={"items", "copies", "scenes", "moments", "skipped"}
    ) == {
        "items": len(present),
        "copies": sum(len([*present.intersection(group.items)][1:]) for group in result.copies),
        "scenes": sum(scene.kind == "shots" for scene in result.scenes),
        "moments": len(result.moments),
        "skipped": len(result.skipped),
    }
    assert result.totals.missing == sum(item.missing for item in result.items)
    in_occasions = sum(item.id in present for item in result.items if item.moment)
    assert sum(occasion.photos for occasion in result.occasions) == in_occasions
    in_moments = [item for moment in result.moments for item in moment.items]
    assert sorted(in_moments) == sorted(item.id for item in result.items if item.moment)
    assert all(item.moment or item.kind == "document" for item in result.items)
    shown_as = {item.id: item.copies or item.id for item in result.items}
    for person in result.people:
        assert person.count == len(person.faces)
        assert person.photos == len({shown_as[face.item] for face in person.faces})
