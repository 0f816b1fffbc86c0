"""Writing a collection's bag."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from processors.preservation.selection import Policy, select_skipped
from schemas.errors import KeepwellError
from schemas.preservation import Inventory
from schemas.results import Condensation
from streams.preservation.chain import verify_chain
from streams.preservation.destination import require_free, staged
from streams.preservation.originals import Originals, Progress, Task
from streams.preservation.planning import files_of, plan, rotted_since
from streams.preservation.problems import ProblemsError
from streams.preservation.skipped import SkippedFiles
from streams.preservation.tags import write_tags
from streams.sources.reading import Reader

NOT_WRITTEN = "No bag was written, because of the files above."


def export_bag(
    condensation: Condensation,
    folder: Path,
    policy: Policy,
    reader: Reader,
    confined: Reader,
    *,
    options: Mapping[str, str] = {},
    since: Path | None = None,
    quick: bool = False,
    durable: bool = True,
    progress: Progress = lambda done, total: None,
) -> Inventory:
    """`options` is the policy as it was typed. `quick` trusts the bytes of what is already held.

    `confined` reads only from the allowed places, whatever `reader` may do. Unless it
    is `durable`, the bag does not wait for the disk to take each file.
    """
    bag = folder.resolve()
    require_free(bag, (file.uri for item in condensation.items for file in files_of(item)))
    earlier = predecessor = None
    if since:
        checked = verify_chain(since, quick=quick)
        earlier = checked.inventory
        if earlier is None or earlier.collection != condensation.collection:
            raise KeepwellError(f"{since} is not an export of “{condensation.collection}”.")
        predecessor = checked.as_predecessor_of(bag)

    files = SkippedFiles(
        reader, confined, condensation.collection, earlier.holdings if earlier else []
    )
    skipped = files.describe(select_skipped(condensation, policy), quick=quick, progress=progress)
    inventory = plan(condensation, list(skipped), policy, options, earlier, predecessor)
    problems = list(rotted_since(earlier, inventory)) if earlier else []
    with staged(bag) as stage:
        tasks = list(_tasks(condensation, inventory, stage, quick))
        originals = Originals(reader, condensation.collection, durable=durable)
        problems += originals.run(tasks, progress)
        if problems:
            raise ProblemsError(NOT_WRITTEN, sorted(problems))
        write_tags(stage, inventory)
    return inventory


def _tasks(
    condensation: Condensation, inventory: Inventory, stage: Path, quick: bool
) -> Iterator[Task]:
    # Skipped files have only just been hashed.
    analysed = {item.id for item in condensation.items}
    yield from (Task(file, stage / path) for path, file in inventory.payload.items())
    for holding in inventory.holdings:
        if holding.bag != inventory.identifier and holding.id in analysed and not quick:
            yield from map(Task, holding.files)
    # People delete what the bag calls redundant, so that claim is checked as well.
    for entry in inventory.left_out:
        if entry.id in analysed and (entry.cause == "copy" or entry.relation == "identical"):
            yield from map(Task, entry.files)
