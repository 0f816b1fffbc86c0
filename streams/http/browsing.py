"""Routes that sum a collection up, so that a page can draw a large one from one small answer."""

from datetime import date
from typing import Annotated

from fastapi import Query, Request, Response

from processors.grouping.partitions import group_by
from schemas.browsing import Area, Calendar, Fading, Month, Place, Places, Town
from schemas.errors import UsageError
from schemas.names import wall_time
from schemas.results import Moment
from schemas.states import clipped
from streams.http.paging import cursor_at
from streams.http.reading import remembered
from streams.http.routing import Name, TheNode, owners_router
from streams.store import summary
from streams.store.groups import UNDATED
from streams.store.store import Collection

router = owners_router("Reading")

MOST_STEPS = 60
MOST_TOWNS = 2500
MOST_MOMENTS = 10

Latitude = Annotated[float | None, Query(ge=-90, le=90)]
Longitude = Annotated[float | None, Query(ge=-180, le=180)]


@router.get("/fading", response_model=Fading)
def get_fading(request: Request, node: TheNode, collection: Name) -> Response:
    """The space that the best items take, in up to 60 steps from one item to all."""
    return remembered(request, node, collection, lambda found: summary.fading(found, MOST_STEPS))


@router.get("/calendar", response_model=Calendar)
def get_calendar(request: Request, node: TheNode, collection: Name) -> Response:
    """The months in which occasions start, in order."""

    def view(found: Collection) -> Calendar:
        months = group_by(found.groups.occasion_sizes(), key=lambda row: _month(row[0]))
        return Calendar(
            months=[
                Month(
                    month=month, items=sum(n for _, n in rows), cursor=cursor_at((rows[0][0], ""))
                )
                for month, rows in months.items()
            ]
        )

    return remembered(request, node, collection, view)


@router.get("/places", response_model=Places)
def get_places(
    request: Request,
    node: TheNode,
    collection: Name,
    south: Latitude = None,
    west: Longitude = None,
    north: Latitude = None,
    east: Longitude = None,
) -> Response:
    """Where the moments were, in and around an area. The default is wide enough for all."""
    if south is None or west is None or north is None or east is None:
        if (south, west, north, east) != (None,) * 4:
            raise UsageError("Give all of south, west, north and east, or none.")
        area = None
    else:
        area = Area(south=south, west=west, north=north, east=east)
    return remembered(request, node, collection, lambda found: _places(found, area))


def _month(position: float) -> str | None:
    return None if position > UNDATED / 2 else date.isoformat(wall_time(position))[:7]


def _places(collection: Collection, wanted: Area | None) -> Places:
    from processors.places import names, plotting

    everywhere = [plotting.Spot(*row) for row in collection.outlines.positions()]
    if not everywhere:
        return Places(area=None)
    area = plotting.framed(wanted or plotting.extent(everywhere))
    spots = plotting.within(everywhere, area)
    clusters = plotting.clusters(spots, area)
    shown = [*spots[:MOST_MOMENTS], *(cluster[0] for cluster in clusters)]
    moments = collection.groups.some(Moment, (spot.moment for spot in shown))
    return Places(
        area=area,
        places=[
            Place(
                lat=cluster[0].lat,
                lon=cluster[0].lon,
                name=moments[cluster[0].moment].place,
                items=sum(spot.items for spot in cluster),
                moments=len(cluster),
                moment=cluster[0].moment,
                cover=moments[cluster[0].moment].cover,
                extent=plotting.extent(cluster),
            )
            for cluster in clusters
        ],
        towns=[
            Town(name=name, lat=lat, lon=lon)
            for name, lat, lon in names.largest_towns(area, MOST_TOWNS)
        ],
        moments=[clipped(moments[spot.moment]) for spot in spots[:MOST_MOMENTS]],
    )
