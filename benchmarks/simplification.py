"""What simplification saves, whether people drop the same words, and how often it is well formed.

python -m benchmarks.simplification --data FOLDER [--sample SEED]
"""

import argparse
import csv
import random
import re
import time
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.harness import truth_of
from processors.text.simplification.simplifier import apply_edits, find_edits

LABELS = Path(__file__).with_name("simplification_labels.csv")
SAMPLE = 200
WORD = re.compile(r"\w+")


def dropped(text, shorter):
    """The positions of the words that the shorter text lacks."""
    long, short = (WORD.findall(version.lower()) for version in (text, shorter))
    blocks = SequenceMatcher(None, long, short, autojunk=False).get_matching_blocks()
    return set(range(len(long))) - {a + i for a, _, size in blocks for i in range(size)}


def compression(folder):
    totals = Counter()
    for row in truth_of(folder):
        text = row["text"]
        simple = apply_edits(text, find_edits(text))
        ours = dropped(text, simple)
        theirs = [dropped(text, reference) for reference in row["compressions"]]
        totals.update(
            sentences=1,
            edited=simple != text,
            characters=len(text),
            saved=len(text) - len(simple),
            edited_characters=len(text) * (simple != text),
            words=len(WORD.findall(text)),
            dropped=len(ours),
            agreed=len(ours & set().union(*theirs)),
            by_references=len(set().union(*theirs)),
        )
    print(
        f"sentence_compression: {totals['edited']} of {totals['sentences']} sentences edited; "
        f"{totals['saved']} characters saved, {totals['saved'] / totals['characters']:.1%} of all "
        f"and {totals['saved'] / totals['edited_characters']:.1%} of the edited sentences\n"
        f"  a reference also drops {totals['agreed'] / totals['dropped']:.1%} of the "
        f"{totals['dropped']} dropped words "
        f"(of words picked at random: {totals['by_references'] / totals['words']:.1%})"
    )


def soundness(texts, seed):
    """The labels are a model's, for a sample drawn with seed 6. `--sample` draws another."""
    edits = {
        (name, str(edit.start), str(edit.end), edit.rule.value): edit
        for name, text in texts.items()
        for edit in find_edits(text)
    }
    with LABELS.open(newline="") as file:
        labels = {tuple(row[:4]): row[4] == "yes" for row in list(csv.reader(file))[1:]}
    current = [labels[key] for key in edits if key in labels]
    print(
        f"news_topics: {sum(labels.values())} of {len(labels)} random edits were well formed "
        f"(model-labelled)\n  the rules now make {len(edits)} edits; {len(current)} of them are "
        f"labelled, and {sum(current)} of those well formed"
    )
    for rule, count in Counter(key[3] for key in labels).most_common():
        print(f"  {rule}: {sum(good for key, good in labels.items() if key[3] == rule)} of {count}")
    for key in random.Random(seed).sample(list(edits), SAMPLE) if seed is not None else ():
        text, edit = texts[key[0]], edits[key]
        before, after = text[: edit.start][-110:], text[edit.end :][:110]
        print(",".join(key), *f"{before}[{edit.original}→{edit.replacement}]{after}".split())


def growth(text):
    def seconds(copies):
        started = time.process_time()
        find_edits(text * copies)
        return time.process_time() - started

    short, long = seconds(1), seconds(8)
    print(f"{len(text) / short:,.0f} characters a CPU second; 8x the text: {long / short:.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sample", type=int, metavar="SEED", help="print 200 edits to label")
    arguments = parser.parse_args()
    compression(arguments.data / "sentence_compression")
    news = arguments.data / "news_topics"
    texts = {Path(row["file"]).stem: (news / row["file"]).read_text() for row in truth_of(news)}
    soundness(texts, arguments.sample)
    growth("\n\n".join(texts.values())[:50_000])


if __name__ == "__main__":
    main()
