"""Finding items by what a person calls them: an id, a name or a path."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from schemas.api import Matches, Named
from schemas.errors import KeepwellError, NotFoundError
from streams.service.access import Access
from streams.sources.found import readable
from streams.store.store import Collection

MAX_MATCHES = 10


def matches(collection: Collection, references: Sequence[str]) -> dict[str, Matches]:
    """One pass over the collection for all of them, and none if they are ids."""
    found = {reference: Matches() for reference in references}
    for member in collection.items.where("id", references):
        found[member.id].exact.append(Named(id=member.id, name=member.name))
    # macOS stores accents apart from their letters, and keyboards type them joined.
    wanted: dict[str, list[Matches]] = {}
    for reference, match in found.items():
        if not match.exact:
            wanted.setdefault(normalize("NFC", reference), []).append(match)
    last_parts = {text.rpartition("/")[2] for text in wanted}
    for item, name, uri in _names(collection) if wanted else ():
        plain = normalize("NFC", name)
        if not (item in wanted or uri in wanted or plain.rpartition("/")[2] in last_parts):
            continue
        parts = plain.split("/")
        endings = {"/".join(parts[start:]) for start in range(1, len(parts))}
        for text in {item, uri, plain} | endings:
            for match in wanted.get(text, ()):
                listed = match.ending if text in endings else match.exact
                if len(listed) < MAX_MATCHES and all(other.id != item for other in listed):
                    listed.append(Named(id=item, name=name))
    return found


def _names(collection: Collection) -> Iterator[tuple[str, str, str]]:
    """An item's own name comes before those of its companions."""
    yield from collection.items.names()
    for failed in collection.ledger.failures():
        yield failed.subject, failed.source.name, failed.source.uri
    yield from collection.ledger.companions()


def resolve(access: Access, collection: str, typed: Sequence[str]) -> list[Named]:
    """The one item that each text means, without repeats."""
    forms = [(readable(text), Path(text).resolve().as_uri()) for text in typed]
    found = access.matches(collection, [form for pair in forms for form in pair])
    items: dict[str, Named] = {}
    for text, uri in forms:
        candidates = found[text].exact + found[uri].exact or found[text].ending
        distinct = {named.id: named for named in candidates}
        if not distinct:
            raise NotFoundError(f"No item in “{collection}” has the id, name or path “{text}”.")
        if len(distinct) > 1:
            choices = " or ".join(sorted(f"{one.name} (id {one.id})" for one in distinct.values()))
            raise KeepwellError(f"“{text}” could be {choices}. Give an id or a full path.")
        items |= distinct
    return list(items.values())
