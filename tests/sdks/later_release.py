"""A relay in front of the live server, which makes its replies look like those of a later release."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

NEW_FIELD = "added_later"
NEW_CODE = "a_later_refusal"
NEW_ENTRY = {
    "seq": 999,
    "visibility": "whispered",
    "type": "card_drawn",
    "card_drawn": {"suit": "cups"},
    "text": "Zoé draws a card",
}
_RELAYED = ("authorization", "content-type", "accept-language", "idempotency-key")


def _with_new_fields(value):
    if isinstance(value, list):
        return list(map(_with_new_fields, value))
    if isinstance(value, dict):
        return {name: _with_new_fields(part) for name, part in value.items()} | {NEW_FIELD: {"of": [1, None]}}
    return value


def _grown(reply, more_entries):
    body = reply.json()
    if reply.url.path.endswith("/export"):
        # The rest is hashed.
        return body | {NEW_FIELD: True}
    if reply.is_error:
        body["code"] = NEW_CODE
    elif reply.url.path.endswith("/entries"):
        last = body["entries"][-1]
        body["entries"] += [*more_entries, {name: last[name] for name in last if name != last["type"]} | NEW_ENTRY]
    return _with_new_fields(body)


@contextmanager
def later_release(http, more_entries):
    """Gives its address. Each page also gets `more_entries`."""

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def relay(self):
            headers = {name: self.headers[name] for name in _RELAYED if name in self.headers}
            content = self.rfile.read(int(self.headers.get("content-length", 0)))
            reply = http.request(self.command, self.path, headers=headers, content=content)
            body = json.dumps(_grown(reply, more_entries), ensure_ascii=False).encode()
            self.send_response(reply.status_code)
            self.send_header("Content-Type", reply.headers["content-type"])
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
