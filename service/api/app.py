"""The Litestar application."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from litestar import Litestar, Request, Response
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp

from arbitre.service.api import foundry, problems, reference, web
from arbitre.service.api.call import Call, UnknownSession
from arbitre.service.api.cors import Cors
from arbitre.service.api.monitoring import Gate, metrics_handler
from arbitre.service.api.operation import Operation
from arbitre.service.api.rates import cost_of
from arbitre.service.api.routes import OPERATIONS
from arbitre.service.settings import Settings
from arbitre.service.store.store import open_store
from arbitre.service.store.submission import Unauthorized

# Replies hold tokens, secrets and users' text: none may be kept by a cache, or taken for a page.
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_LAST_CALL_SECONDS = 2.5
"""A little less than a process takes to drain, so that a request stuck on the database ends in 503 and is not cut."""
_encode = msgspec.json.Encoder().encode


def create_app(settings: Settings, stopping: asyncio.Event) -> ASGIApp:
    """Streams and long polls end once `stopping` is set."""

    @asynccontextmanager
    async def with_store(app: Litestar) -> AsyncIterator[None]:
        assert settings.database_url is not None
        async with open_store(settings.database_url) as app.state.store:
            watching = asyncio.create_task(stopping.wait())
            watching.add_done_callback(lambda _: app.state.store.wind_down(_LAST_CALL_SECONDS))
            yield
            watching.cancel()

    app = Litestar(
        route_handlers=[
            *(_handler(operation, settings) for operation in OPERATIONS),
            metrics_handler(settings.metrics_key),
            *reference.HANDLERS,
            *web.HANDLERS,
            *foundry.HANDLERS,
        ],
        lifespan=[with_store],
        exception_handlers={Exception: problems.answer},
        # Ours is built from the same operations: see `document`.
        openapi_config=None,
        logging_config=None,
    )
    return Cors(Gate(app, settings), settings.cors_origins)


def _handler(operation: Operation, settings: Settings) -> HTTPRouteHandler:
    cost = cost_of(operation)

    async def handle(request: Request[Any, Any, Any]) -> ASGIResponse:
        call = Call(request, request.app.state.store, settings)
        call.toll.pay_as_address(cost)
        try:
            reply = await operation.handle(call)
        except (Unauthorized, UnknownSession):
            call.toll.pay_for_bad_token()
            raise
        if isinstance(reply, ASGIResponse):
            return reply
        if isinstance(reply, Response):
            return reply.to_asgi_response(None, request, headers=_HEADERS, status_code=operation.status)
        return ASGIResponse(
            body=_encode(reply), status_code=operation.status, media_type="application/json", headers=_HEADERS
        )

    # Parameters are decoded by `Call`, which is strict where Litestar would coerce.
    path = re.sub(r"{(\w+)}", r"{\1:str}", operation.path)
    return HTTPRouteHandler(path, http_method=operation.method, name=operation.id)(handle)
