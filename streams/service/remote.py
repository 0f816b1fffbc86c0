"""The collections on a server, as commands use them."""

import time
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import IO, Any, TypeVar
from urllib.parse import quote, unquote, urlsplit

import httpx
from pydantic import TypeAdapter, ValidationError

from schemas import api
from schemas.annotations import Sample
from schemas.concepts import Concept, Doubt, FrequentQuery, Vocabulary
from schemas.decisions import Decision
from schemas.errors import KeepwellError, NotFoundError, UsageError
from schemas.events import InputEvent
from schemas.highlights import LEFT_OUT_HEADER, HighlightRequest
from schemas.keep import Keep
from schemas.lessons import StandingLesson
from schemas.results import Condensation, FaceOfPerson, Item, Overview, StandingDecision
from schemas.search import SearchRequest, SearchResults, TextSearch
from schemas.settings.http import ClientSettings
from streams.service.access import G, Reanalysis
from streams.service.addresses import is_loopback
from streams.service.changes import decision_id

T = TypeVar("T")

# Longer than Kafka takes to notice a dead worker and hand its collections on.
PATIENCE_S = 90
TIMEOUT = httpx.Timeout(600, connect=10)
# Keeps a query well under the 64 KiB that a request's head may have.
REFERENCES_TOGETHER = 40
EVENTS_TOGETHER = 500
REFUSALS: dict[int, type[KeepwellError]] = {404: NotFoundError, 422: UsageError}


def client_for(settings: ClientSettings) -> httpx.Client:
    """It follows no redirect, so the token goes to the named server only."""
    assert settings.server
    token = settings.token.get_secret_value() if settings.token else None
    return httpx.Client(
        headers={"Authorization": f"Bearer {token}"} if token else {},
        timeout=TIMEOUT,
        trust_env=not is_loopback(urlsplit(settings.server).hostname),
    )


