"""Topics, copies and versions on `news_topics`, and what a document's analysis costs.

The topic threshold was chosen on the even lines of the truth file; the odd ones are held out.
Copies and versions are simulated from the articles.
"""

import argparse
import random
import textwrap
import time
from collections import Counter
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import condense, truth_of
from processors.text.embedding import DocumentEncoder
from processors.text.features import analyse_document
from processors.text.redundancy.comparison import compare
from processors.text.redundancy.sketches import candidate_keys
from processors.text.storage import unpack_text
from schemas.settings.extraction import ExtractionSettings
from schemas.settings.text import TextSettings


def nmi(folder, truth):
    """Through the real command. A document in no topic counts as a topic of its own."""
    with TemporaryDirectory() as home:
        result = condense([folder / name for name in truth], home, "news")
    found = {item["name"]: item["topic"] or item["id"] for item in result["items"]}
    labels = [found[Path(name).name] for name in truth]
    return normalized_mutual_info_score(list(truth.values()), labels), result["topics"]


def report_topics(folder, features, truth):
    for label, names in (("held out", list(truth)[1::2]), ("all", list(truth))):
        part = {name: truth[name] for name in names}
        score, topics = nmi(folder, part)
        words = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(
            unpack_text(features[name].text) for name in names
        )
        means = KMeans(len(set(truth.values())), n_init=10, random_state=0).fit_predict(words)
        baseline = normalized_mutual_info_score(list(part.values()), means)
        print(
            f"{label}: NMI {score:.3f} in {len(topics)} topics; "
            f"TF-IDF k-means, told the number of sections, {baseline:.3f}"
        )
    for topic in topics[:8]:
        print(f"  {topic['count']:3}", ", ".join(topic["terms"]))


def edited(text, chance):
    paragraphs = text.strip().split("\n\n")
    words = text.split(" ")
    middle = len(words) // 2
    page = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return {
        "copy: wrapped": "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in paragraphs),
        "copy: web page": f"<html><nav><a href='/'>Home</a></nav><article>{page}</article></html>",
        "copy: closing line": f"{text}\n\nSent from my phone",
        "version: 'not' added": " ".join([*words[:middle], "not", *words[middle:]]),
        "version: first half": " ".join(words[:middle]),
        "version: 8% of words changed": " ".join(
            chance.choice(words) if chance.random() < 0.08 else word for word in words
        ),
    }


def relation(first, second):
    meet = set(candidate_keys(first.sketch)) & set(candidate_keys(second.sketch))
    link = compare(first, second) if meet else None
    return link.kind if link else "none"


def report_redundancy(features):
    chance, outcomes = random.Random(0), {}
    for original in features.values():
        for kind, text in edited(unpack_text(original.text), chance).items():
            other = analyse_document(text.encode(), TextSettings(), None)
            outcomes.setdefault(kind, Counter())[relation(original, other)] += 1
    for kind, counts in outcomes.items():
        print(f"{kind}: {dict(counts)}")
    keys = {name: set(candidate_keys(f.sketch)) for name, f in features.items()}
    pairs = [(a, b) for a, b in combinations(features, 2) if keys[a] & keys[b]]
    print(f"different articles: {len(pairs)} pairs share a key, and these are linked:")
    for a, b in pairs:
        if link := compare(features[a], features[b]):
            titles = f"{features[a].facts.title} | {features[b].facts.title}"
            print(f"  {link.kind} {link.strength:.2f}: {titles}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / "news_topics"
    rows = truth_of(folder)
    truth = {row["file"]: row["topic"] for row in rows}
    encoder = DocumentEncoder(ExtractionSettings(), print)
    analyse_document(b"Loads what is loaded on first use.", TextSettings(), encoder)
    start = time.process_time()
    features = {
        name: analyse_document((folder / name).read_bytes(), TextSettings(), encoder)
        for name in truth
    }
    print(f"{1000 * (time.process_time() - start) / len(truth):.0f} ms of CPU time an article")
    report_topics(folder, features, truth)
    report_redundancy(features)


if __name__ == "__main__":
    main()
