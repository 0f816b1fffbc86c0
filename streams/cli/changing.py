"""What the commands on a collection share."""

import getpass
import shlex
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from schemas.errors import NotFoundError, UsageError
from schemas.settings.combined import Settings
from schemas.settings.http import ClientSettings
from schemas.settings.service import HomeSettings
from streams.cli.console import notice, result
from streams.cli.options import with_settings

if TYPE_CHECKING:
    from schemas.api import Receipt
    from streams.service.access import Access

M = TypeVar("M", bound=BaseModel)

on_collection = with_settings(HomeSettings, ClientSettings)

Author = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who decides. Default: your user name.")
]


def reach(settings: Settings, *, writing: bool = False) -> AbstractContextManager["Access"]:
    from streams.service.access import connect

    return connect(settings, writing=writing)


def item_names(access: "Access", collection: str, ids: Iterable[str]) -> dict[str, str]:
    """Of those that the collection still has."""
    found = access.matches(collection, sorted(set(ids)))
    return {one.id: one.name for match in found.values() for one in match.exact}


def by_author(shape: type[M], author: str | None, **fields: Any) -> M:
    """A decision or a lesson from what was typed."""
    try:
        return shape.model_validate({"author": author or _user(), **fields})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise UsageError(": ".join([*map(str, problem["loc"]), cause]) + ".") from None


def decide(access: "Access", collection: str, done: str, author: str | None, **fields: Any) -> None:
    """Says what was done, and how to undo it."""
    from schemas.decisions import Decision

    receipt = access.decide(collection, by_author(Decision, author, **fields))
    confirm(receipt, done)
    notice(f"To undo it: keepwell decisions {shlex.quote(collection)} --withdraw {receipt.id}")


def withdraw(access: "Access", collection: str, decisions: Iterable[str], done: str) -> None:
    from streams.service import changes

    confirm(access.send(collection, [changes.withdraw(collection, one) for one in decisions]), done)


def withdraw_named(
    access: "Access", collection: str, named: Sequence[str], standing: Iterable[str], noun: str
) -> None:
    """Withdraws none unless all of the ids stand."""
    from streams.report.wording import count

    ids = dict.fromkeys(named)
    if unknown := ids.keys() - set(standing):
        raise NotFoundError(f"There is no {noun} “{min(unknown)}” in “{collection}”.")
    withdraw(access, collection, ids, f"Withdrew {count(len(ids), noun)}.")


def confirm(receipt: "Receipt", done: str) -> None:
    result(done)
    if receipt.version is None:
        notice("The change is safely queued, and will show once the workers have applied it.")


def _user() -> str:
    # In a container, the user may have no name.
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"
