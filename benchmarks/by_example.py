"""Search by example, through `keepwell search --like`, after its cut-off and collapsing."""

import argparse
import json
import os
import random
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, StringIO, TextIOWrapper
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.harness import condense, truth_of
from processors.grouping.partitions import group_by
from streams.cli.app import app

MARKED = 10


class Labelled:
    """A data set as a collection. Files are known by their names."""

    def __init__(self, data, name, field, *, without_queries=False):
        self.name, self.files = name + "-rest" * without_queries, data.absolute() / name / "files"
        rows = {Path(row["file"]).name: row for row in truth_of(data / name)}
        self.label = {file: row[field] for file, row in rows.items()}
        self.groups = list(group_by(sorted(rows), self.label.get).values())
        self.queries = [file for file, row in rows.items() if row.get("query", True)]
        self.stored = set(rows) - set(self.queries if without_queries else ())
        paths = [self.files / file for file in sorted(self.stored)]
        condense(paths if without_queries else [self.files], os.environ["KEEPWELL_HOME"], self.name)

    def search(self, like, unlike=(), options=()):
        """The real command, but for the start of a process."""
        arguments = ["search", self.name, "--limit", "1000", "--json", *options]
        arguments += [f"--like={self.files / file}" for file in like]
        arguments += [f"--unlike={self.files / file}" for file in unlike]
        output = TextIOWrapper(BytesIO())
        with redirect_stdout(output), redirect_stderr(StringIO()):
            app(arguments, standalone_mode=False)
        return [Path(hit["name"]).name for hit in json.loads(output.buffer.getvalue())["results"]]

    def judge(self, found, given):
        """Average precision, precision, recall and count, without what was given."""
        right = {file for file in self.stored if self.label[file] == self.label[given[0]]}
        right -= set(given)
        found = [file for file in found if file not in given]
        ranks = [rank for rank, file in enumerate(found, start=1) if file in right]
        if not right:
            return None
        precisions = sum(count / rank for count, rank in enumerate(ranks, start=1))
        precision = len(ranks) / len(found) if found else 1
        return precisions / len(right), precision, len(ranks) / len(right), len(found)

    def report(self, title, examples, *options):
        report(title, [self.judge(self.search(like, options=options), like) for like in examples])

    def report_marking(self, title, examples, *options):
        """Both rankings are judged without the marked results, which would flatter the second."""
        before, after = [], []
        for like in examples:
            first = self.search(like, options=options)
            marked = [file for file in first if file not in like][:MARKED]
            right = [file for file in marked if self.label[file] == self.label[like[0]]]
            second = self.search(like + right, set(marked) - set(right), options)
            before.append(self.judge(first, like + marked))
            after.append(self.judge(second, like + marked))
        report(f"{title}, before marking {MARKED}", before)
        report(f"{title}, after", after)

    def samples(self, size, repeats=1):
        rng = random.Random(0)
        large = [group for group in self.groups if len(group) > size]
        return [rng.sample(group, size) for group in large for _ in range(repeats)]


def report(title, judged):
    judged = [each for each in judged if each]
    average, precision, recall, count = map(fmean, zip(*judged, strict=True))
    print(
        f"{title}: mAP {average:.3f}, precision {precision:.2f}, recall {recall:.2f}, "
        f"{count:.1f} results, {len(judged)} queries",
        flush=True,
    )


def scenes(data):
    for name in "holidays", "ukbench":
        photos = Labelled(data, name, "group")
        photos.report(name, [[file] for file in photos.queries])
    photos = Labelled(data, "holidays", "group")
    photos.report("holidays, two examples", photos.samples(2))
    photos.report("holidays, --by object", [[file] for file in photos.queries], "--by=object")


def unseen(data):
    photos = Labelled(data, "holidays", "group", without_queries=True)
    photos.report("holidays, examples from outside", [[file] for file in photos.queries])


def regions(data):
    """A ninth of the photo, at a random place. Is the photo found, and its other shots?"""
    photos, rng, judged, first = Labelled(data, "holidays", "group"), random.Random(0), [], []
    for file in photos.queries[::2]:
        width, height = (side // 3 for side in Image.open(photos.files / file).size)
        region = f"{rng.randint(0, 2 * width)},{rng.randint(0, 2 * height)},{width},{height}"
        found = photos.search([file], options=["--region", region])
        judged.append(photos.judge(found, [file]))
        first.append(bool(found) and photos.label[found[0]] == photos.label[file])
    report("holidays, a ninth of the photo", judged)
    print(f"  the first result is of its scene: {fmean(first):.2f}")


def faces(data):
    photos, options = Labelled(data, "lfw", "person"), ("--by=face", "--no-collapse")
    for size in 1, 3:
        photos.report(f"lfw, {size} of a person", photos.samples(size, 2), *options)
    photos.report_marking("lfw", photos.samples(1, 2), *options)


def kinds(data):
    photos, options = Labelled(data, "caltech101", "label"), ("--by=kind", "--no-collapse")
    for size in 1, 3:
        photos.report(f"caltech101, {size} of a kind", photos.samples(size, 3), *options)
    photos.report_marking("caltech101", photos.samples(1, 3), *options)


def documents(data):
    texts = Labelled(data, "news_topics", "topic")
    texts.report("news_topics, 1 article", texts.samples(1, 8))
    texts.report("news_topics, 3 of a kind", texts.samples(3, 8), "--by=kind")
    texts.report_marking("news_topics", texts.samples(3, 8), "--by=kind")


def main():
    parts = {part.__name__: part for part in (scenes, unseen, regions, faces, kinds, documents)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds the data sets")
    parser.add_argument("--home", type=Path, help="keeps the collections for the next run")
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        os.environ["KEEPWELL_HOME"] = str(options.home or temporary)
        for name in options.only or parts:
            parts[name](options.data)


if __name__ == "__main__":
    main()
