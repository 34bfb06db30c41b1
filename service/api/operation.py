"""How a route is declared. The Litestar handlers and the OpenAPI document are both built from these."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from arbitre.service.api.context import RequestContext
from arbitre.service.api.rates import HEAVY_COST, ODDS_COST, OPENING_COST

SESSION = "/v1/sessions/{session}"
_HEAVY = ("export", "addWebhook", "replay", "whatIf", "retry", "answerRetrial", "getDiceFairness")


@dataclass(frozen=True, kw_only=True)
class Operation:
    id: str
    """The method's name in every SDK, in camel case."""
    method: Literal["GET", "POST"]
    path: str
    tag: str
    summary: str
    description: str = ""
    handle: Callable[[RequestContext], Awaitable[Any]]
    """Gives an instance of `reply`, its JSON, or a Litestar response."""
    reply: type[Struct] | None
    status: int = 200
    body: type[Struct] | None = None
    query: type[Struct] | None = None
    headers: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The request headers of its own, each with its description and its pattern."""
    auth: Literal["none", "seat", "host"] = "seat"
    logs: bool = False
    """It writes an entry, and so takes an `Idempotency-Key`."""
    tagged: bool = False
    """Its reply has an `ETag`, and is 304 to whoever holds it already."""
    example: Mapping[str, Any] | None = None
    """A request body."""
    path_example: Mapping[str, Any] = field(default_factory=dict)
    """The path parameters that go with it, besides the session."""
    media: Sequence[str] = ()
    """The types of the reply other than JSON. They are described as text."""

    @property
    def cost(self) -> int:
        """In points of the rate limits."""
        if self.auth == "host":
            return OPENING_COST
        if self.path.startswith(("/v1/odds/", "/v1/imports/")) or "/previews/" in self.path:
            return ODDS_COST
        return HEAVY_COST if self.id.startswith(_HEAVY) else 1
