"""Ranking, the cut-off and a first search, through the real commands."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.harness import lines, truth_of
from benchmarks.search_queries import ABSENT, LANGUAGES, OBJECTS, SUBJECTS
from processors.annotation.evaluation import score_run
from schemas.settings.extraction import ExtractionSettings
from tests.support.commands import Keepwell
from tests.support.serving import Server


def condensed(keepwell, data, name):
    """Item ids by file name."""
    folder = data / name / "files"
    if name == "cranfield":
        folder = keepwell.home / "cranfield"
        if not folder.exists():
            folder.mkdir(parents=True)
            for row in lines(data / name / "docs.jsonl"):
                (folder / f"{row['id']}.txt").write_text(f"{row['title']}\n\n{row['text']}\n")
    items = keepwell.json("condense", folder, "--collection", name)["items"]
    return {item["name"]: item["id"] for item in items}


def run_of(keepwell, name, queries, limit, **settings):
    topics = keepwell.home / "topics.tsv"
    topics.write_text("".join(f"{topic}\t{query}\n" for topic, query in queries.items()))
    printed = keepwell("search", name, "--topics", topics, "--limit", limit, **settings).stdout
    run = defaultdict(dict)
    for topic, _, item, _, score, _ in map(str.split, printed.splitlines()):
        run[topic][item] = float(score)
    return run


def flickr8k(keepwell, options):
    ids = condensed(keepwell, options.data, "flickr8k")
    truth = truth_of(options.data / "flickr8k")
    queries = {ids[Path(row["file"]).name]: row["captions"][0] for row in truth}
    run = run_of(keepwell, "flickr8k", queries, 1)
    print(f"flickr8k R@1 {fmean(item in run[item] for item in queries):.3f}")


def cranfield(keepwell, options):
    ids = condensed(keepwell, options.data, "cranfield")
    truth = truth_of(options.data / "cranfield")
    relevant = {row["id"]: {ids.get(f"{n}.txt", n) for n in row["relevant"]} for row in truth}
    queries = {row["id"]: row["query"] for row in truth}
    for wordnet in dict.fromkeys([None, options.wordnet]):
        scored = score_run(
            "", run_of(keepwell, "cranfield", queries, 1000, wordnet=wordnet), relevant
        )
        print(f"cranfield MAP {scored.map:.3f}, P@10 {scored.p_at_10:.3f}, WordNet {wordnet}")


def cut_off(keepwell, options):
    for name in "coco", "cranfield":
        condensed(keepwell, options.data, name)
    labelled, server = truth_of(options.data / "coco"), Server(keepwell)

    def found(name, query, limit=1000):
        results = server.read(f"{name}/search", query=query, limit=limit, collapse=False)["results"]
        return {hit["name"] for hit in results}

    photos = [{Path(p["file"]).name for p in labelled if o[0] in p["labels"]} for o in OBJECTS]
    abstracts = lines(options.data / "cranfield/docs.jsonl")
    texts = [
        {f"{row['id']}.txt" for row in abstracts if subject[0] in row["text"].replace("-", " ")}
        for subject in SUBJECTS
    ]
    for name, asked, truths in ("coco", OBJECTS, photos), ("cranfield", SUBJECTS, texts):
        for column, language in enumerate(LANGUAGES):
            pairs = [
                (found(name, row[column]), true) for row, true in zip(asked, truths, strict=True)
            ]
            precision = fmean(len(got & true) / len(got) for got, true in pairs if got)
            recall = fmean(len(got & true) / len(true) for got, true in pairs)
            answered = sum(bool(got) for got, _ in pairs)
            silent = sum(not found(name, row[column]) for row in ABSENT)
            print(
                f"{name} in {language}: {answered}/{len(asked)} answered, precision {precision:.2f}"
                f", recall {recall:.2f}; nothing for {silent}/{len(ABSENT)} absent things"
            )
    captions = [row["captions"][0] for row in truth_of(options.data / "flickr8k")]
    questions = [row["query"] for row in truth_of(options.data / "cranfield")]
    for name, foreign in ("coco", questions[-40:]), ("cranfield", captions[-40:]):
        silent = sum(not found(name, query, 1) for query in foreign)
        print(f"{name}: nothing for {silent}/{len(foreign)} queries of another data set")


def main():
    parts = {part.__name__: part for part in (flickr8k, cranfield, cut_off)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--home", type=Path, required=True, help="keeps the analysed collections")
    parser.add_argument("--wordnet", type=Path, help="also measure with this WordNet folder")
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with Keepwell(options.home, cache=ExtractionSettings().cache) as keepwell:
        for name in options.only or parts:
            parts[name](keepwell, options)


if __name__ == "__main__":
    main()
