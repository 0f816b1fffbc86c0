"""Showing a condensation: as a short table, as JSON, and as a report file."""

from collections.abc import Set
from heapq import nlargest
from pathlib import Path

from schemas.results import Condensation
from schemas.settings.combined import Settings
from streams.cli.console import notice, print_json, result
from streams.cli.tables import show_clocks, show_rows, show_skipped
from streams.report.render import Thumbnail, render_report
from streams.report.wording import count, headline

SHOWN_PICKS = 5
SHOWN_OCCASIONS = 5
SHOWN_TOPICS = 5
SHOWN_MISSING = 5
SHOWN_SENTENCES = 3


def switched_off(settings: Settings) -> set[str]:
    switches = {"people": settings.knows_people, "speech": settings.speech}
    return {analysis for analysis, is_on in switches.items() if not is_on}


def present(condensation: Condensation, known: Set[str], *, as_json: bool, all_picks: bool) -> None:
    """`known` are the analyses whose absence needs no notice."""
    if as_json:
        print_json(condensation)
        return
    result(f"{condensation.collection}: {headline(condensation.totals)}")
    _show_occasions(condensation)
    _show_people(condensation)
    _show_corrections(condensation)
    _show_topics(condensation)
    names = {item.id: item.name for item in condensation.items}
    picks = condensation.summary if all_picks else condensation.summary[:SHOWN_PICKS]
    if picks:
        result()
        result("Keep first:")
        show_rows([(names[pick.item], pick.reasons[0]) for pick in picks])
    _show_missing(condensation)
    show_skipped([(entry.name, entry.reason) for entry in condensation.skipped], "--json")
    for lack in condensation.unavailable:
        if lack.analysis not in known:
            notice(lack.reason)


def _show_missing(condensation: Condensation) -> None:
    if missing := [item for item in condensation.items if item.missing]:
        here = {item.sha256: item.name for item in condensation.items if not item.missing}
        # What is really lost comes before what was only moved.
        missing.sort(key=lambda item: item.sha256 in here)
        result()
        result(
            f"Missing: {count(len(missing), 'file')}. `condense --prune` forgets what is missing."
        )
        show_rows(
            [(one.name, _fate(one.name, here.get(one.sha256))) for one in missing[:SHOWN_MISSING]]
        )
        if len(missing) > SHOWN_MISSING:
            result(f"  and {len(missing) - SHOWN_MISSING:,} more; `--json` marks them all")


def _fate(name: str, twin: str | None) -> str:
    if twin == name:
        return "moved with its folder"
    return f"identical to {twin}" if twin else ""


def _show_occasions(condensation: Condensation) -> None:
    if occasions := condensation.occasions:
        largest = {one.id for one in nlargest(SHOWN_OCCASIONS, occasions, lambda one: one.photos)}
        result()
        result("Occasions:")
        show_rows(
            [
                (one.title, f"{count(one.photos, 'item')} in {count(one.count, 'moment')}")
                for one in occasions
                if one.id in largest
            ]
        )
        if rest := len(occasions) - len(largest):
            result(f"  and {rest:,} smaller")


def _show_people(condensation: Condensation) -> None:
    people = {person.id: person for person in condensation.people}
    if main := [people[person] for person in condensation.main_people]:
        result()
        result("Main people (`keepwell people` lists all):")
        show_rows([(one.name or "(no name)", count(one.photos, "photo")) for one in main])


def _show_topics(condensation: Condensation) -> None:
    if topics := condensation.topics[:SHOWN_TOPICS]:
        result()
        result("Topics:")
        show_rows([(", ".join(topic.terms), count(topic.count, "document")) for topic in topics])
    if sentences := condensation.text_summary[:SHOWN_SENTENCES]:
        result()
        result("In brief:")
        for sentence in sentences:
            result(f"  {sentence.text}")


def _show_corrections(condensation: Condensation) -> None:
    if wrong := [c for c in condensation.clocks if any(s.offset_seconds for s in c.spans)]:
        result()
        result("Clocks corrected:")
        show_clocks(wrong)


def write_report(
    path: Path,
    condensation: Condensation,
    thumbnail: Thumbnail,
    credits: str | None = None,
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(render_report(condensation, thumbnail, credits), encoding="utf-8")
    notice(f"Report: {path.absolute().as_uri()}")
