"""HEAD, which link checkers and monitors send: a GET whose reply ends after its headers."""

from collections.abc import Awaitable

from litestar.types import ASGIApp, Message, Receive, Scope, Send


class AnswersHead:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope.get("method") != "HEAD":
            return self._app(scope, receive, send)

        async def send_headers(message: Message) -> None:
            # Once the reply has ended, a stream is told that its reader is gone.
            if message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body", "body": b"", "more_body": False})

        # A copy, since the server must still know it for a HEAD.
        as_get = scope.copy()
        as_get["method"] = "GET"  # type: ignore[typeddict-unknown-key]
        return self._app(as_get, receive, send_headers)
