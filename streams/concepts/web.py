"""Openly licensed pictures from Wikimedia Commons or Openverse. Only the queries are sent."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from time import sleep
from typing import Any, NamedTuple, Self

import httpx
import orjson
from pydantic import ValidationError

from schemas.errors import KeepwellError
from schemas.lessons import Credit
from schemas.settings.concepts import ConceptSettings
from schemas.web_examples import MOST_PER_QUERY, Provider
from streams.knowledge.wikidata_api import (
    BUSY_STATUSES,
    LONGEST_WAIT_S,
    RETRIES,
    TIMEOUT_S,
    retry_after,
)

MAX_ANSWER_BYTES = 10_000_000
THUMBNAIL_WIDTH = 330
_NAMES = {"commons": "Wikimedia Commons", "openverse": "Openverse"}
_MARKUP = re.compile(r"<[^<>]*>")


class WebError(KeepwellError):
    pass


class WebPicture(NamedTuple):
    url: str
    """Of a small version."""
    credit: Credit


class WebPictures:
    """One request at a time, as both services ask."""

    def __init__(self, provider: Provider, settings: ConceptSettings) -> None:
        self.name = _NAMES[provider]
        self._provider = provider
        self._api = settings.commons_url if provider == "commons" else settings.openverse_url
        agent = f"Keepwell/{version('keepwell')} (example pictures) httpx/{httpx.__version__}"
        self._client = httpx.Client(headers={"User-Agent": agent}, timeout=TIMEOUT_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def search(self, query: str, limit: int = MOST_PER_QUERY) -> list[WebPicture]:
        """The best first. Those that state no licence are left out. Raises WebError."""
        search = self._commons if self._provider == "commons" else self._openverse
        pictures = []
        try:
            for url, fields in search(query, min(limit, MOST_PER_QUERY)):
                with suppress(ValidationError):
                    if url and fields["licence"]:
                        pictures.append(WebPicture(url, Credit(provider=self.name, **fields)))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise WebError(f"{self._api} does not answer as {self.name} does.") from None
        return pictures[:limit]

    def fetch(self, picture: WebPicture) -> bytes | None:
        """None if it has gone, is too large, or is not on the provider's own servers."""
        with suppress(httpx.InvalidURL):
            url, api = httpx.URL(picture.url), httpx.URL(self._api)
            on_wikimedia = all(each.host.endswith(".wikimedia.org") for each in (url, api))
            if (url.scheme, url.port) == (api.scheme, api.port) and (
                url.host == api.host or on_wikimedia
            ):
                status, body = self._get(picture.url)
                return body if status == httpx.codes.OK else None
        return None

    def _commons(self, query: str, limit: int) -> Iterator[tuple[str, dict[str, Any]]]:
        # Colons, quotes, slashes and leading signs are operators there.
        words = re.sub(r'[:"\\/*?~!]|(?<!\w)-', " ", query).lower()
        answer = self._json(
            action="query",
            format="json",
            formatversion=2,
            generator="search",
            gsrsearch=f"{words} filetype:bitmap",
            gsrnamespace=6,
            gsrlimit=limit,
            prop="imageinfo",
            iiprop="url|extmetadata",
            iiextmetadatafilter="LicenseShortName|LicenseUrl|Artist",
            iiurlwidth=THUMBNAIL_WIDTH,
        )
        if error := answer.get("error"):
            raise WebError(f"{self.name} answered {error['code']}: {error.get('info')}"[:300])
        for page in sorted(answer.get("query", {}).get("pages", []), key=lambda p: p["index"]):
            for info in page.get("imageinfo", [])[:1]:
                facts = {k: str(v["value"]) for k, v in (info.get("extmetadata") or {}).items()}
                credit = {
                    "page": info.get("descriptionurl"),
                    "title": page["title"].removeprefix("File:"),
                    "creator": _plain(facts.get("Artist", "")),
                    "licence": _plain(facts.get("LicenseShortName", "")),
                    "licence_url": facts.get("LicenseUrl") or None,
                }
                yield info.get("thumburl"), credit

    def _openverse(self, query: str, limit: int) -> Iterator[tuple[str, dict[str, Any]]]:
        words = re.sub(r'["|+*~()]|(?<!\w)-', " ", query)
        for result in self._json(q=words, page_size=limit, format="json")["results"]:
            code = (result.get("license") or "").upper()
            licence = f"CC {code}" if code.startswith("BY") else code
            credit = {
                "page": result.get("foreign_landing_url"),
                "title": _plain(result.get("title") or ""),
                "creator": _plain(result.get("creator") or ""),
                "licence": code and f"{licence} {result.get('license_version') or ''}".strip(),
                "licence_url": result.get("license_url") or None,
            }
            yield result.get("thumbnail"), credit

    def _json(self, **parameters: str | int) -> Any:
        status, body = self._get(self._api, parameters)
        if status != httpx.codes.OK:
            raise WebError(f"{self.name} answered with status {status}.")
        return orjson.loads(body or b"")

    def _get(
        self, url: str, parameters: dict[str, str | int] | None = None
    ) -> tuple[int, bytes | None]:
        for attempt in range(RETRIES + 1):
            try:
                with self._client.stream("GET", url, params=parameters) as response:
                    if response.status_code not in BUSY_STATUSES:
                        return response.status_code, _bounded(response)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise WebError(f"{self.name} cannot be reached ({type(error).__name__}).") from None
            if (wait := retry_after(response, 2**attempt)) > LONGEST_WAIT_S:
                raise WebError(f"{self.name} asks not to be called for {wait:.0f} s.")
            if attempt < RETRIES:
                sleep(max(wait, 0))
        raise WebError(f"{self.name} is still busy after {RETRIES + 1} tries.")


def _bounded(response: httpx.Response) -> bytes | None:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_ANSWER_BYTES:
            return None
    return bytes(body)


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", markup)).split())[:500]
