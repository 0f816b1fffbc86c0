"""What routes share: the node, the collection in the path, and running at its owner."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.routing import APIRoute

from schemas.api import API
from schemas.names import CollectionName
from streams.http.forwarding import Forwarder
from streams.http.limits import (
    MAX_CONDENSATIONS,
    MAX_HIGHLIGHTS,
    MAX_PLAYERS,
    MAX_SEARCHING,
    MAX_TEXTS,
    MAX_UPLOADING,
    Slots,
)
from streams.service.node import Node

COLLECTION = f"{API}/collections/{{collection}}"


@dataclass
class Shared:
    """One for each app."""

    node: Node

    def __post_init__(self) -> None:
        self.streams = Slots(self.node.settings.max_streams, "event streams (max_streams)")
        self.uploads = Slots(MAX_UPLOADING, "uploads")
        self.condensations = Slots(MAX_CONDENSATIONS, "whole condensations")
        self.players = Slots(MAX_PLAYERS, "clips being played")
        self.highlights = Slots(MAX_HIGHLIGHTS, "highlight videos")
        self.texts = Slots(MAX_TEXTS, "texts")
        self.searches = asyncio.Semaphore(MAX_SEARCHING)
        # One photo is read while another is decoded; the rest wait, and hold no memory.
        self.previews = asyncio.Semaphore(2)
        self.bags = Slots(1, "export")
        # Both providers ask for one request at a time.
        self.web_fetches = Slots(1, "fetches of web examples")
        self.forwarder = Forwarder(self.node, self.streams)


async def _shared(request: Request) -> Shared:
    shared: Shared = request.app.state.shared
    return shared


async def _node(request: Request) -> Node:
    return (await _shared(request)).node


TheShared = Annotated[Shared, Depends(_shared)]
TheNode = Annotated[Node, Depends(_node)]
Name = Annotated[CollectionName, Path(description="The collection's name.")]


class _OwnersRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle_here = super().get_route_handler()

        async def handle(request: Request) -> Response:
            shared = await _shared(request)
            partition = shared.node.partition(request.path_params["collection"])
            if shared.node.serves(partition):
                return await handle_here(request)
            return await shared.forwarder.relay(request, partition)

        return handle


def owners_router(tag: str) -> APIRouter:
    """For routes that read a collection's store. Other nodes forward them to its owner."""
    return APIRouter(prefix=COLLECTION, route_class=_OwnersRoute, tags=[tag])


def gives(media_type: str) -> dict[str, Any]:
    """The options of a route whose answer is not JSON."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}
