"""Every command, as a user would run it. Each finds the store as those before it left it."""

import shlex
import signal

from benchmarks.harness import children_cpu, cpu_of
from streams.cli import catalogue
from streams.store.events import event_for
from streams.store.store import Store
from tests.support.kafka import produce
from tests.support.serving import Server

# `{in}` holds the inputs, and `{out}` is empty. After `#` comes a remark for the table.
LOCAL = """
--help
condense {in}/files --collection c # unchanged; the report is made anew
condense {in}/files --collection c # unchanged
show c
show c --json
collections
search c a dog on the beach
search c concept:dog
search c --like 00005.jpg
search c --like {in}/new/0.jpg --by object
search c --topics {in}/topics.tsv
export c {out}/bag
verify {out}/bag
highlights c film.mp4 --output {out}/film.mp4
people c
clocks c
pin c 00012.jpg
exclude c 00013.jpg
merge c scene 00014.jpg 00015.jpg
split c moment 00016.jpg 00017.jpg
name c 00020.jpg Ann
set-clock c Canon +1h
decisions c
annotate c 00018.jpg --tag harbour
annotations c --sample 10
concepts define c gondola
concepts label c gondola --yes 00002.jpg --no 00030.jpg
concepts examples c gondola {in}/new/0.jpg
concepts suggest c gondola
concepts list c
concepts export c {out}/concepts.json
concepts import c {in}/concepts.csv
concepts forget c gondola
fetch-examples photo --to {out}/fetched
evaluate {in}/qrels.txt {in}/run.txt
text summarize {in}/text.txt
text simplify {in}/text.txt
text entities {in}/text.txt
text confirm Paris geonames:2988507
text reject Paris geonames:4717560
text links
text withdraw Paris
reanalyse c
delete c 00019.jpg
faces c off
delete c --yes
condense {in}/new # new photos
condense {in}/copies # copies of one photo
show copies --json
export copies {out}/copies
demo
doctor
"""
WITH_WORKER = """
publish {in}/unread --collection c --wait # files that fail
status
"""
WITHOUT_WORKER = """
dead-letters c
publish {in}/files --collection c
subscribe --once
"""
# These run until they are stopped, so their start is timed.
SERVICES = "serve", "worker"


def untimed():
    lines = [*f"{LOCAL}{WITH_WORKER}{WITHOUT_WORKER}".splitlines(), *SERVICES]
    groups = {name: getattr(catalogue.load(name), "commands", [""]) for name in catalogue.entries()}
    names = [f"{name} {inner}".split() for name, inners in groups.items() for inner in inners]
    return [" ".join(n) for n in names if all(line.split()[: len(n)] != n for line in lines)]


def run(lines, keepwell, folder, clock):
    places = {"in": shlex.quote(str(folder)), "out": shlex.quote(str(keepwell.home.parent))}
    for line in lines.strip().splitlines():
        label = line.replace("{in}/", "").replace("{out}/", "")
        if clock.wants(label):
            with clock.timing(label, children_cpu):
                keepwell(*shlex.split(line.format_map(places), comments=True))


def run_on_kafka(keepwell, folder, clock):
    with clock.timing("worker # until it listens", lambda: 0) as spent:
        worker = Server(keepwell, "worker")
        spent.append(cpu_of(worker))
    run(WITH_WORKER, keepwell, folder, clock)
    worker.process.send_signal(signal.SIGTERM)
    worker.process.wait()
    with Store(folder / "home/collections.db") as store:
        events = (event_for(store, one) for one in store.outbox.changes_after(0, limit=-1))
        texts = [event.model_dump_json().encode() for event in events if event]
    produce(keepwell, texts, "condensations", key=b"c/")
    run(WITHOUT_WORKER, keepwell, folder, clock)
