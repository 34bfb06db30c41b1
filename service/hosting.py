"""What a host does to a session from outside the API."""

import secrets

from arbitre.domain.records import Seat, Sight
from arbitre.domain.refusal import NotFound
from arbitre.domain.ruling import Order
from arbitre.domain.session.seats import ReplaceToken
from arbitre.domain.words import excerpt
from arbitre.service import tokens
from arbitre.service.store.store import open_store
from arbitre.service.store.submission import Submission


async def reset_token(url: str, session: str, seat: str) -> str:
    async with open_store(url) as store:
        head = await store.sessions.fresh(session)
        seats = [seat.id for seat in Sight(head.state, None).all(Seat) if not seat.revoked]
        if not seats:
            raise NotFound("unknown_session", f"There is no session {session}.", f"Il n'y a pas de partie {session}.")
        if seat not in seats:
            raise NotFound(
                "unknown_seat",
                f'The session has no seat "{excerpt(seat)}". Its seats are: {", ".join(seats)}.',
                f"La partie n'a pas de place « {excerpt(seat)} ». Ses places : {', '.join(seats)}.",
            )
        secret = secrets.token_hex(32)
        grant = tokens.new_grant(session, seat, secret)
        await store.submit(Submission(session, Order(seat, ReplaceToken(seat, by_host=True)), grant=grant))
        return tokens.token_from(session, secret, grant.salt)
