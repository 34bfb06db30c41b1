"""Lets pages of other origins call the API. There are no cookies, so a page can use only the tokens that it holds."""

from collections.abc import Awaitable, Collection, Iterable

from litestar.types import ASGIApp, Message, Receive, Scope, Send

Headers = list[tuple[bytes, bytes]]

_ALLOW_ORIGIN = b"access-control-allow-origin"
_EXPOSED = (
    b"access-control-expose-headers",
    b"Retry-After, Content-Disposition, WWW-Authenticate, Allow, Date, ETag, Idempotent-Replayed",
)
_ANY = [(_ALLOW_ORIGIN, b"*"), _EXPOSED]
_VARY = (b"vary", b"Origin")
# A wildcard would not cover Authorization.
_ALLOWED = b"Authorization, Content-Type, Accept-Language, Idempotency-Key, Last-Event-ID, If-None-Match"


class Cors:
    """It wraps the whole application, so that errors and unknown routes are covered. No `origins` means any."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app = app
        self._listed = {origin.encode(): [(_ALLOW_ORIGIN, origin.encode()), _EXPOSED, _VARY] for origin in origins}
        self._any = None if origins and "*" not in origins else _ANY

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if "headers" not in scope:  # the lifespan
            return self._app(scope, receive, send)
        # The client holds no secret, and also verifies exports with no server.
        granted = _ANY if scope["path"].startswith("/client/") else self._any
        granted = granted or self._listed.get(_header(scope["headers"], b"origin"))
        if granted and scope.get("method") == "OPTIONS" and _header(scope["headers"], b"access-control-request-method"):
            return _no_content(send, granted + _preflight(scope))

        def send_granted(message: Message) -> Awaitable[None]:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *(granted or [_VARY])]
            return send(message)

        return self._app(scope, receive, send_granted)


async def _no_content(send: Send, headers: Headers) -> None:
    await send({"type": "http.response.start", "status": 204, "headers": headers})
    await send({"type": "http.response.body", "body": b"", "more_body": False})


def _preflight(scope: Scope) -> Headers:
    # Libraries add headers of their own, for tracing or against caches. They are ignored, so they may come.
    asked = _header(scope["headers"], b"access-control-request-headers")
    headers = [
        (b"access-control-allow-methods", b"GET, POST"),
        (b"access-control-allow-headers", _ALLOWED + b", " + asked if asked else _ALLOWED),
        (b"access-control-max-age", b"86400"),
    ]
    if _header(scope["headers"], b"access-control-request-private-network") == b"true":
        headers.append((b"access-control-allow-private-network", b"true"))
    return headers


def _header(headers: Iterable[tuple[bytes, bytes]], wanted: bytes) -> bytes:
    return next((value for name, value in headers if name == wanted), b"")
