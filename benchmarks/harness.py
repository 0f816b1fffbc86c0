"""What the benchmarks share: running the real command, and scoring groups."""

import json
import os
import resource
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import psutil

KEEPWELL = str(Path(sys.executable).with_name("keepwell"))


class PairScores(NamedTuple):
    precision: float
    recall: float
    f: float

    def __str__(self):
        return f"precision {self.precision:.3f}, recall {self.recall:.3f}, F {self.f:.3f}"


def condense(paths, home, collection):
    """The JSON result of `keepwell condense`."""
    command = [KEEPWELL, "condense", *map(str, paths), "--collection", collection, "--json"]
    environment = os.environ | {"KEEPWELL_HOME": str(home)}
    return json.loads(
        subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    )


def children_cpu():
    """In seconds, of the commands that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cpu_of(server):
    """In seconds, with its analysis processes."""
    parent = psutil.Process(server.process.pid)
    return sum(sum(one.cpu_times()[:2]) for one in (parent, *parent.children(recursive=True)))


def pair_scores(found_groups, true_groups):
    """How well the pairs within the found groups match the pairs within the true ones."""
    found, true = (
        {pair for group in groups for pair in combinations(sorted(group), 2)}
        for groups in (found_groups, true_groups)
    )
    both = len(found & true)
    return PairScores(
        both / len(found) if found else 1.0,
        both / len(true) if true else 1.0,
        2 * both / (len(found) + len(true)) if found or true else 1.0,
    )


def lines(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def truth_of(data_set):
    return lines(data_set / "truth.jsonl")
