"""A TCP relay on loopback, in front of a server of the test's own, that fails on demand."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url, listener):
        address = urlsplit(url)
        assert address.hostname == "127.0.0.1"
        self._target = address.hostname, address.port
        self._listener = listener
        self._sockets = []
        self.port = listener.getsockname()[1]
        self.url = url.replace(f"127.0.0.1:{address.port}", f"127.0.0.1:{self.port}")
        self.delay = 0
        """Seconds added to each request."""
        self.flowing = threading.Event()
        """While it is clear, connections are accepted and kept open, but nothing gets through."""
        self.flowing.set()
        self.lose_reply_to = []
        """Each marker is used once: the request that holds it gets through, and its reply is where the line is cut."""
        self.lost_replies = []
        self.hold_back = []
        """The same, but the line is cut first, and the request gets through only on `deliver`."""
        self.deliver = threading.Event()
        self.stall_at = []
        """The request that holds one of these clears `flowing`."""

    def accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(near,), daemon=True).start()

    def close(self):
        for each in (self._listener, *self._sockets):
            _cut(each)
        self.flowing.set()
        self.deliver.set()

    def _serve(self, near):
        self._sockets.append(near)
        self.flowing.wait()
        with suppress(OSError), near, socket.create_connection(self._target) as far:
            self._sockets.append(far)
            for each in (near, far):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            doomed = threading.Event()
            replies = threading.Thread(target=self._pass_replies, args=(far, near, doomed), daemon=True)
            replies.start()
            with suppress(OSError):
                self._pass_requests(near, far, doomed)
                far.shutdown(socket.SHUT_WR)
            replies.join()

    def _pass_requests(self, near, far, doomed):
        while data := near.recv(1 << 16):
            if _take(self.stall_at, data):
                self.flowing.clear()
            self.flowing.wait()
            time.sleep(self.delay)
            if _take(self.lose_reply_to, data):
                doomed.set()
            if _take(self.hold_back, data):
                _cut(near)
                self.deliver.wait()
            far.sendall(data)

    def _pass_replies(self, far, near, doomed):
        with suppress(OSError):
            while data := far.recv(1 << 16):
                self.flowing.wait()
                if doomed.is_set():
                    self.lost_replies.append(data)
                    break
                near.sendall(data)
        self.flowing.wait()
        _cut(near)


def _take(markers, data):
    for marker in list(markers):
        if marker in data:
            with suppress(ValueError):
                markers.remove(marker)
                return True
    return False


def _cut(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def relayed(url):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(url, listener)
        threading.Thread(target=relay.accept, daemon=True).start()
        try:
            yield relay
        finally:
            relay.close()
