"""Calling Wikidata's Action API as its etiquette asks: one request at a time, and patiently."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from threading import Lock
from time import monotonic, sleep
from typing import Any

import httpx

from schemas.errors import KeepwellError

PAGE = 20
MAX_PAGES = 3
MAX_IDS = 50
RETRIES = 3
LONGEST_WAIT_S = 60
TIMEOUT_S = 30
BUSY_STATUSES = (429, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited")


class WikidataError(KeepwellError):
    pass


class WikidataApi:
    def __init__(self, url: str) -> None:
        self._url = url
        agent = f"Keepwell/{version('keepwell')} (entity linking) httpx/{httpx.__version__}"
        self._client = httpx.Client(headers={"User-Agent": agent}, timeout=TIMEOUT_S)
        self._turn = Lock()
        self._not_before = 0.0

    def search(self, name: str) -> Iterator[list[dict[str, Any]]]:
        """Pages of items with a label or alias that begins with the name, the best first."""
        offset = 0
        for _ in range(MAX_PAGES):
            answer = self._call(
                {"action": "wbsearchentities", "search": name, "language": "en", "type": "item"}
                | {"limit": str(PAGE), "continue": str(offset)}
            )
            yield answer["search"]
            if not (offset := answer.get("search-continue", 0)):
                return

    def items(self, ids: Sequence[str]) -> Iterator[dict[str, Any]]:
        for start in range(0, len(ids), MAX_IDS):
            answer = self._call(
                {"action": "wbgetentities", "ids": "|".join(ids[start : start + MAX_IDS])}
                | {"props": "labels|descriptions|claims|sitelinks", "languages": "en|mul"}
            )
            yield from (item for item in answer["entities"].values() if "missing" not in item)

    def _call(self, parameters: dict[str, str]) -> dict[str, Any]:
        with self._turn:
            for attempt in range(RETRIES + 1):
                if (wait := self._not_before - monotonic()) > LONGEST_WAIT_S:
                    raise WikidataError(f"It asks not to be called for {wait:.0f} s.")
                sleep(max(wait, 0))
                response = self._get(parameters)
                answer = response.json() if response.status_code == httpx.codes.OK else {}
                error = answer.get("error", {})
                if response.status_code in BUSY_STATUSES or error.get("code") in _BUSY_CODES:
                    self._not_before = monotonic() + retry_after(response, 2**attempt)
                elif error:
                    raise WikidataError(f"It answered {error['code']}: {error.get('info')}"[:300])
                elif not response.is_success:
                    raise WikidataError(f"It answered with status {response.status_code}.")
                else:
                    return dict(answer)
        raise WikidataError(f"It is still busy after {RETRIES + 1} tries.")

    def _get(self, parameters: dict[str, str]) -> httpx.Response:
        try:
            # No `maxlag`: the documentation lets calls go without it while a person waits.
            return self._client.get(self._url, params=parameters | {"format": "json"})
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise WikidataError(f"It cannot be reached ({type(error).__name__}).") from None


def retry_after(response: httpx.Response, default: float) -> float:
    stated = response.headers.get("retry-after", "")
    if stated.isdecimal():
        return float(stated)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(stated) - datetime.now(UTC)).total_seconds()
    return default
