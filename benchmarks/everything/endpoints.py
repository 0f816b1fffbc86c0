"""Every endpoint of a warm server. Each finds the store as those before it left it."""

import re
from functools import partial
from itertools import count

from benchmarks.everything.inputs import NAME
from benchmarks.harness import cpu_of
from tests.support.commands import wait_until
from tests.support.kafka import event

COLLECTION = "/api/v1/collections/{collection}"
BY = {"author": "benchmark"}
LINK = {"mention": "Paris", "entity": "geonames:2988507"}


def requests(folder, ids, turn):
    """By method and path, in order: what fills the path, and httpx's arguments.

    A GET needs an entry only if it needs more than the ids of things. Each `turn` changes other
    items, and sends another text, so that no answer is remembered.
    """
    photo = (folder / "new/0.jpg").read_bytes() + b"%d" % turn
    text = {"text": (folder / "text.txt").read_text().replace(" the ", " the " + "old " * turn)}
    film, own, other = {"item": ids["film.mp4"]}, ids[f"0/0003{turn}.jpg"], f"0/0004{turn}.jpg"
    pin, query = {"action": "pin", "items": [own], **BY}, {"query": f"{turn + 2} dogs on a beach"}
    concept, decision = {"concept": f"gondola {turn}"}, {"decision_id": f"pin{turn}"}
    deletion = event("item.deleted", collection=NAME, item=ids[f"0/0006{turn + 1}.jpg"])
    uri = (folder / f"new/{turn}.jpg").as_uri()
    return {
        "GET /matches": {"params": {"reference": "00005.jpg"}},
        "GET /texts/{item}": {"item": ids["0/00010.txt"]},
        "GET /words/{item}": film,
        "GET /originals/{item}": film,
        "GET /tickets/{item}": film,
        "GET /highlights": {"params": film, "once": True},
        "GET /completions": {"params": {"query": "par"}},
        "GET /search": {"params": query},
        "GET /api/v1/search": {"params": query},
        "POST /search": {"json": {"like": [{"item": own}]}},
        "POST /bag": {"json": {}, "once": True},
        "POST /api/v1/web-examples": {"json": {"queries": ["photo"]}},
        "POST /api/v1/text/summarize": {"json": text},
        "POST /api/v1/text/simplify": {"json": text},
        "POST /api/v1/text/entities": {"json": text, "once": True},
        "POST /text/entities": {
            "json": {"text": text["text"].replace(" a ", " one ")},
            "once": True,
        },
        "POST /api/v1/text/links": {"json": {**LINK, "verdict": "confirmed"}, "once": True},
        "DELETE /api/v1/text/links": {"params": LINK, "once": True},
        "POST /decisions": {"json": pin | {"action": "exclude"}},
        "PUT /decisions/{decision_id}": {**decision, "json": pin},
        "DELETE /decisions/{decision_id}": decision,
        "POST /annotations": {"json": {"items": [own], "tags": ["harbour"], **BY}},
        "GET /annotations": {},
        "PUT /concepts/{concept}": {**concept, "json": BY},
        "POST /labels": {"json": {**concept, "item": own, "present": True, **BY}},
        "POST /clicks": {"json": {**query, "item": own, **BY}},
        "POST /concept-examples": {"params": concept | BY, "content": photo},
        "GET /concepts": {},
        "GET /concepts/{concept}": concept,
        "GET /labels": {"params": {"item": own}},
        "GET /lessons": {"params": concept},
        "GET /doubts": {"params": concept},
        "POST /vocabulary": {
            "params": BY,
            "content": (folder / "concepts.csv").read_bytes(),
            "headers": {"content-type": "text/csv"},
            "once": True,
        },
        "GET /vocabulary": {},
        "DELETE /concepts/{concept}": concept,
        "POST /events": {"json": [deletion]},
        "DELETE /items/{item}": {"item": ids[other]},
        "POST /reanalysis": {},
        "POST /uploads": {"params": {"name": f"{turn}.jpg"}, "content": photo},
        "POST /items": {"json": {"uri": uri}},
        "DELETE ": {"once": True},
    }


def operations(server):
    paths = server.read(f"{server.url}/openapi.json")["paths"]
    return [f"{m.upper()} {path.removeprefix(COLLECTION)}" for path in paths for m in paths[path]]


def run(server, folder, clock, turns=3):
    """The first turn warms the server up, and the others are timed."""
    server.timeout = None
    whole = server.read(f"{NAME}/condensation")
    ids = {item["name"]: item["id"] for item in whole["items"]}
    planned = [requests(folder, ids, turn) for turn in range(turns)]
    plain = [name for name in operations(server) if name not in planned[0]]
    if untimed := [name for name in plain if not name.startswith("GET ")]:
        raise SystemExit(f"These endpoints are not timed: {', '.join(untimed)}")

    def send(name, given):
        method, path = name.split(" ")
        fields = {"item": ids["0/00005.jpg"], "face": whole["people"][0]["faces"][0]["id"]}
        if "{group}" in path:
            fields["group"] = whole[path.split("/")[1]][0]["id"]
        fields |= {key: given.pop(key) for key in re.findall(r"{(\w+)}", path) if key in given}
        path = path.format_map(fields)
        is_apart = path.startswith("/api/") or path in ("/healthz", "/readyz", "/metrics")
        if name == "GET /events":
            server.events(NAME, until=whole["version"])
            return
        answer = server.request(method, f"{server.url if is_apart else NAME}{path}", **given)
        assert answer.is_success, f"{name}: {answer.text}"

    cpu = partial(cpu_of, server)
    for name in filter(clock.wants, [*plain, *planned[0]]):
        # The server remembers some answers by their address.
        first, *timed = (dict(t.get(name, {"params": {"turn": n}})) for n, t in enumerate(planned))
        if first.pop("once", name in ("GET /events", "GET /condensation")):
            timed = [first]
        else:
            send(name, first)
        if name == "DELETE ":
            _upload(server, folder, clock)
        with clock.timing(name, cpu, len(timed)):
            for given in timed:
                send(name, given)


def _upload(server, folder, clock):
    files, numbers = sorted((folder / "new").iterdir()), count()

    def analysed(collection):
        return server.get(collection).json().get("totals", {}).get("items")

    with clock.timing("POST /uploads # new photos, until analysed", partial(cpu_of, server)):
        for file in files:
            name = {"name": f"{next(numbers)}.jpg"}
            server.post("new/uploads", params=name, content=file.read_bytes()).raise_for_status()
        wait_until(lambda: analysed("new") == len(files), "the analysis")
