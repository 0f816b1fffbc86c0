"""`clocks` and `set-clock`."""

from typing import Annotated

import typer

from schemas.settings.combined import Settings
from streams.cli.changing import Author, decide, on_collection, reach, withdraw
from streams.cli.console import print_json, result
from streams.cli.offsets import format_offset, parse_offset
from streams.cli.options import AsJsonLines, Collection, takes_negative_numbers
from streams.cli.tables import show_clocks
from streams.report.wording import count


@on_collection
def clocks(settings: Settings, collection: Collection, as_json: AsJsonLines = False) -> None:
    """List each device with what is added to its times, and on what evidence."""
    from schemas.results import Clock

    with reach(settings) as access:
        found = access.groups(collection, Clock)
    if as_json:
        print_json(*found)
        return
    result(f"{collection}: {count(len(found), 'clock')}")
    show_clocks(found)


@takes_negative_numbers
@on_collection
def set_clock(
    settings: Settings,
    collection: Collection,
    device: Annotated[str, typer.Argument(help="Its name, or a part of it that no other has.")],
    offset: Annotated[
        list[str],
        typer.Argument(
            help="What to add to its times: +1h, -90m, 1d2h, -01:30 or 3600 (seconds). "
            "`auto` leaves it to the evidence again."
        ),
    ],
    author: Author = None,
) -> None:
    """Say how far a device's clock was off. A clock that was an hour slow gets +1h."""
    from streams.service.choosing import Finder

    typed = " ".join(offset)
    seconds = None if typed.lower() == "auto" else parse_offset(typed)
    with reach(settings, writing=True) as access:
        device = Finder(access, collection).clock(device).device
        if seconds is not None:
            done = f"Set the offset of {device} to {format_offset(seconds)}."
            fields = {"action": "set-clock", "device": device, "offset_seconds": seconds}
            decide(access, collection, done, author, **fields)
            return
        done = f"The offset of {device} follows the evidence."
        if standing := [one.id for one in access.decisions(collection) if one.device == device]:
            withdraw(access, collection, standing, done)
        else:
            result(done)


COMMANDS = [clocks, set_clock]
