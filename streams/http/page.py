"""The web page's files, which hold nothing of any collection, and what its user may do."""

from functools import cache
from importlib.resources import files

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from schemas.api import API, Rights
from streams.report.outline import ALWAYS_TOLD, QUALITIES, TELLING_DIFFERENCE
from streams.report.render import look, templates
from streams.sources.found import LITTER

STATIC = files("streams.web") / "static"
# With no trusted type allowed, the browser refuses to parse any string as markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; media-src 'self' blob:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
# For shell/constants.js.
CONSTANTS = {
    "LITTER": sorted(LITTER),
    "QUALITIES": list(QUALITIES.items()),
    "ALWAYS_TOLD": ALWAYS_TOLD,
    "TELLING_DIFFERENCE": TELLING_DIFFERENCE,
}

router = APIRouter(tags=["Collections"])


@router.get(f"{API}/rights")
async def get_rights(request: Request) -> Rights:
    """What the caller may do."""
    grant = request.scope["grant"]
    return Rights(writes=grant.writes, collections=grant.collections and sorted(grant.collections))


@router.get("/", include_in_schema=False)
def page() -> Response:
    return HTMLResponse(_document(), headers={"content-security-policy": POLICY})


@router.get("/web/keepwell.css", include_in_schema=False)
def shared_look() -> Response:
    return Response(look(), media_type="text/css")


@cache
def _document() -> str:
    def listed(folder: str) -> list[str]:
        return sorted(f"{folder}/{file.name}" for file in (STATIC / folder).iterdir())

    source = (files("streams.web") / "index.html").read_text(encoding="utf-8")
    return templates().from_string(source).render(listed=listed, constants=CONSTANTS)


def add_page(app: FastAPI) -> None:
    app.include_router(router)
    app.mount("/web", StaticFiles(directory=str(STATIC)))
