"""Notices and progress go to standard error; results go to standard output."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from schemas.base import Model

LOG_PROGRESS_EVERY_S = 10
# A file's name must not be able to send commands to the terminal.
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def plain(text: str) -> str:
    return text.translate(_CONTROLS)


def notice(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def result(line: str = "") -> None:
    print(plain(line), flush=True)


def print_json(*values: "Model") -> None:
    """One a line."""
    for value in values:
        print_line(value.model_dump_json().encode())


def print_line(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes done and total. Off a terminal it writes a line now and then."""
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    console = Console(stderr=True)
    bar = Progress(
        TextColumn(label),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[rate]:.1f} files/s"),
        TimeRemainingColumn(compact=True),
        TextColumn("left"),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(label, rate=0.0)
    started = logged_at = time.monotonic()

    def update(done: int, total: int) -> None:
        nonlocal logged_at
        # The mean since the start: results come in bursts, within which any rate is possible.
        rate = done / max(time.monotonic() - started, 1)
        bar.update(task, completed=done, total=total, rate=rate)
        if console.is_terminal:
            bar.start()
        elif time.monotonic() - logged_at >= LOG_PROGRESS_EVERY_S and rate:
            logged_at = time.monotonic()
            left = (total - done) / rate
            notice(f"{label} {done}/{total}, {rate:.1f} files/s, {left:.0f} s left")

    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()
