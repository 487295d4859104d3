"""The app that the plugin mounts: the pages and the API, behind the guard."""

from functools import cache

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp

from tcm.errors import NotFoundError, TcmError
from tcm.web import api, overview, pages
from tcm.web.bodies import MOST_BYTES, Problem
from tcm.web.current import CurrentRelease, NoReleaseError
from tcm.web.judging import routes as judging
from tcm.web.scoring import Scorer
from tcm.workspace import Workspace

_STATUSES = {NotFoundError: 404, NoReleaseError: 409}
_PROBLEMS = {
    400: "The body cannot be read.",
    401: "There is no login, or it has expired.",
    403: "The token is not valid, or its user may not read the DAG tcm_build.",
    404: "The user, tag or trial does not exist.",
    409: "There is no release that can be read.",
    413: f"The body is over {MOST_BYTES:,} bytes.",
    415: "The body is not sent as JSON.",
    422: "A field is unknown, of the wrong type, or past its limit.",
}
_SHOWN_FAULTS = 5


@cache
def served_app() -> ASGIApp:
    from tcm.web.guard import Guard  # The one part that needs Airflow.

    return Guard(create_app(Workspace()))


def create_app(workspace: Workspace) -> FastAPI:
    app = FastAPI(
        title="tcm",
        summary="Tag suggestions, recommendations and the tag tree, from the current release.",
        version="1",
        openapi_url="/api/openapi.json",
        docs_url=None,  # Both of FastAPI's viewers load their scripts from a third party.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={TcmError: _refuse, RequestValidationError: _refuse_fields},
        responses={code: {"model": Problem, "description": why} for code, why in _PROBLEMS.items()},
    )
    app.state.workspace, app.state.current = workspace, CurrentRelease(workspace)
    app.state.scorer = Scorer()
    for router in (api.router, overview.router, judging.router):
        app.include_router(router, prefix="/api", dependencies=[api.BEARER])
    app.mount("/static", pages.STATIC_FILES)
    app.include_router(pages.router, include_in_schema=False)
    return app


async def _refuse(request: Request, error: TcmError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, _STATUSES.get(type(error), 422))


async def _refuse_fields(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer repeats the input, which may be huge, or not valid in JSON."""
    if isinstance(error.body, bytes):
        return JSONResponse({"detail": "Send JSON, with Content-Type: application/json."}, 415)
    faults = [
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        for fault in error.errors()[:_SHOWN_FAULTS]
    ]
    return JSONResponse({"detail": "; ".join(faults)}, 422)
