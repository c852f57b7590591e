"""Who hears what is said in a world, and telling each speaker so beforehand."""

from gamesrv.engine.match import Match
from gamesrv.engine.rules import overrides
from gamesrv.model.alarm import Alarm
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import ChatHearers, Hearers, Said
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.audience import Audience
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.services import Services

# A tick may change the answer without any news.
_POLL_SECONDS = 0.25
_EVERYONE: tuple[Hearers, list[int]] = "everyone", []
_WORDS: dict[Hearers, str] = {
    "everyone": "Everyone hears what you say",
    "team": "Only your team hears what you say: {names}",
    "some": "What you say is heard only by {names}",
    "watchers": "Only watchers hear what you say",
    "nobody": "Nobody hears what you say now",
}


class Chat:
    __slots__ = ("_alarm", "_audience", "_guard", "_is_used", "_services", "_told", "_world")

    def __init__(self, world: int, services: Services, audience: Audience, guard: Guard) -> None:
        self._world, self._services, self._audience, self._guard = world, services, audience, guard
        self._alarm = Alarm(services.clock)
        #: Whether a game here has ever had its own rule. Other worlds ask and tell nothing.
        self._is_used = False
        self._told: dict[Session, tuple[Hearers, list[int]]] = {}

    def follow(self, match: Match) -> None:
        self._is_used |= overrides(type(match.game), "heard_by")

    def say(self, session: Session, text: str, *, is_rated: bool) -> None:
        to, seats = self._hearers(session.seat)
        if is_rated and session.seat is None and self._match:
            # Or a watcher could help a player.
            to = "watchers"
        if to == "nobody":
            raise CommandError("not_allowed", _WORDS[to])
        others = [
            one
            for one in self._audience.viewers
            if one is not session
            if to == "everyone" or (one.seat is None if to == "watchers" else one.seat in seats)
        ]
        self._services.broadcast(others, Said(text, session.who.name, self._world, to).encoded())

    def changed(self) -> None:
        """The match or the seats have. Speakers are told once the change is whole."""
        if self._is_used and not (self._alarm.is_set or self._services.committer.is_stopping):
            self._alarm.set(0, self._guard.run, self._tell)

    def remind(self, session: Session) -> None:
        self._told.pop(session, None)
        self.changed()

    def stop(self) -> None:
        self._alarm.cancel()

    @property
    def _match(self) -> Match | None:
        match = self._guard.match
        return None if not match or match.state.result else match

    def _hearers(self, seat: int | None) -> tuple[Hearers, list[int]]:
        if not (self._is_used and (match := self._match)):
            return _EVERYONE
        if seat is None:
            # Or the silenced could talk through a second connection.
            return ("watchers", []) if overrides(type(match.game), "heard_by") else _EVERYONE
        # If the game fails to say, what may be a secret stays one.
        return self._guard.tolerate(_ask, match, seat) or ("nobody", [])

    def _tell(self) -> None:
        before, self._told, match = self._told, {}, self._match
        for session in list(self._audience.viewers):
            to, seats = self._told[session] = now = self._hearers(session.seat)
            if now != before.get(session, None if session.is_json else _EVERYONE):
                names = ", ".join(match.state.players[seat].name for seat in seats) if match else ""
                event = ChatHearers(_WORDS[to].format(names=names), self._world, to, seats)
                self._audience.tell(event.encoded(), [session])
        if match and match.game.tick_rate and self._told:
            self._alarm.set(_POLL_SECONDS, self._guard.run, self._tell)


def _ask(match: Match, seat: int) -> tuple[Hearers, list[int]]:
    game, seats = match.game, match.hearers(seat)
    if not seats:
        return _EVERYONE if seats is None else ("nobody", [])
    rivals = game._rivals_of(seat)
    mates = [one for one in game.present if one != seat and one not in rivals]
    return "team" if seats == mates else "some", seats
