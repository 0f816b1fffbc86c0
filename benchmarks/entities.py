"""How well names are found, and whether relations tell namesakes apart.

python -m benchmarks.entities --data FOLDER
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from csv import writer
from itertools import combinations
from pathlib import Path

from benchmarks.harness import truth_of
from processors.text.entities.spelling import name_key
from schemas.documents import Document
from schemas.settings.combined import Settings
from streams.knowledge.finder import EntityFinder

NAMESAKES = 3
KNOWN_PAIRS = 0.3
STRAY_RELATIONS = 3


def is_proper(mention):
    return not mention["optional"] and not mention["text"].islower()


def mention_scores(rows, results, types):
    """Exact spans. Optional and lower-case mentions count neither for nor against."""
    counts = Counter()
    for row, found in zip(rows, results, strict=True):
        spans = {(one["start"], one["end"]): is_proper(one) for one in row["mentions"]}
        ours = [(one.start, one.end) for one in found.mentions if one.type in types]
        counts.update(
            true=sum(spans.values()),
            found=sum(spans.get(span, True) for span in ours),
            both=sum(spans.get(span, False) for span in ours),
        )
    both, found, true = counts["both"], counts["found"], counts["true"]
    return (
        f"precision {both / found:.3f}, recall {both / true:.3f}, "
        f"F {2 * both / (found + true):.3f} of {true} mentions"
    )


def simulate_knowledge(rows, file, chance):
    """Each true entity gets namesakes, and one of them all is the most popular.

    Some pairs of a text's true entities are related. Everyone also has relations drawn at random,
    and namesakes are given as many again as the true entity has, so that no count tells them apart.
    """
    spellings, related = {}, {}
    for row in rows:
        linked = [one for one in row["mentions"] if one["wikidata"] and is_proper(one)]
        for one in linked:
            spellings.setdefault(one["wikidata"], set()).add(one["text"])
            related.setdefault(one["wikidata"], set())
        for first, second in combinations(sorted({one["wikidata"] for one in linked}), 2):
            if chance.random() < KNOWN_PAIRS:
                related[first].add(second)
    bearers = {true: [true, *(f"{true}-{n}" for n in range(NAMESAKES))] for true in spellings}
    everyone = [entity for group in bearers.values() for entity in group]
    popularity = {entity: round(chance.paretovariate(1), 3) for entity in everyone}
    with file.open("w", newline="", encoding="utf-8") as stream:
        table = writer(stream)
        table.writerow(["id", "name", "aliases", "relations", "popularity"])
        for true, group in bearers.items():
            name, *aliases = sorted(spellings[true], key=lambda one: (-len(one), one))
            # As in life, the one who is meant is more often than not the best known.
            if chance.random() < 0.5:
                popularity[true] = max(popularity[entity] for entity in group) + 1
            for entity in group:
                own = sorted(related[true]) if entity == true else []
                strays = chance.sample(everyone, STRAY_RELATIONS + len(related[true]) - len(own))
                relations = "|".join(own + strays)
                table.writerow([entity, name, "|".join(aliases), relations, popularity[entity]])
    most_popular = {}
    for true, group in bearers.items():
        for key in map(name_key, spellings[true]):
            most_popular[key] = max([*group, most_popular.get(key, true)], key=popularity.get)
    return most_popular


def linking_scores(rows, results, most_popular):
    counts = Counter()
    for row, found in zip(rows, results, strict=True):
        ours = {(one.start, one.end): found.referents[one.referent] for one in found.mentions}
        for one in row["mentions"]:
            referent = ours.get((one["start"], one["end"]))
            if referent and one["wikidata"] and is_proper(one):
                first = referent.suggestions[0].entity if referent.suggestions else None
                counts.update(
                    mentions=1,
                    popular=most_popular[name_key(one["text"])] == one["wikidata"],
                    first=first == one["wikidata"],
                    linked=referent.entity is not None,
                    right=referent.entity == one["wikidata"],
                )
    total = counts["mentions"]
    return (
        f"of {total} found mentions, the most popular is right for {counts['popular'] / total:.3f} "
        f"and the first by relations for {counts['first'] / total:.3f}\n"
        f"  {counts['linked'] / total:.3f} are linked, "
        f"and {counts['right'] / counts['linked']:.3f} of those links are right"
    )


def analyse(rows, **settings):
    finder = EntityFinder(Settings(**settings), print)
    documents = (Document(text=row["text"], format="text", language="en") for row in rows)
    return [finder.find("", document) for document in documents]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    rows = truth_of(parser.parse_args().data / "entity_linking")
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        results = analyse(rows, home=folder)
        speed = sum(len(row["text"]) for row in rows) / (time.process_time() - started)
        three = ("person", "place", "organisation")
        print("all names:", mention_scores(rows, results, (*three, "other")))
        print("without type other:", mention_scores(rows, results, three))
        print(f"{speed:,.0f} characters a CPU second")

        file = Path(folder, "namesakes.csv")
        most_popular = simulate_knowledge(rows, file, random.Random(1))
        results = analyse(rows, home=folder, knowledge=[file])
        print("simulated namesakes:", linking_scores(rows, results, most_popular))


if __name__ == "__main__":
    main()
