"""The command, in home and through a server, and the routes."""

import re

import pytest


def test_the_command_shows_what_matched(command, name):
    printed = command("search", name, "ann2", "-kind:document")
    assert "ann2.jpg  2024-07-03" in printed and "name: ann, 2" in printed
    [found] = command.json("search", name, "2024-07-03", "--limit", 2)
    assert (found["total"], len(found["results"])) == (7, 2)
    assert "Nothing matches" in command("search", name, "kind:document")
    assert "--limt is not an option" in command("search", name, "--limt", "\udcff")
    assert "no collection named" in command("search", "nothing", "x", status=1)


def test_all_collections_are_searched(command, name):
    [found] = command.json("search", "--all", "date:2024-07-03", "--limit", 100_000)
    assert sum(hit["collection"] == name for hit in found["results"]) == 7


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_topics_give_a_trec_run(command, name, tmp_path, encoding):
    topics = tmp_path / "topics.tsv"
    topics.write_bytes("id\tquery\r\nq1\tcafé\r\n\r\nq2\tkind:document\r\n".encode(encoding))
    printed = command("search", name, "--topics", topics, "--limit", 8)
    rows = [line.split(" ") for line in printed.splitlines()]
    assert rows[0][:4] == ["q1", "Q0", "café", "1"]
    assert [(r[0], int(r[3])) for r in rows] == [(q, n + 1) for q in ("q1", "q2") for n in range(8)]
    scores = [float(row[4]) for row in rows[8:]]
    assert scores == sorted(set(scores), reverse=True)


def test_a_topic_with_no_query_ranks_nothing(command, name, tmp_path):
    (topics := tmp_path / "topics.tsv").write_text('q1\t\nq2\t""\nq3\tcafé\n')
    printed = command("search", name, "--topics", topics)
    assert set(re.findall(r"^(\S+) Q0 ", printed, re.MULTILINE)) == {"q3"}


@pytest.mark.parametrize(
    ("content", "cause"), [("1\ta\nb c", "Line 2"), ("1\ta\n1\tb", "repeats"), ("", "no topics")]
)
def test_bad_topics_are_named(command, tmp_path, content, cause):
    (topics := tmp_path / "topics.tsv").write_text(content)
    assert cause in command("search", "any", "--topics", topics, status=2)


def test_get_and_post_agree(server, name):
    asked = {"query": "bob1 kind:photo", "limit": 3}
    found = server.read(f"{name}/search", **asked)
    assert found["results"][0]["item"] == "bob1"
    assert server.post(f"{name}/search", json=asked).json() == found
    assert server.get(f"{name}/search?q=bob1").status_code == 422
