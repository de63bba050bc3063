"""The ASGI application: every route, behind the guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from genrebridge.bridge import Bridge
from genrebridge.errors import GenrebridgeError
from genrebridge.files import PathLike
from genrebridge.server.api import deciding, describing, explaining, publishing, reviewing, translating
from genrebridge.server.api.operations import openapi_description
from genrebridge.server.decision_file import DecisionFile
from genrebridge.server.guard import Guard
from genrebridge.server.messages import Problem, json_reply
from genrebridge.server.reconciliation.endpoints import ENDPOINTS
from genrebridge.server.service import Service
from genrebridge.server.settings import Access, QueryLimits
from genrebridge.server.sparql_endpoint import kept_result, sparql

_STATIC = Path(__file__).with_name("static")
_OPERATIONS = [
    each
    for part in (translating, explaining, describing, reviewing, deciding, publishing)
    for each in part.OPERATIONS
]
# No script but the package's own runs in the page, and no other site can frame it to steer a click.
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


def create_app(
    bridge: Bridge, decisions: PathLike, *, access: Access | None = None, limits: QueryLimits | None = None
) -> ASGIApp:
    """The application, for one process of any ASGI server. `decisions` names the SSSOM file."""
    access = access or Access()
    service = Service(bridge.model, DecisionFile(decisions), access, limits or QueryLimits())

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        await service.stop()

    routes = [
        *(Route(each.path, partial(each.answer, service), methods=[each.method]) for each in _OPERATIONS),
        *(
            Route(path, partial(endpoint, service), methods=["GET", "POST"])
            for path, endpoint in {"/sparql": sparql, **ENDPOINTS}.items()
        ),
        Route("/sparql/result/{name}", partial(kept_result, service)),
        Route("/", _page),
        Route("/openapi.json", _description),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    handlers = dict.fromkeys((HTTPException, GenrebridgeError, ClientDisconnect), _failure)
    return Guard(Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan), access)


async def _page(request: Request) -> Response:
    return FileResponse(
        Path(__file__).with_name("page.html"), headers={"content-security-policy": _PAGE_POLICY}
    )


async def _description(request: Request) -> Response:
    return json_reply(openapi_description(_OPERATIONS))


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_reply(Problem(error.detail), error.status_code, error.headers)
    return json_reply(Problem(str(error)), 400)
