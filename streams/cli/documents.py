"""What the `keepwell text` commands share: reading the files, and printing a text for each."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from schemas.documents import Document
from schemas.errors import ItemError
from schemas.settings.text import TextSettings
from streams.cli.console import notice, plain, result

Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="Plain text, Markdown, HTML, PDF, DOCX or e-mail. `-` is standard input.",
        show_default=False,
    ),
]
AsJsonLines = Annotated[bool, typer.Option("--json", help="Print one JSON object for each file.")]


class Documents:
    """Yields each readable file's name and document. Call `finish` after the last result."""

    def __init__(self, files: list[str], settings: TextSettings, strict: bool = False) -> None:
        self._files = files
        self._settings = settings
        self._strict = strict
        self._skipped = 0
        self._shown = 0

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        from processors.text.reading import read_document
        from streams.sources.found import readable

        for file in self._files:
            name = readable(file)
            try:
                document = read_document(self._read(file), name, self._settings)
            except (ItemError, OSError) as error:
                self._skipped += 1
                reason = f"{error.strerror}." if isinstance(error, OSError) else error
                notice(f"Skipped {name}: {reason}")
            else:
                yield name, document

    def show(self, name: str | None, text: str) -> None:
        """Under its file's name, if there are several."""
        if self._shown:
            result()
        self._shown += 1
        if name and len(self._files) > 1:
            result(f"==> {name} <==")
        for line in text.removesuffix("\n").split("\n"):
            print("\t".join(map(plain, line.split("\t"))))

    def finish(self) -> None:
        """Exits with 1 if no file could be read, or with `strict` if any could not."""
        if self._skipped == len(self._files) or (self._strict and self._skipped):
            raise typer.Exit(1)

    def _read(self, file: str) -> bytes:
        enough_to_refuse = self._settings.max_document_bytes + 1
        if file == "-":
            return sys.stdin.buffer.read(enough_to_refuse)
        with Path(file).open("rb") as stream:
            return stream.read(enough_to_refuse)
