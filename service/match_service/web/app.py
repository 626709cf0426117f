"""Sends each HTTP request to a call or a file, and gives every answer the headers that keep a page safe."""

from collections.abc import Mapping
from email.utils import formatdate
from typing import cast

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from match_service.web.connect import ConnectCalls
from match_service.web.site import Site
from match_service.web.static import Asset
from match_service.web.uploads import LimitedUploads

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self';"
    " connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    # Or nginx would hold a stream's messages back.
    "x-accel-buffering": "no",
}
_CALL_HEADERS = (
    "authorization",
    "content-encoding",
    "connect-protocol-version",
    "connect-timeout-ms",
    "connect-content-encoding",
    "connect-accept-encoding",
    "x-user-agent",
    # For a proxy. The server does not read it.
    "matchctl-route",
)


class WebApp:
    def __init__(self, site: Site, calls: ConnectCalls, assets: Mapping[str, Asset]) -> None:
        self._site = site
        self._assets = assets
        self._endpoints = calls.endpoints
        self._calls = CORSMiddleware(LimitedUploads(cast(ASGIApp, calls)), site.origins, ["POST"], _CALL_HEADERS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["date"] = formatdate(usegmt=True)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._route(scope)(scope, receive, send_with_headers)

    def _route(self, scope: Scope) -> ASGIApp:
        path, request = scope["path"], Headers(scope=scope)
        # With TLS, the certificate already says which names are ours.
        if scope["scheme"] == "http" and not self._site.answers_to(request.get("host", "")):
            return PlainTextResponse("This server does not go by that name. Its operator can give it --web-url.\n", 421)
        if path in self._endpoints:
            return self._calls
        if scope["method"] not in ("GET", "HEAD"):
            return _no_such_call()
        if path in self._assets:
            return self._assets[path].response(request)
        if (page := path.lower().removesuffix("/")) in self._assets and page.count("/") == 1:
            # Relative, as a proxy may serve the pages under a path of its own.
            return RedirectResponse(f"..{page}" if path.endswith("/") else f".{page}")
        return PlainTextResponse("There is no such page. Check the link.\n", 404)


def _no_such_call() -> Response:
    message = "There is no such call. A call's path is like /match_api.v1.MatchService/ListGames."
    return JSONResponse({"code": "unimplemented", "message": message}, 404)
