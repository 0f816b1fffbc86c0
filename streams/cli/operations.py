"""`status`, `doctor` and `dead-letters`."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Annotated

import typer

from schemas.errors import FailureCode, UsageError
from schemas.settings.combined import Settings
from schemas.settings.extraction import ExtractionSettings
from schemas.settings.faces import FaceSettings
from schemas.settings.kafka import BrokerSettings
from schemas.settings.service import HomeSettings
from schemas.settings.sources import SourceSettings
from streams.cli.console import notice, print_json, result
from streams.cli.kafka import quiet_kafka_logs, run_on_kafka
from streams.cli.options import AsJson, AsJsonLines, collection_name, with_settings

if TYPE_CHECKING:
    from streams.kafka.letters import Letter


@with_settings(BrokerSettings)
def status(settings: Settings, as_json: AsJson = False) -> None:
    """Show the workers, the messages that wait for them, and the number of dead letters."""
    from streams.cli.tables import show_rows
    from streams.kafka.cluster import Cluster
    from streams.kafka.status import read_status
    from streams.report.wording import count

    found = run_on_kafka(read_status(Cluster(settings)))
    if as_json:
        print_json(found)
        return
    result(f"Kafka at {found.broker}")
    for role in found.roles:
        workers = "rebalancing" if role.workers is None else count(role.workers, "worker")
        result(f"{role.role}: {workers}")
        show_rows([(topic.topic, f"{topic.waiting:,} waiting") for topic in role.topics])
    result(count(found.dead_letters, "dead letter"))
    for problem in found.problems:
        result(problem)


@with_settings(HomeSettings, ExtractionSettings, FaceSettings, SourceSettings, BrokerSettings)
def doctor(settings: Settings, as_json: AsJsonLines = False) -> None:
    """Check the home, the GPU, the models, the sources and Kafka. Fetches missing models."""
    from streams.doctor import examine

    quiet_kafka_logs()
    failed = False
    for finding in examine(settings, notice):
        failed |= finding.verdict == "failed"
        if as_json:
            print_json(finding)
        else:
            result(f"{finding.verdict:<8} {finding.check:<9} {finding.remark}")
    if failed:
        raise typer.Exit(1)


@with_settings(BrokerSettings)
def dead_letters(
    settings: Settings,
    collection: Annotated[
        str | None, typer.Argument(help="Default: every collection.", callback=collection_name)
    ] = None,
    code: Annotated[
        list[FailureCode] | None, typer.Option(help="Only those with this cause; repeat for more.")
    ] = None,
    item: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this item's; repeat for more.")
    ] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Send them to the workers again.")] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Remove them for good.")] = False,
    as_json: AsJsonLines = False,
) -> None:
    """List the messages that were set aside, with their causes, and retry or discard them."""
    from streams.kafka.cluster import Cluster
    from streams.kafka.letters import clear, standing_letters
    from streams.kafka.reading import partitions_for
    from streams.kafka.status import require_topics
    from streams.report.wording import count

    if retry and discard:
        raise UsageError("Give --retry or --discard, not both.")
    cluster = Cluster(settings)

    async def listing() -> AsyncIterator["Letter"]:
        layout = await require_topics(cluster)
        partitions = partitions_for(cluster, layout, "dead-letters", collection)
        async for letter in standing_letters(cluster, partitions):
            failure = letter.event.data
            if (
                collection in (None, failure.collection)
                and (not code or failure.code in code)
                and (not item or failure.item in item)
            ):
                if retry and failure.original.value is None:
                    notice(f"{_name(letter)} was too large to keep, so it cannot be retried.")
                    continue
                if as_json:
                    print_json(letter.event)
                else:
                    result(f"{failure.code:<17}  {_name(letter)}  {failure.reason}")
                yield letter

    async def go_through() -> int:
        if retry or discard:
            return await clear(cluster, listing(), retry=retry)
        return sum([1 async for _ in listing()])

    letters = count(run_on_kafka(go_through()), "dead letter")
    notice(f"{letters}{' sent again' if retry else ' discarded' if discard else ''}.")


def _name(letter: "Letter") -> str:
    failure = letter.event.data
    known = [failure.collection, failure.name or failure.item]
    return "/".join(filter(None, known)) or letter.event.id


COMMANDS = [status, doctor, dead_letters]