class RemoteAccess:
    def __init__(self, client: httpx.Client, server: str) -> None:
        self._client = client
        self._server = server

    def collections(self) -> list[api.CollectionEntry]:
        return list(self._pages(api.Listing[api.CollectionEntry], []))

    def overview(self, name: str) -> Overview:
        return self._call(Overview, "GET", [name], params={"keep": 0})

    def condensation(self, name: str, keep: Keep, *, brief: bool = False) -> Condensation:
        asked = _query(keep) | {"brief": str(brief)}
        return self._call(Condensation, "GET", [name, "condensation"], params=asked)

    def item(self, name: str, item: str) -> Item:
        return self._call(Item, "GET", [name, "items", item])

    def groups(self, name: str, shape: type[G]) -> list[G]:
        listing: Any = api.Listing[shape]  # type: ignore[valid-type]
        return list(self._pages(listing, [name, api.list_name(shape)]))

    def faces(self, name: str, person: str) -> list[FaceOfPerson]:
        return list(self._pages(api.Listing[FaceOfPerson], [name, "people", person, "members"]))

    def moment_members(self, name: str, moment: str) -> list[Item]:
        return list(self._pages(api.Listing[Item], [name, "moments", moment, "members"]))

    def annotations(self, name: str, item: str | None) -> list[StandingLesson]:
        only = {"item": item} if item else {}
        return list(self._pages(api.Listing[StandingLesson], [name, "annotations"], **only))

    def annotation_sample(self, name: str, count: int) -> Sample:
        return self._call(Sample, "GET", [name, "annotations", "sample"], params={"count": count})

    def decide(self, name: str, decision: Decision) -> api.DecisionReceipt:
        # With its id chosen here, a request that is sent again makes no second decision.
        path, body = [name, "decisions", decision_id()], decision.model_dump(mode="json")
        return self._call(api.DecisionReceipt, "PUT", path, json=body)

    def concepts(self, name: str) -> list[Concept]:
        return list(self._pages(api.Listing[Concept], [name, "concepts"]))

    def lessons(self, name: str, concept: str) -> list[StandingLesson]:
        return list(self._pages(api.Listing[StandingLesson], [name, "lessons"], concept=concept))

    def doubts(self, name: str, concept: str, limit: int) -> list[Doubt]:
        query = {"concept": concept, "limit": limit}
        return self._call(api.Listing[Doubt], "GET", [name, "doubts"], params=query).results

    def frequent_queries(self, name: str) -> list[FrequentQuery]:
        return self._call(api.Listing[FrequentQuery], "GET", [name, "frequent-queries"]).results

    def vocabulary(self, name: str) -> Vocabulary:
        return self._call(Vocabulary, "GET", [name, "vocabulary"])

    def thumbnail(self, name: str, item: str, keyframe: int | None = None) -> bytes:
        query = {} if keyframe is None else {"keyframe": keyframe}
        return self._request("GET", [name, "thumbnails", item], params=query).content

    def highlights(self, name: str, request: HighlightRequest, target: IO[bytes]) -> list[str]:
        query = request.model_dump(exclude_none=True)
        patience = httpx.Timeout(None, connect=TIMEOUT.connect)
        answer = self._request("GET", [name, "highlights"], params=query, timeout=patience)
        target.write(answer.content)
        return list(map(unquote, answer.headers.get_list(LEFT_OUT_HEADER)))

    def decisions(self, name: str) -> list[StandingDecision]:
        return list(self._pages(api.Listing[StandingDecision], [name, "decisions"]))

    def matches(self, name: str, references: Sequence[str]) -> dict[str, api.Matches]:
        found: dict[str, api.Matches] = {}
        for some in _chunks(references, REFERENCES_TOGETHER):
            query = {"reference": some}
            found |= self._call(dict[str, api.Matches], "GET", [name, "matches"], params=query)
        return found

    def search(self, name: str, request: SearchRequest) -> SearchResults:
        body = request.model_dump(mode="json", exclude_defaults=True)
        return self._call(SearchResults, "POST", [name, "search"], json=body)

    def search_all(self, request: TextSearch) -> SearchResults:
        query = request.model_dump(exclude_defaults=True)
        return self._call(SearchResults, "GET", [], under="search", params=query)

    def send(self, name: str, inputs: Sequence[InputEvent]) -> api.Receipt:
        receipts = []
        for some in _chunks(inputs, EVENTS_TOGETHER):
            body = [event.model_dump(mode="json", exclude_none=True) for event in some]
            receipts.append(self._call(api.Receipt, "POST", [name, "events"], json=body))
        return next((receipt for receipt in receipts if receipt.version is None), receipts[-1])

    def reanalyse(self, name: str, progress: Callable[[int, int], None]) -> Reanalysis:
        return Reanalysis(queued=self._call(api.Queued, "POST", [name, "reanalysis"]).count)

    def _pages(self, shape: type[api.Listing[T]], path: list[str], **only: str) -> Iterator[T]:
        query: dict[str, object] = {"limit": api.MAX_PAGE, **only}
        while True:
            page = self._call(shape, "GET", path, params=query)
            yield from page.results
            if not page.next:
                return
            query["cursor"] = page.next

    def _call(self, shape: type[T], method: str, path: list[str], **options: Any) -> T:
        response = self._request(method, path, **options)
        try:
            return TypeAdapter(shape).validate_json(response.content)
        except ValidationError:
            raise self._foreign(response) from None

    def _request(
        self, method: str, path: list[str], under: str = "collections", **options: Any
    ) -> httpx.Response:
        # Escaped dots keep an id such as ".." from being read as a step up.
        parts = [quote(part, safe="").replace(".", "%2E") for part in path]
        url = "/".join([f"{self._server}{api.API}/{under}", *parts])
        deadline = time.monotonic() + PATIENCE_S
        while True:
            try:
                response = self._client.request(method, url, **options)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise KeepwellError(
                    f"Cannot reach {self._server} ({error}). Start `keepwell serve` there, or "
                    "unset KEEPWELL_SERVER to use the collections in home."
                ) from None
            if response.is_success:
                return response
            if response.status_code not in (429, 503) or time.monotonic() > deadline:
                raise self._refusal(response)
            time.sleep(1)

    def _refusal(self, response: httpx.Response) -> KeepwellError:
        try:
            detail = api.Problem.model_validate_json(response.content).detail
        except ValidationError:
            return self._foreign(response)
        if response.status_code == 401:
            return KeepwellError(f"{self._server} needs a valid token. Set KEEPWELL_TOKEN.")
        return REFUSALS.get(response.status_code, KeepwellError)(detail)

    def _foreign(self, response: httpx.Response) -> KeepwellError:
        return KeepwellError(
            f"{self._server} does not answer as this release of Keepwell does "
            f"(status {response.status_code}). Check KEEPWELL_SERVER."
        )


def _query(keep: Keep) -> dict[str, str]:
    if keep.share is not None:
        return {"keep": f"{Decimal(100 * keep.share.numerator) / keep.share.denominator:f}%"}
    return {} if keep.count is None else {"keep": str(keep.count)}


def _chunks(values: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))
