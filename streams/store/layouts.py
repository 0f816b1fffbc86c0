"""Finding pictures by their layout."""

from processors.matching.layout import bands_of, layout_of, twins
from streams.store.database import Table

# A band that thousands of pictures share tells nothing, and must not cost more for it.
MOST_OF_A_BAND = 64


class Layouts(Table):
    def add(self, picture: int, sketch: bytes) -> None:
        layout = layout_of(sketch)
        for band in bands_of(layout):
            self._run("INSERT INTO layouts VALUES (?, ?, ?, ?)", band, picture, layout)

    def remove(self, picture: int) -> None:
        self._run("DELETE FROM layouts WHERE +collection = ? AND picture = ?", picture)

    def earlier_twins(self, picture: int) -> list[int]:
        layout = self._value(
            "SELECT layout FROM layouts WHERE +collection = ? AND picture = ?", picture
        )
        if layout is None:
            return []
        sql = (
            "SELECT picture, layout FROM layouts WHERE collection = ? AND band = ? AND picture < ? "
            "ORDER BY picture DESC LIMIT ?"
        )
        bands = (self._run(sql, band, picture, MOST_OF_A_BAND) for band in bands_of(layout))
        return twins(layout, (row for rows in bands for row in rows))
