"""Summaries beside sumy's LexRank and a text's first sentences: ROUGE, speed and scaling.

Needs `sumy` and `rouge-score`, which are not Keepwell's dependencies. All methods get the same
sentences. The constants were tuned on the even lines of each truth file; the odd ones are held out.
"""

import argparse
import re
import time
from pathlib import Path
from statistics import mean

from rouge_score.rouge_scorer import RougeScorer
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.harness import truth_of
from processors.text.reading import read_document
from processors.text.sentences import on_one_line, split_sentences
from processors.text.summaries.documents import summarise
from schemas.keep import Keep

LENGTHS = {"news_summaries": 3, "opinosis": 2}
PAGE = 3000


def sentences_of(text):
    return [on_one_line(text[start:end]) for start, end in split_sentences(text, "en")]


class Tokenizer:
    """sumy's own needs NLTK's downloadable data, and is slower."""

    language = "english"

    def to_sentences(self, line):
        return [line]

    def to_words(self, sentence):
        return re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", sentence)


def keepwell(text, count):
    document = read_document(text.encode(), "text.txt")
    return [excerpt.text for excerpt in summarise([document], Keep(count=count))]


def lexrank(text, count):
    summariser = LexRankSummarizer(Stemmer("english"))
    summariser.stop_words = get_stop_words("english")
    parser = PlaintextParser("\n\n".join(sentences_of(text)), Tokenizer())
    return list(map(str, summariser(parser.document, count)))


def first_sentences(text, count):
    return sentences_of(text)[:count]


def load(folder):
    rows = truth_of(folder)
    return [((folder / row["file"]).read_text(encoding="utf-8"), row) for row in rows]


def report_rouge(data, methods):
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    for name, count in LENGTHS.items():
        print(f"{name}, {count} sentences: ROUGE-1 / ROUGE-2 F, stemmed, mean over references")
        for method in methods:
            scores = []
            for text, row in load(data / name):
                summary = " ".join(method(text, count))
                each = [scorer.score(reference, summary) for reference in row["summaries"]]
                scores.append([mean(s[kind].fmeasure for s in each) for kind in each[0]])
            figures = (
                f"{label} {mean(s[0] for s in part):.3f} / {mean(s[1] for s in part):.3f}"
                for label, part in (("all", scores), ("held out", scores[1::2]))
            )
            print(f"  {method.__name__:16}", ", ".join(figures), flush=True)


def seconds(method, text, count):
    start = time.process_time()
    method(text, count)
    return time.process_time() - start


def report_speed(data):
    articles = [
        text
        for name in ("news_topics", "news_summaries", "opinosis")
        for text, _ in load(data / name)
    ]
    book = "\n\n".join(articles)
    keepwell(articles[0], 1)
    ours, theirs = (seconds(method, book[: 30 * PAGE], 10) for method in (keepwell, lexrank))
    print(f"30 pages: keepwell {ours:.3f} s, lexrank {theirs:.2f} s, {theirs / ours:.0f} times")
    for pages in (50, 125, 250, 500):
        text = book[: pages * PAGE]
        short, whole = (1000 * PAGE * seconds(keepwell, text, n) / len(text) for n in (10, 10**9))
        print(f"{len(text) // PAGE} pages: {short:.1f} ms a page, {whole:.1f} to rank all")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=["rouge", "speed"])
    arguments = parser.parse_args()
    if arguments.only != "speed":
        report_rouge(arguments.data, (keepwell, lexrank, first_sentences))
    if arguments.only != "rouge":
        report_speed(arguments.data)


if __name__ == "__main__":
    main()
