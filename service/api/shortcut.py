"""Most commands are found by one lookup. Litestar's layers would add a few percent to the cost of each."""

from collections.abc import Awaitable, Iterable

from litestar import Litestar
from litestar.types import ASGIApp, Receive, Scope, Send

from arbitre.service.api import problems
from arbitre.service.api.operation import SESSION, Operation

_SESSIONS = SESSION.removesuffix("{session}")


class Shortcut:
    """It takes the commands whose only parameter is the session, and leaves any other request to Litestar.

    These commands neither stream nor read the Host header, which only Litestar checks.
    """

    def __init__(self, app: Litestar, served: Iterable[tuple[Operation, ASGIApp]]) -> None:
        self._app = app
        self._commands = {
            operation.path.removeprefix(f"{SESSION}/"): serve
            for operation, serve in served
            if operation.logs and operation.path.startswith(f"{SESSION}/") and operation.path.count("{") == 1
        }

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope.get("method") == "POST" and scope["path"].startswith(_SESSIONS):
            session, _, rest = scope["path"].removeprefix(_SESSIONS).partition("/")
            if session and (serve := self._commands.get(rest)):
                scope["litestar_app"], scope["path_params"] = self._app, {"session": session}
                return _answered(serve, scope, receive, send)
        return self._app(scope, receive, send)


async def _answered(serve: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    try:
        await serve(scope, receive, send)
    except Exception as error:
        await problems.reply(scope, error)(scope, receive, send)
