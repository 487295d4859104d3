"""What every request passes through, whatever its path: login, permission, origin and size."""

from urllib.parse import urlencode

from airflow.api_fastapi.app import API_ROOT_PATH
from airflow.api_fastapi.core_api.security import bearer_scheme, get_user, requires_access_dag
from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tcm.web.bodies import MOST_BYTES

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; "
        "form-action 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_require_reader = requires_access_dag("GET", param_dag_id="tcm_build")


class Guard:
    """A wrapper, since a FastAPI dependency would miss static files and the OpenAPI description."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request, app = Request(scope), self._app
        try:
            request.state.user_name = await _admit(request)
        except HTTPException as error:
            app = _refusal(request, error)
        return await app(scope, _limited(receive), _with_headers(send))


async def _admit(request: Request) -> str:
    token = await bearer_scheme(request)
    user = await get_user(request, None, token)
    await run_in_threadpool(_require_reader, request, user)
    # A browser adds the cookie to another site's request, but lets that site add no header.
    if not (token or request.method in ("GET", "HEAD") or "X-Requested-With" in request.headers):
        raise HTTPException(403, "A write needs a bearer token or an X-Requested-With header.")
    return user.get_name()


def _refusal(request: Request, error: HTTPException) -> Response:
    is_visit = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
    if error.status_code == 401 and is_visit:
        back = f"{request.url.path}?{request.url.query}".removesuffix("?")
        return RedirectResponse(f"{API_ROOT_PATH}api/v2/auth/login?{urlencode({'next': back})}")
    return JSONResponse({"detail": error.detail}, error.status_code)


def _limited(receive: Receive) -> Receive:
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MOST_BYTES:
            raise HTTPException(413, f"The body is over {MOST_BYTES:,} bytes. Send less at a time.")
        return message

    return counted


def _with_headers(send: Send) -> Send:
    async def completed(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return completed
