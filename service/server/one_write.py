"""uvicorn writes a reply's headers and its body apart. Each write is a system call and a packet, so they are joined."""

import asyncio
from typing import Any


class OneWrite:
    """A transport that holds a reply's headers until its body comes, or else until the event loop's next turn."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport = transport
        self._soon = loop.call_soon
        self._held = b""
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if held := self._held:
            self._held = b""
            self._transport.write(held + data)
        elif data.startswith(b"HTTP/1.1 2"):
            self._held = data
            self._soon(self._flush)
        else:
            self._transport.write(data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._held and not self.is_closing():
            self.write(b"")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)
