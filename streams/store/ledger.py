"""The record that holds each slot."""

from collections.abc import Iterable, Iterator

from schemas.records import Decided, Failed, Record, Slot, Taught, record_adapter
from streams.store.database import LIST, Table, listed


class Ledger(Table):
    def get(self, slot: Slot, subject: str) -> Record | None:
        return next(iter(self._records("slot = ? AND subject = ?", slot, subject)), None)

    def in_slot(self, slot: Slot) -> list[Record]:
        return self._records("slot = ?", slot)

    def older_than(self, revision: str) -> list[Record]:
        return self._records("revision < ?", revision)

    def put(self, record: Record) -> None:
        self._run(
            "REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?)",
            record.slot,
            record.subject,
            record.revision,
            record.kind,
            record.model_dump_json(exclude={"features"}),
        )
        if isinstance(record, Decided):
            self._run(
                f"REPLACE INTO decided_items SELECT ?, value, ? FROM {LIST}",
                record.subject,
                listed(record.decision.subjects),
            )

    def remove(self, record: Record) -> None:
        self._run(
            "DELETE FROM ledger WHERE collection = ? AND slot = ? AND subject = ?",
            record.slot,
            record.subject,
        )
        if isinstance(record, Decided):
            self._run(
                "DELETE FROM decided_items "
                f"WHERE collection = ? AND decision = ? AND item IN {LIST}",
                record.subject,
                listed(record.decision.subjects),
            )

    def cleared_before(self) -> str:
        revision = self._value(
            "SELECT revision FROM ledger WHERE collection = ? AND slot = 'collection'"
        )
        return revision or ""

    def holds_more_than_a_mark(self) -> bool:
        sql = "SELECT 1 FROM ledger WHERE collection = ? AND slot <> 'collection' LIMIT 1"
        return bool(self._value(sql))

    def decisions_on(self, items: Iterable[str]) -> list[Decided]:
        """Oldest first."""
        records = self._records(
            "slot = 'decision' AND subject IN "
            f"(SELECT decision FROM decided_items WHERE collection = ?1 AND item IN {LIST})",
            listed(items),
        )
        decided = [record for record in records if isinstance(record, Decided)]
        return sorted(decided, key=lambda record: (record.revision, record.subject))

    def decisions(self, after: str = "", limit: int = -1) -> list[Decided]:
        records = self._records(
            "slot = 'decision' AND kind = 'decided' AND subject > ? ORDER BY subject LIMIT ?",
            after,
            limit,
        )
        return [record for record in records if isinstance(record, Decided)]

    def taught(self, decisions: Iterable[str]) -> list[Taught]:
        """Oldest first."""
        records = self._records(f"slot = 'decision' AND subject IN {LIST}", listed(decisions))
        taught = [record for record in records if isinstance(record, Taught)]
        return sorted(taught, key=lambda record: (record.revision, record.subject))

    def failures(self, after: str = "", limit: int = -1) -> list[Failed]:
        records = self._records(
            "kind = 'failed' AND subject > ? ORDER BY subject LIMIT ?", after, limit
        )
        return [record for record in records if isinstance(record, Failed)]

    def companions(self) -> Iterator[tuple[str, str, str]]:
        """The item, name and URI of each."""
        return self._run(
            "SELECT subject, json_extract(value, '$.name'), json_extract(value, '$.uri') "
            "FROM ledger, json_each(record, '$.companions') "
            # Looking for the text is far cheaper than parsing every record.
            """WHERE collection = ? AND slot = 'content' AND instr(record, '"companions":[{')"""
        )

    def receipts(self, batch: str) -> tuple[int, int]:
        """How many of a batch's items were analysed, and how many failed."""
        total, failed = self._run(
            "SELECT count(*), total(kind = 'failed-in-batch') FROM ledger "
            "WHERE collection = ? AND slot = 'receipt' AND subject > ? AND subject < ?",
            f"{batch} ",
            f"{batch}!",
        ).fetchone()
        return total - int(failed), int(failed)

    def _records(self, condition: str, *parameters: object) -> list[Record]:
        sql = f"SELECT record FROM ledger WHERE collection = ? AND {condition}"
        return [record_adapter().validate_json(text) for text in self._column(sql, *parameters)]
