"""A labelled data set as a collection, taught and searched through the commands."""

from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.harness import condense, truth_of
from schemas.lessons import ConceptLabel
from schemas.settings.combined import Settings
from streams.concepts.models import Trainer
from streams.embedded.home import open_home
from streams.search.vectors import vectors_of
from streams.service import changes
from streams.service.access import connect
from tests.support.serving import InProcess

LEAST_PHOTOS = 5


class Trial:
    """One data set, with a concept for each of its classes."""

    def __init__(self, data, name, home, *, meaningless=False):
        self.collection, self.home, self.command = name, home, InProcess(home)
        items = condense([data / name / "files"], home, name)["items"]
        ids = {Path(item["name"]).name: item["id"] for item in items}
        classes = defaultdict(set)
        for row in truth_of(data / name):
            for label in row.get("labels") or [row.get("label") or row.get("topic")]:
                classes[label].add(ids[Path(row["file"]).name])
        self.items = sorted(ids.values())
        self.truth = {
            f"concept {number}" if meaningless else label: classes[label]
            for number, label in enumerate(sorted(filter(None, classes)))
            if len(classes[label]) >= LEAST_PHOTOS
        }
        known = {own["name"] for own in self.command.json("concepts", "list", name)}
        for concept in self.truth.keys() - known:
            self.command("concepts", "define", name, concept)
        self.zero_shot = self.scores()

    def scores(self, concepts=None, **settings):
        concepts, topics = list(concepts or self.truth), self.home / "topics.tsv"
        topics.write_text("".join(f'{n}\tconcept:"{c}"\n' for n, c in enumerate(concepts)))
        run = InProcess(self.home, **settings)("search", self.collection, "--topics", topics)
        found = {concept: {} for concept in concepts}
        for topic, _, item, _, score, _ in map(str.split, run.splitlines()):
            found[concepts[int(topic)]][item] = float(score)
        return found

    def mean_precision(self, scores, seen=None):
        each = []
        for concept, found in scores.items():
            rest = [item for item in self.items if item not in (seen or {}).get(concept, ())]
            if any(right := [item in self.truth[concept] for item in rest]):
                each.append(average_precision_score(right, [found[item] for item in rest]))
        return np.mean(each)

    def calibration(self, seen=None):
        """A run lowers the scores of what a filter rules out, so these are read directly."""
        settings, pairs = Settings(home=self.home), []
        with open_home(settings) as store, store.reading():
            vectors = vectors_of(collection := store.collection(self.collection))
            trainer = Trainer(collection, vectors, settings, print, print)
            for concept, right in self.truth.items():
                rest = vectors.live & ~vectors.mask((seen or {}).get(concept, ()))
                pairs.append([trainer.trained(concept).scores()[rest], vectors.mask(right)[rest]])
        said, right = np.hstack(pairs)
        error = np.abs(np.bincount((said * 10).astype(int), said - right)).sum() / len(said)
        precision, recall = right[said >= 0.5].mean(), np.mean(said[right > 0] >= 0.5)
        return f"calibration error {error:.3f}, precision {precision:.2f}, recall {recall:.2f}"

    def draw(self, rng, positives, negatives=0, least=0):
        drawn = {}
        for concept, right in self.truth.items():
            if len(right) >= max(least, positives + 2):
                wrong = [item for item in self.items if item not in right]
                drawn[concept] = [
                    *map(str, rng.choice(sorted(right), positives, replace=False)),
                    *map(str, rng.choice(wrong, negatives, replace=False)),
                ]
        return drawn

    def labels(self, drawn):
        return [
            ConceptLabel(concept=c, item=item, present=item in self.truth[c], author="benchmark")
            for c, items in drawn.items()
            for item in items
        ]

    @contextmanager
    def taught(self, lessons):
        """As events, which is quicker than a command for each."""
        events = [changes.teach(self.collection, lesson) for lesson in lessons]
        self._send(events)
        try:
            yield
        finally:
            self._send([changes.withdraw(self.collection, e.data.decision) for e in events])

    def _send(self, events):
        with connect(Settings(home=self.home), writing=True) as access:
            access.send(self.collection, events)

    def gain(self, lessons, seen, **settings):
        """The mAP before and after."""
        with self.taught(lessons):
            after = self.scores(seen, **settings)
        before = {concept: self.zero_shot[concept] for concept in after}
        return self.mean_precision(before, seen), self.mean_precision(after, seen)
