"""The `keepwell` command."""

import atexit
import gc
import os
import sqlite3
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from schemas.errors import KeepwellError, UsageError
from streams.cli.catalogue import Catalogue
from streams.cli.console import notice

app = typer.Typer(
    cls=Catalogue,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"keepwell {version('keepwell')}")
        raise typer.Exit


@app.callback()
def keepwell(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Works out what is worth keeping. It advises and explains, and never changes an original."""


def main() -> None:
    # Searching for cycles, again and again and once more at exit, took a third of a short command.
    gc.set_threshold(50_000, 20)
    atexit.register(gc.freeze)
    # The cores belong to the analysis processes; idle library threads would spin on them.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    # As on standard error, a character that the terminal's encoding lacks is escaped.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (KeepwellError, OSError) as error:
        notice(f"keepwell: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except sqlite3.DatabaseError as error:
        notice(f"keepwell: Cannot use the stored collections: {error}.")
        sys.exit(1)
