"""Closing a connection that is no longer used."""

import asyncio

from arbitre.service.server.arrival import BoundedArrival


class ClosedWhenIdle(BoundedArrival):
    """One timer serves the connection. uvicorn would set and cancel one for each request, which is not cheap."""

    _idle_timer: asyncio.TimerHandle | None = None
    _answered_at = 0.0

    def on_response_complete(self) -> None:
        if self.pipeline or self.transport.is_closing():
            super().on_response_complete()
            return
        self.flow.resume_reading()
        self._answered_at = self.loop.time()
        if not self._idle_timer:
            self._close_if_idle()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self) -> None:
        left: float = self.timeout_keep_alive
        if self.cycle.response_complete and not self._arriving:
            left -= self.loop.time() - self._answered_at
        if left > 0:
            self._idle_timer = self.loop.call_later(left, self._close_if_idle)
        else:
            self.transport.close()
