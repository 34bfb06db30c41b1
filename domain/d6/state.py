"""The state of a session, as one seat may see it."""

from arbitre.domain.d6.options import D6Options
from arbitre.domain.fields import Output
from arbitre.domain.records import Sight


class D6State(Output, frozen=True):
    """Every sheet and fight that this seat may see."""

    last_seq: int


def view(sight: Sight, options: D6Options) -> D6State:
    return D6State(sight.state.seq)
