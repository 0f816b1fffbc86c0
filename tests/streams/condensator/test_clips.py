"""Clips among photos: their moments, copies, people, words and events."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from processors.preservation.redundancy import KINDS, parse_omit
from processors.preservation.selection import Policy, select
from schemas.features import Location
from schemas.keep import Keep
from schemas.records import Moved, decode_record
from schemas.search import SearchRequest
from schemas.states import MAX_MEMBERS, MAX_WORDING
from streams.search.engine import search
from streams.store.journal import journal_value
from tests.support.condensing import members
from tests.support.records import START, at, clip, decided, deleted, photo, prose
from tests.support.serving import traces

ROME = timezone(timedelta(hours=2))
AREZZO = Location(lat=43.46, lon=11.88)
STAMP = datetime(2024, 7, 3, 7, 2, tzinfo=UTC)


def item(bench, name):
    return next(each for each in bench.result().items if each.id == name)


def morning(zone, **looks):
    times = {f"p{n}": (START + timedelta(minutes=n)).replace(tzinfo=zone) for n in (0, 1, 4)}
    return [photo(name, taken_at=time, **looks) for name, time in times.items()]


def kept(bench, omit):
    policy = Policy(Keep(), parse_omit(omit), None, datetime.now(UTC))
    return set(select(bench.result(), policy).kept)


@pytest.mark.parametrize(
    ("zone", "name", "place"),
    [(ROME, "v", None), (None, "v", AREZZO), (None, "VID_20240703_090200", None)],
    ids=["the photos' zone", "its place", "its name"],
)
def test_a_clip_stamped_in_utc_falls_between_local_photos(bench, zone, name, place):
    bench.apply(clip(name, taken_at=STAMP, location=place))
    bench.apply(*morning(zone))
    [moment] = bench.result().moments
    assert moment.items == ["p0", "p1", name, "p4"]
    assert item(bench, name).taken_at.isoformat() == "2024-07-03T09:02:00+02:00"


@pytest.mark.parametrize("rate", [30, 1])
def test_a_video_of_one_frame_is_no_cover(bench, rate):
    slip = clip("v", seconds=1, minute=2, quality=0.99)
    facts = slip.features.facts.model_copy(update={"duration": 1 / rate, "frame_rate": rate})
    slip = slip.model_copy(update={"features": slip.features.model_copy(update={"facts": facts})})
    bench.apply(*morning(None, quality=0.2), slip)
    [moment] = bench.result().moments
    assert "v" in moment.items and moment.cover != "v"
    assert (bench.summary()[-1], item(bench, "v").clutter) == ("v", "accidental")


def test_a_clip_lends_utc_to_no_photo(bench):
    bench.apply(
        *morning(ROME), photo("plain", minute=3), clip("v", taken_at=STAMP + timedelta(hours=2))
    )
    assert ["p0", "p1", "p4", "plain"] in members(bench.result().moments)


def test_a_clock_that_is_set_moves_its_clips(bench):
    late = STAMP + timedelta(hours=5)
    bench.apply(*morning(ROME), clip("v", taken_at=late, device="GoPro"))
    assert len(bench.result().moments) == 2
    bench.apply(decided("d", "set-clock", details={"device": "GoPro", "offset_seconds": -5 * 3600}))
    assert [moment.items for moment in bench.result().moments] == [["p0", "p1", "v", "p4"]]


def test_an_excerpt_is_never_the_keeper_and_says_where_it_lies(bench):
    bench.apply(clip("part", reel="r", start=10, seconds=5, width=1920), clip("all", reel="r"))
    bench.apply(decided("d", "pin", ["part"]))
    [copies] = bench.result().copies
    assert (copies.keep, copies.differences) == ("all", {"part": ["trimmed", "resized"]})
    assert dict(copies.overlaps["part"]) == {"start": 0, "other_start": 10, "duration": 5}
    assert set(bench.summary()) == {"all", "part"}


def test_excerpts_stand_alone_once_their_source_has_gone(bench):
    parts = [clip(f"at{start}", reel="r", start=start, seconds=5) for start in (0, 10)]
    bench.apply(clip("all", reel="r"), *parts)
    assert bench.summary() == ["all"]
    gone = Moved(collection="c", subject="all", revision=at(9), uri="/", name="all", missing=True)
    bench.apply(gone)
    assert set(bench.summary()) == kept(bench, "trimmed") == {"at0", "at10"}


def test_clips_that_only_overlap_are_both_kept_and_name_each_other(bench):
    bench.apply(clip("first", reel="r"))
    events = bench.apply(
        clip("second", reel="r", start=10), clip("title", reel="r", start=12, seconds=5)
    )
    [copies] = bench.result().copies
    assert "title" in copies.items and copies.count == 2
    assert events["c/item/first"].data.clip.overlaps["second"].start == 10
    assert bench.apply(deleted("second", sent=5))["c/item/first"].data.clip.overlaps.keys() == {
        "title"
    }


def test_an_export_omits_nothing_that_the_keeper_lacks(bench):
    part = {"reel": "r", "start": 5, "seconds": 10}
    bench.apply(
        clip("all", reel="r", sound="live"),
        clip("part", sound="live", **part),
        clip("mute", **part),
        clip("dubbed", sound="voice", **part),
        clip("sharper", sound="live", width=1920, **part),
    )
    assert len(kept(bench, None)) == 5
    assert kept(bench, "trimmed") == {"all", "mute", "dubbed", "sharper"}
    assert kept(bench, ",".join(KINDS)) == {"all", "dubbed", "sharper"}


def test_tracks_join_the_people_of_photos_until_faces_are_ignored(bench):
    film = clip("film", faces=["bob", "ann", "bob", "ann"])
    bench.apply(film, photo("ann", faces=["ann"]), photo("both", faces=["ann", "bob"]))
    ann, bob = bench.result().people
    assert [(ann.count, ann.photos), (bob.count, bob.photos)] == [(4, 3), (3, 2)]
    assert sorted(face.track.start for face in ann.faces if face.item == "film") == [5, 15]
    assert found(bench, f"person:{ann.id} kind:video") == [("film", 5, 1)]

    bench.apply(decided("d", "ignore-faces"))
    bench.store.scrub()
    assert not traces(bench.store.path.parent, film.features.tracks[0].face.embedding)
    rewritten = decode_record(journal_value(bench.store, film.key)).features
    assert (rewritten.tracks, rewritten.keyframes) == ([], film.features.keyframes)


def found(bench, query):
    request = SearchRequest(query=query)
    hits = search(bench.store.ensure("c"), request, bench.settings, print).results
    return [(hit.item, hit.time, hit.keyframe) for hit in hits]


def test_words_are_summarised_found_with_their_time_and_deleted_whole(bench):
    said = ["Welcome to the harbour today.", "The lighthouse was built in granite.", "Thank you."]
    talk = clip("talk", said=said)
    bench.apply(talk, photo("other"))
    assert item(bench, "talk").transcript == " ".join(said)
    quoted = {(sentence.time, sentence.text) for sentence in bench.result().text_summary}
    assert quoted and quoted <= set(zip([0, 5, 10], said, strict=True))
    assert found(bench, '"built in granite"') == [("talk", 5, 1)]

    bench.apply(deleted("talk", sent=5))
    bench.store.scrub()
    vector = talk.features.keyframes[2].embedding.vector
    assert not traces(bench.store.path.parent, b"lighthouse", vector[:64])


def test_a_long_films_event_is_bounded_and_its_item_is_whole(bench):
    film = clip(
        "film", seconds=600, said=[prose(n, 1) for n in range(120)], faces=["ann"] * 119 + ["bob"]
    )
    event, whole = bench.apply(film)["c/item/film"].data, item(bench, "film")
    assert (len(event.shots), len(event.transcript)) == (MAX_MEMBERS, MAX_WORDING)
    assert (len(whole.shots), whole.transcript) == (120, film.features.transcript.text)
    assert sorted(panel.rank for panel in event.clip.storyboard) == list(range(24))
    assert len({face.person for face in event.faces}) == 2
