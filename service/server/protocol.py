"""HTTP/1.1 on uvicorn's fast parser, mended for clients that offer an upgrade."""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class UpgradeDecliningProtocol(HttpToolsProtocol):
    """Serve a request that carries an Upgrade header as if it had none.

    Java's HttpClient offers `Upgrade: h2c` by default. httptools stops after the headers of such
    a request and loses its body, so the request goes through a new parser without the offer.
    """

    _plain_head: bytes | None = None

    def data_received(self, data: bytes) -> None:
        while True:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as stop:
                if self._plain_head is None:
                    # CONNECT, which the application refuses.
                    return
                data = self._plain_head + data[stop.args[0] :]
                self._plain_head = None
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            except httptools.HttpParserError:
                self.send_400_response("This is not a valid HTTP request.")
                return

    def on_headers_complete(self) -> None:
        if not (self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers)):
            super().on_headers_complete()
            return
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        self._plain_head = b"\r\n".join(lines) + b"\r\n\r\n"

    def on_message_complete(self) -> None:
        if self._plain_head is None:
            super().on_message_complete()
