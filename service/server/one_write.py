"""A connection's writes, joined until the event loop's next turn.

uvicorn writes a reply's headers and its body apart, which takes two system calls and two packets. Under load it also
pays to make a whole batch of replies before sending any: each system call empties the processor's caches.
"""

import asyncio
from typing import Any

MOST_HELD = 16_384
"""More goes out at once, so that a slow reader still holds its writer back."""


class OneWrite:
    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport = transport
        self._soon = loop.call_soon
        self._held = b""
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if not self._held:
            self._soon(self._flush)
        self._held += data
        if len(self._held) > MOST_HELD:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        held, self._held = self._held, b""
        if held and not self.is_closing():
            self._transport.write(held)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)
