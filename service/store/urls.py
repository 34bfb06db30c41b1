"""Database URLs as hosts hand them out, which are written for libpq."""

import ssl
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

# asyncpg would send these to the server as settings. Arbitre keeps its own time limits.
_OF_LIBPQ = (
    *("connect_timeout", "tcp_user_timeout", "keepalives", "keepalives_idle", "keepalives_interval"),
    *("keepalives_count", "gssencmode", "channel_binding", "fallback_application_name"),
)


class UnfitUrl(Exception):
    """The message tells the host what to change, and quotes no password."""


@cache
def for_asyncpg(url: str) -> tuple[str, dict[str, Any]]:
    """The URL, and the options that stand for what was taken out of it."""
    address, _, query = url.partition("?")
    asked = dict(parse_qsl(query))
    if asked.get("gssencmode") == "require":
        raise UnfitUrl("Arbitre cannot encrypt with GSSAPI. Replace gssencmode=require with sslmode=verify-full.")
    if asked.get("channel_binding") == "require":
        # asyncpg has no channel binding. Checking the certificate and its name also keeps out a false server.
        asked = {"sslrootcert": "system"} | asked | {"sslmode": "verify-full"}
    options = {}
    if trusts_system := asked.get("sslrootcert") == "system":
        options["ssl"] = ssl.create_default_context()
        del asked["sslrootcert"]
    for name in ("sslrootcert", "sslcert", "sslkey"):
        if name in asked and not Path(asked[name]).is_file():
            raise UnfitUrl(f"The database URL's {name} names {asked[name]}, and there is no such file.")
    if root := asked.get("sslrootcert"):
        try:
            ssl.create_default_context(cafile=root)
        except ssl.SSLError:
            raise UnfitUrl(f"The database URL's sslrootcert names {root}, which holds no certificate in PEM.") from None
    if trusts_system and "sslcert" in asked:
        options["ssl"].load_cert_chain(asked["sslcert"], asked.get("sslkey"), asked.get("sslpassword"))
    kept = urlencode({name: value for name, value in asked.items() if name not in _OF_LIBPQ}, quote_via=quote)
    return f"{address}?{kept}" if kept else address, options
