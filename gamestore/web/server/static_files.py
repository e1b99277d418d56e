"""The page's files, with their own media types."""

from collections.abc import Iterable
from pathlib import Path

from aiohttp import web

from gamestore.web.page.html_export import STATIC

FOLDER = Path(str(STATIC))
INDEX = FOLDER / "index.html"
PREFIX = "/static/"

# Python asks the system, and a Windows registry may call a script text/plain, which no browser will run.
MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


def page_routes(pages: Iterable[str]) -> tuple[web.RouteDef, ...]:
    """Each file has a route of its own, so no path from a request ever reaches the disk."""
    files = map(lambda file: _route(PREFIX + file.relative_to(FOLDER).as_posix(), file), FOLDER.rglob("*.*"))
    return (*map(lambda page: _route(page, INDEX), pages), *files)


def file_response(file: Path, status: int = 200) -> web.FileResponse:
    media_type = MEDIA_TYPES.get(file.suffix, "application/octet-stream")
    return web.FileResponse(file, status=status, headers={"content-type": media_type})


def _route(path: str, file: Path) -> web.RouteDef:
    async def endpoint(_request: web.Request) -> web.FileResponse:
        return file_response(file)

    return web.get(path, endpoint)
