"""Sending a large body in slices, so that other requests go on while it is compressed and written."""

import asyncio

from litestar.types import ASGIApp, Message, Receive, Scope, Send

_SLICE = 16 * 1024
_WHOLE = 64 * 1024


def in_slices(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def sliced(message: Message) -> None:
            if message["type"] != "http.response.body" or len(body := message.get("body", b"")) <= _WHOLE:
                return await send(message)
            for start in range(0, len(body), _SLICE):
                more = message.get("more_body", False) or start + _SLICE < len(body)
                await send({"type": "http.response.body", "body": body[start : start + _SLICE], "more_body": more})
                await asyncio.sleep(0)
            return None

        await app(scope, receive, sliced)

    return serve
