"""The words that each item is found by, in SQLite's full-text index.

A term begins with its collection and language, so that a lookup reads nothing of any other.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import orjson
from numpy.typing import NDArray

from processors.search.fields import FIELDS
from processors.search.words import stemming_language, stems, words
from streams.store.database import LIST, Table, listed, transaction

# Stands between two texts of a field, so that no phrase spans them.
_GAP = " _ "
# For completing a word: how many stems are looked up, and how many texts of each.
_STEMS, _TEXTS = 12, 8
_LONGEST_ENDING, _SHORTEST_STEM = 5, 3

Fields = Mapping[str, Sequence[tuple[str | None, str]]]
"""Pairs of a language and a text, by field. With no pair, a field is cleared."""


Text = tuple[int, str, str, int]
"""Its number, item, field and length."""


class Texts(Table):
    def put(self, fields: Mapping[str, Fields]) -> None:
        """Replaces these FIELDS of these items. Removing an item removes all of its fields."""
        held: dict[tuple[str, str], set[bytes]] = {}
        sql = f"SELECT item, field, terms FROM texts WHERE collection = ? AND item IN {LIST}"
        for item, field, terms in self._run(sql, listed(fields)).fetchall():
            held.setdefault((item, field), set()).add(terms)
        added = {}
        for item, own in fields.items():
            for field, texts in own.items():
                assert field in FIELDS
                rows, old = self._rows(texts), held.get((item, field), set())
                if old == rows.keys():
                    continue
                if old:
                    self._drop("collection = ? AND item = ? AND field = ?", item, field)
                for packed, (language, length, terms) in rows.items():
                    sql = "INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?)"
                    number = self._run(sql, item, field, language, length, packed).lastrowid
                    added[str(number)] = terms
        # All in one statement, since the index writes a segment for each.
        sql = (
            "INSERT INTO words (rowid, terms) SELECT CAST(key AS INTEGER), value FROM json_each(?)"
        )
        self._db.execute(sql, (orjson.dumps(added).decode(),))

    def _rows(self, texts: Iterable[tuple[str | None, str]]) -> dict[bytes, tuple[str, int, str]]:
        """The language, length and terms of each row, by the terms as they are stored."""
        by_language: dict[str, list[list[str]]] = {}
        for tag, text in texts:
            if found := words(text):
                language = stemming_language(tag)
                by_language.setdefault(language, []).append(stems(found, language))
        rows = (
            (language, sum(map(len, parts)), self._terms(language, parts))
            for language, parts in by_language.items()
        )
        return {zlib.compress(row[2].encode()): row for row in rows}

    def remove(self, item: str) -> None:
        self._drop("collection = ? AND item = ?", item)

    def after(self, number: int) -> Iterator[list[Text]]:
        """In pages."""
        sql = "SELECT number, item, field, length FROM texts WHERE collection = ? AND number > ?"
        return self._pages(f"{sql} ORDER BY number", number)

    def languages(self) -> list[str]:
        return self._column("SELECT DISTINCT language FROM text_totals WHERE collection = ?")

    def mean_lengths(self) -> Mapping[str, float]:
        """In words, by field."""
        sql = "SELECT field, 1.0 * sum(length) / sum(texts) FROM text_totals WHERE collection = ?"
        return dict(self._run(f"{sql} GROUP BY field"))

    def occurrences(self, language: str, phrase: Sequence[str]) -> NDArray[np.int64]:
        """A text's number for each time that it has this stem, or once if it has this phrase."""
        terms = self._terms(language, [phrase])
        if len(phrase) == 1:
            sql = "SELECT group_concat(doc) FROM word_places WHERE term = ?"
        else:
            sql = """SELECT group_concat(rowid) FROM words WHERE words MATCH '"' || ? || '"'"""
        [(numbers,)] = self._db.execute(sql, (terms,))
        return np.fromstring(numbers or "", np.int64, sep=",")

    def items_with_start(self, start: str) -> list[str]:
        """A few items for each of the first stems that a word with this start may have."""
        following = "SELECT term FROM word_places WHERE term >= ? AND term <= ? LIMIT 1"
        lengths = range(max(_SHORTEST_STEM, len(start) - _LONGEST_ENDING), len(start))
        terms = []
        for language in self.languages():
            terms += [self._terms(language, [[start[:length]]]) for length in lengths]
            lowest = first = self._terms(language, [[start]])
            for _ in range(_STEMS):
                if not (row := self._db.execute(following, (lowest, f"{first}\uffff")).fetchone()):
                    break
                terms.append(row[0])
                lowest = f"{row[0]} "
        sql = "SELECT rowid FROM words WHERE words MATCH ? LIMIT ?"
        numbers = [n for term in terms for (n,) in self._db.execute(sql, (f'"{term}"', _TEXTS))]
        sql = f"SELECT item FROM texts NOT INDEXED WHERE collection = ? AND number IN {LIST}"
        return self._column(sql, listed(numbers))

    def _terms(self, language: str, parts: Iterable[Sequence[str]]) -> str:
        prefix = f"{self._collection}{language}_"
        return _GAP.join(" ".join(prefix + stem for stem in part) for part in parts)

    def _drop(self, where: str, *parameters: object) -> None:
        sql = f"DELETE FROM texts WHERE {where} RETURNING number, terms"
        for number, terms in self._run(sql, *parameters).fetchall():
            sql = "INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)"
            self._db.execute(sql, (number, zlib.decompress(terms).decode()))
            self._db.execute("REPLACE INTO state VALUES ('stale_words', 1)")


def purge_words(db: sqlite3.Connection) -> None:
    """Deleted words stay in the index's segments until those are merged."""
    if db.execute("SELECT 1 FROM state WHERE name = 'stale_words'").fetchone():
        with transaction(db, write=True):
            db.execute("INSERT INTO words (words) VALUES ('optimize')")
            db.execute("DELETE FROM state WHERE name = 'stale_words'")
