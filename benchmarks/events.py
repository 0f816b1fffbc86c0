"""Event detection on `video_actions`: the ranks by text, by an example clip, and by both.

The set has one clip of each action, so each is also cut into thirds, and one finds the others.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from benchmarks.harness import condense, truth_of
from processors.events.channels import opinion
from processors.learning.linear import Samples
from schemas.lessons import ConceptLabel, Definition
from schemas.records import Taught
from schemas.search import SearchRequest
from schemas.settings.combined import Settings
from streams.concepts.clips import clips_of
from streams.condensator.condensator import Condensator
from streams.embedded.home import open_home
from streams.search.engine import search
from streams.search.vectors import vectors_of
from tests.support.clips import write_clip
from tests.support.records import at

PARTS = 3


def cut(source, folder):
    with av.open(str(source)) as container:
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    for part, some in enumerate(np.array_split(frames, PARTS)):
        write_clip(folder / f"{source.stem}-{part}.mp4", some, rate=30)


class Trial:
    def __init__(self, store, settings, result, actions):
        self._settings, self._collection = settings, store.collection(result["collection"])
        self._apply, self._lessons = Condensator(store, settings).apply, 0
        stems = {item["id"]: Path(item["name"]).stem.split("-")[0] for item in result["items"]}
        self.actions = {item: actions[stem] for item, stem in stems.items()}

    def teach(self, lesson):
        self._lessons += 1
        where = {"collection": self._collection.name, "subject": f"t{self._lessons}"}
        self._apply([Taught(**where, revision=at(self._lessons), lesson=lesson)])

    def ranks(self, concept, action, example=None):
        """Of the action's clips, and how many clips are found, rightly and in all."""
        request = SearchRequest(query=f'concept:"{concept}"', exhaustive=True)
        hits = search(self._collection, request, self._settings, print).results
        hits = [hit for hit in hits if hit.item != example]
        right = [self.actions[hit.item] == action for hit in hits]
        found = sum(hit.score >= 0.5 for hit in hits)
        return np.flatnonzero(right) + 1, sum(right[:found]), found

    def ranks_in(self, channel, example):
        vectors = vectors_of(self._collection)
        clips = clips_of(self._collection, vectors)
        ids, traits = np.array(vectors.ids)[clips.rows], clips.traits[channel].vectors
        others = ids != example
        taught = Samples.of([(traits[~others][0], 1, 1)], traits.shape[1])
        order = np.argsort(-opinion(channel, traits[others], taught, traits[others]).scores)
        right = [self.actions[item] == self.actions[example] for item in ids[others][order]]
        return np.flatnonzero(right) + 1, 0, 0


def report(title, results):
    ranks, right, found = zip(*results, strict=True)
    precision = np.mean([np.mean(np.arange(1, len(each) + 1) / each) for each in ranks])
    print(f"{title}: mAP {precision:.3f}; ranks", *(",".join(map(str, each)) for each in ranks))
    if sum(found):
        wanted, wrong = sum(map(len, ranks)), sum(found) - sum(right)
        print(f"  from 0.5 up: {sum(right)} of {wanted}, and {wrong} wrong")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds the sets")
    folder = parser.parse_args().data / "video_actions"
    lines = truth_of(folder)
    actions = {Path(line["file"]).stem: line["label"] for line in lines}
    os.environ |= {"KEEPWELL_SPEECH": "false", "KEEPWELL_FACES": "false"}
    with TemporaryDirectory() as home, TemporaryDirectory() as parts:
        for source in (folder / "files").iterdir():
            cut(source, Path(parts))
        results = condense([folder / "files"], home, "whole"), condense([parts], home, "thirds")
        with open_home(settings := Settings(home=home)) as store:
            whole, thirds = (Trial(store, settings, result, actions) for result in results)
            print("Actions:", ", ".join(names := sorted(actions.values())))
            for title, trial in ("Whole clips", whole), ("Thirds", thirds):
                for name in names:
                    trial.teach(Definition(name=name, author="x"))
                report(f"{title}, by text", [trial.ranks(name, name) for name in names])
            examples = sorted(thirds.actions, key=thirds.actions.get)
            for channel in "appearance", "motion":
                report(
                    f"Thirds, by {channel} alone", [thirds.ranks_in(channel, e) for e in examples]
                )
            for title, worded in ("one example", False), ("text and one example", True):
                found = []
                for number, example in enumerate(examples):
                    action = thirds.actions[example]
                    # Trailing stops make another concept of the same words.
                    name = action + "." * (number % PARTS + 1) if worded else f"e{number}"
                    thirds.teach(ConceptLabel(concept=name, item=example, present=True, author="x"))
                    found.append(thirds.ranks(name, action, example))
                report(f"Thirds, by {title}", found)


if __name__ == "__main__":
    main()
