"""Every request passes here first, and is refused unless it shows that it may go on."""

import secrets
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from researcher.server.replies import failure

ADDRESS = "127.0.0.1"
_OWN = "script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; {_OWN}; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_HEAD = (
    '<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>researcher</title>'
    '<link rel="icon" href="/static/icon.svg">'
)
# Not a redirect: after a link from another site, a browser would keep a strict cookie from its target.
_ENTERING = f'{_HEAD}<meta http-equiv="refresh" content="0; url=/"><a href="/">Open researcher</a>'
_LOCKED = (
    "Open the latest link that `research serve` printed in its terminal: each works once. "
    "A script sends `Authorization: Bearer` with RESEARCHER_TOKEN."
)
_LOCKED_PAGE = (
    f"{_HEAD}<main><h1>This page is private</h1><p>Open the latest link that <code>research serve</code> "
    "printed in its terminal. Each link works once.</p></main>"
)


class Guard:
    """`token` is for scripts. `on_spent` is given a new link each time one has been used."""

    def __init__(self, app: ASGIApp, port: int, token: str | None, on_spent: Callable[[str], None]) -> None:
        self._app, self._port, self._token, self._on_spent = app, port, token, on_spent
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")}
        self._cookie, self._session = f"researcher-{port}", secrets.token_urlsafe(32)  # ports share cookies
        self._launches: dict[str, bool] = {}  # whether each is to be followed by another

    def link(self, *, renewed: bool = True) -> str:
        self._launches[token := secrets.token_urlsafe(24)] = renewed
        return f"http://{ADDRESS}:{self._port}/?token={token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":
            await (self._instead(Request(scope)) or self._app)(scope, receive, with_headers)

    def _instead(self, request: Request) -> Response | None:
        """The response that takes the place of the app's. None lets the request through."""
        headers = request.headers
        host, origin, site = headers.get("host", ""), headers.get("origin"), headers.get("sec-fetch-site")
        if host not in self._hosts or len(headers.getlist("host")) > 1:
            return failure(403, f"this server answers only at http://{ADDRESS}:{self._port}.")
        is_reading = request.method in ("GET", "HEAD")
        has_cookie = _same(request.cookies.get(self._cookie), self._session)
        if request.method == "GET" and request.scope["path"] == "/" and "token" in request.query_params:
            return self._entered(request.query_params["token"], has_cookie)
        # Another port of this machine is the same site, so only the same origin will do.
        if origin not in (None, f"http://{host}") or site not in (None, "none", "same-origin"):
            return failure(403, "a request from another site is refused. Type this page's address yourself.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(given.strip(), self._token):
            return None
        if not has_cookie:
            if "text/html" in headers.get("accept", ""):
                return HTMLResponse(_LOCKED_PAGE, 401)
            return failure(401, _LOCKED, {"WWW-Authenticate": "Bearer"})
        return None if is_reading or origin else failure(403, "a change must come from the page itself.")

    def _entered(self, token: str, has_cookie: bool) -> Response:
        launch = next((each for each in self._launches if _same(token, each)), None)
        if not (launch or has_cookie):
            return HTMLResponse(_LOCKED_PAGE, 401)
        if launch and self._launches.pop(launch):
            self._on_spent(self.link())
        response = HTMLResponse(_ENTERING)
        response.set_cookie(self._cookie, self._session, httponly=True, samesite="strict")
        return response


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(errors="replace"), secret.encode()))
