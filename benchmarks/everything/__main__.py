"""Time every command and every endpoint, on a small input and on ten times the usual one."""

import argparse
import compileall
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.everything import commands, endpoints
from benchmarks.everything.inputs import LARGE, MODELS, SMALL, prepared
from benchmarks.harness import cpu_of
from deploy.broker import Broker
from schemas.settings.extraction import ExtractionSettings
from tests.support.commands import Keepwell
from tests.support.serving import Server
from tests.support.web_pictures import picture_library


class Clock:
    def __init__(self, pattern):
        self.wants = re.compile(pattern).search
        self.rows = {}

    @contextmanager
    def timing(self, label, cpu, repeats=1):
        """The block may add CPU time to the list that it is given."""
        began, spent = time.perf_counter(), [-cpu()]
        yield spent
        wall = time.perf_counter() - began
        self.rows.setdefault(label, []).append((wall / repeats, (cpu() + sum(spent)) / repeats))

    def show(self):
        print(f"{'Milliseconds, and those of CPU':<66}{'small':>16}{'large':>16}")
        for label, times in self.rows.items():
            cells = (f"{1000 * wall:,.0f} ({1000 * cpu:,.0f})" for wall, cpu in times)
            print(f"{label[:65]:<66}" + "".join(f"{cell:>16}" for cell in cells), flush=True)
        self.rows.clear()


@contextmanager
def in_a_copy(folder, **settings):
    with TemporaryDirectory(dir=folder) as scratch:
        home = Path(shutil.copytree(folder / "home", Path(scratch, "home")))
        pictures = {f"photo {file.stem}": file.read_bytes() for file in (folder / "new").iterdir()}
        with picture_library(pictures) as library:
            settings |= {"cache": ExtractionSettings().cache, "models": MODELS, **library.settings}
            with Keepwell(home, **settings) as keepwell:
                yield keepwell


def time_commands(folders, clock):
    for folder in folders:
        with in_a_copy(folder) as keepwell:
            commands.run(commands.LOCAL, keepwell, folder, clock)


def time_endpoints(folders, clock):
    for folder in folders:
        with in_a_copy(folder, allow_root=folder, log_searches=True) as keepwell:
            with clock.timing("serve # until it listens", lambda: 0) as spent:
                server = Server(keepwell)
                spent.append(cpu_of(server))
            endpoints.run(server, folder, clock)


def time_kafka(folders, clock):
    with TemporaryDirectory() as scratch, Broker(Path(scratch)) as broker:
        for folder in folders:
            with in_a_copy(folder) as keepwell:
                keepwell.use_broker(broker.address)
                commands.run_on_kafka(keepwell, folder, clock)


def main():
    parts = {"commands": time_commands, "endpoints": time_endpoints, "kafka": time_kafka}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, required=True, help="keeps the generated inputs")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--matching", default="", help="only rows with this regular expression")
    options = parser.parse_args()
    if untimed := commands.untimed():
        raise SystemExit(f"These commands are not timed: {', '.join(untimed)}")
    # As an installed package has it, even where Python is told to write no bytecode.
    for package in "schemas", "processors", "streams":
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    folders = [prepared(options.scratch.resolve(), options.data, size) for size in (SMALL, LARGE)]
    print(f"Small: {SMALL}\nLarge: {LARGE}")
    clock = Clock(options.matching)
    for part in options.only or parts:
        try:
            parts[part](folders, clock)
        finally:
            clock.show()


if __name__ == "__main__":
    main()
