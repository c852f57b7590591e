from typing import TYPE_CHECKING

import attrs
from twisted.internet.interfaces import IDelayedCall

from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.server.sessions.session import Session

if TYPE_CHECKING:
    from gamesrv.server.worlds.live import Live


@attrs.define(eq=False)
class Seat:
    """It belongs to a person, whatever their connection, or to a bot."""

    person: Identity | None
    bot: Level | None = None
    #: Whether it is a bot that only fills up the present match.
    is_filler: bool = False
    number: int = 0
    #: Whose limits a bot counts against.
    holder: Holder = NOBODY
    session: Session | None = None
    #: The match that it last played in. While that runs, its inputs go straight there.
    live: "Live | None" = None
    is_ready: bool = False
    wants_rematch: bool = False
    #: Gives the seat up, unless its person returns first.
    expiry: IDelayedCall | None = None

    @property
    def name(self) -> str:
        return self.person.name if self.person else f"{self.bot} bot {self.number + 1}"

    @property
    def player(self) -> Player:
        return Player(self.name, self.bot)

    @property
    def is_awaited(self) -> bool:
        return self.person is not None and not (self.session and self.is_ready)

    def stop_expiry(self) -> None:
        if self.expiry and self.expiry.active():
            self.expiry.cancel()
        self.expiry = None
