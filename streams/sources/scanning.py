"""Finding the items under the paths that a user names."""

import hashlib
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from processors.metadata.kinds import Kind, is_named_as_clip, kind_of
from schemas.errors import FailureCode, ItemError, KeepwellError
from streams.sources.archives import MAX_NAME_BYTES, member_problem, modified_ns
from streams.sources.bags import apply_bags
from streams.sources.files import LocalFiles
from streams.sources.found import Found, is_litter, item_id, readable
from streams.sources.gathering import gather
from streams.sources.opened import check_digest
from streams.sources.references import member_uri, split_member
from streams.sources.walking import Walk


@dataclass
class Scan:
    sources: dict[str, Found] = field(default_factory=dict)
    """The main file of each item, by item id."""
    litter: int = 0
    """Hidden files, what systems and exports leave behind, and links to what was already found."""
    covered: set[str] = field(default_factory=set)
    """The URIs that were searched, with all below them."""
    unlisted: set[str] = field(default_factory=set)
    """The URIs of folders and archives that could not be searched."""

    def would_have_found(self, uri: str) -> bool:
        member = split_member(uri)
        above = set(_ancestors(member[0] if member else uri))
        return not self.covered.isdisjoint(above) and self.unlisted.isdisjoint(above)

    def absorbed(self) -> dict[str, str]:
        """The id that each companion would have by itself, and the id of its item."""
        return {
            item_id(companion.uri): item
            for item, file in self.sources.items()
            for companion in file.companions
        }


def scan(paths: Sequence[Path], ignore: Path | None = None) -> Scan:
    for path in paths:
        if not path.exists():
            raise KeepwellError(f"{readable(str(path))} does not exist.")
    roots = sorted({path.resolve() for path in paths})
    walk = Walk(roots, {ignore.resolve()} - set(roots) if ignore else set())
    result = Scan(litter=walk.litter, covered=walk.covered, unlisted=walk.unlisted)
    local = LocalFiles()
    named = {root.as_uri() for root in roots}

    loose: list[Found] = []
    members: list[Found] = []
    for file in _without_tag_files(walk.files, local, result):
        inside = _members(file, local, result, named=file.uri in named)
        if inside is None:
            loose.append(file)
        else:
            members += _without_tag_files(inside, local, result)

    files = loose + members
    items = gather(files, walk.neighbours(), local)
    result.sources = {item_id(item.uri): item for item in items}
    used = {file.uri for item in items for file in (item, *item.companions)}
    result.litter += sum(file.uri not in used for file in files)
    return result


def _without_tag_files(files: list[Found], local: LocalFiles, result: Scan) -> list[Found]:
    kept = apply_bags(files, local)
    result.litter += len(files) - sum(not file.absent for file in kept)
    return kept


def _members(file: Found, local: LocalFiles, result: Scan, *, named: bool) -> list[Found] | None:
    """None for a file that is no archive, or that is to be reported as a whole."""
    if file.refusal or not _is_archive(file, local, named=named):
        return None
    try:
        archive = local.archive(file.uri)
        if file.checksum:
            with local.open(file.uri) as opened:
                digest = hashlib.file_digest(opened.stream, file.checksum[0])  # type: ignore[call-overload]
            check_digest(file.checksum[0], digest.hexdigest(), file.checksum[1])
    except ItemError as error:
        if error.code in (FailureCode.NOT_ALLOWED, FailureCode.UNREACHABLE):
            result.unlisted.add(file.uri)
        file.refusal = error
        return None
    members = [_member(file, name, info) for name, info in archive.members.items()]
    kept = [member for member in members if member]
    # Source code or documents in a folder of photos should not fill the list of skipped files.
    if not kept or not (named or any(map(_is_media, kept))):
        file.refusal = ItemError(FailureCode.UNSUPPORTED, "This ZIP archive holds no photos.")
        return None
    result.litter += len(members) - len(kept)
    return kept


def _is_media(member: Found) -> bool:
    is_seen = kind_of(member.name) in (Kind.PICTURE, Kind.RAW) or is_named_as_clip(member.name)
    return is_seen or "/Takeout/" in member.name


def _is_archive(file: Found, local: LocalFiles, *, named: bool) -> bool:
    """Office documents are ZIP files too, so content counts only for a file that was named."""
    by_name = file.name.lower().endswith(".zip")
    if not by_name and not (named and kind_of(file.name) == Kind.OTHER):
        return False
    try:
        with local.open(file.uri) as opened:
            return opened.stream.read(2) == b"PK"
    except ItemError:
        return by_name


def _member(archive: Found, name: str, info: zipfile.ZipInfo) -> Found | None:
    if is_litter(name):
        return None
    # A URI must fit into an event, and the longest names are refused anyway.
    is_long = len(readable(name).encode()) > MAX_NAME_BYTES
    key = f"{name[:200]}\0{info.header_offset}" if is_long else name
    return Found(
        member_uri(archive.uri, key),
        f"{archive.name}/{readable(key.partition(chr(0))[0])}",
        info.file_size,
        modified_ns(info),
        crc32=info.CRC,
        refusal=member_problem(name, info),
    )


def _ancestors(uri: str) -> Iterator[str]:
    yield "file:///" if uri.startswith("file:///") else uri
    while "/" in uri:
        yield uri
        uri = uri.rpartition("/")[0]
