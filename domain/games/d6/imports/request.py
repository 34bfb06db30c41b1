"""The import route: text in, a sheet out."""

from typing import Annotated

from msgspec import Meta

from arbitre.domain.games.d6.imports import foundry, stat_blocks
from arbitre.domain.games.d6.imports.draft import D6Import
from arbitre.domain.kernel import limits
from arbitre.domain.kernel.fields import NO_NUL, Input
from arbitre.domain.kernel.refusal import TooLarge


class D6ImportRequest(Input, frozen=True):
    """Reads one character or vehicle, and says what it did not understand. It writes nothing."""

    # JSON may spell a two-byte letter in six.
    MOST_BYTES = 3 * limits.IMPORT_BYTES + 1024

    text: Annotated[str, Meta(pattern=NO_NUL)]
    """A stat block in English or French (64 KiB at most), or the JSON that Foundry exports for a D6 actor (1 MiB)."""

    def answer(self) -> D6Import:
        text = self.text.lstrip("\ufeff \t\r\n")
        if len(self.text.encode()) > (limits.IMPORT_BYTES if text.startswith("{") else limits.STAT_BLOCK_BYTES):
            raise TooLarge(
                "request_too_large",
                "A stat block is 64 KiB at most, and a Foundry actor 1 MiB. Paste one character or one vehicle.",
                "Un profil fait au plus 64 Kio, et un acteur Foundry 1 Mio. Collez un seul personnage ou véhicule.",
                field="text",
            )
        return (foundry.read(text) if text.startswith("{") else stat_blocks.read(text)).finished()
