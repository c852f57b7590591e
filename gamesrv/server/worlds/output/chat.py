"""Who hears what is said in a world, and telling each speaker so beforehand.

The hearers may change while a line is being typed or is on its way. A line that was begun for some
of them is then refused, so that it reaches nobody else.
"""

import hashlib

import attrs

from gamesrv.alarm import Alarm
from gamesrv.engine.match import Match
from gamesrv.engine.rules import overrides
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import ChatHearers, Hearers, Said
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.output.audience import Audience
from gamesrv.server.worlds.services import Services

# A tick may change the answer without any news.
_POLL_SECONDS = 0.25
_WORDS: dict[Hearers, str] = {
    "everyone": "Everyone hears what you say",
    "team": "Only your team hears what you say: {names}",
    "some": "What you say is heard only by {names}",
    "watchers": "Only watchers hear what you say",
    "nobody": "Nobody hears what you say now",
}


@attrs.frozen
class _Circle:
    """Those who hear one speaker."""

    to: Hearers
    #: These two are empty unless `to` is "team" or "some".
    seats: tuple[int, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """A word for these hearers. It goes by their names, since a seat may change hands."""
        if not self.names:
            return self.to
        people = "\n".join(sorted(self.names))
        return hashlib.blake2b(people.encode(), digest_size=8).hexdigest()

    @property
    def words(self) -> str:
        return _WORDS[self.to].format(names=", ".join(self.names))

    def includes(self, seat: int | None) -> bool:
        if self.to == "watchers":
            return seat is None
        return self.to == "everyone" or seat in self.seats


_EVERYONE = _Circle("everyone")
_WATCHERS = _Circle("watchers")
_NOBODY = _Circle("nobody")


@attrs.define
class _Speaker:
    """What one session has been told of its hearers."""

    circle: _Circle = _EVERYONE
    #: Whether it must be told even if nothing changes.
    is_due: bool = False
    #: When each circle that it has had since it last spoke came to an end, by the circle's id.
    endings: dict[str, float] = attrs.Factory(dict)


class Chat:
    """One world's chat."""

    __slots__ = ("_alarm", "_audience", "_guard", "_is_used", "_services", "_speakers", "_world")

    def __init__(self, world: int, services: Services, audience: Audience, guard: Guard) -> None:
        self._world = world
        self._services = services
        self._audience = audience
        self._guard = guard
        self._alarm = Alarm(services.clock)
        #: Whether a game here has ever had `heard_by`. In other worlds, everyone always hears.
        self._is_used = False
        self._speakers: dict[Session, _Speaker] = {}

    def follow(self, match: Match) -> None:
        """Note the world's new match, whose game may say who hears whom."""
        if overrides(type(match.game), "heard_by"):
            self._is_used = True

    def say(
        self,
        session: Session,
        text: str,
        begun_for: str | None,
        typing_seconds: float,
        *,
        is_rated: bool,
    ) -> None:
        """Pass a line on. `begun_for` is a circle's id, if the request names one."""
        circle = self._circle_of(session.seat)
        last_told = self._speakers.get(session, _Speaker()).circle
        earlier = set()
        if self._is_used:
            # A tick or a timer may have changed the hearers since the speaker was last told.
            self._tell(session, circle)
            if last_told != circle:
                earlier.add(last_told.id)
        if is_rated and session.seat is None and self._match:
            # Otherwise a watcher could help a player.
            circle = _WATCHERS
        earlier |= self._take_ended_circles(session, typing_seconds)
        if circle == _NOBODY:
            raise CommandError("not_allowed", circle.words, {"cause": "nobody_hears"})
        intended = {begun_for} if begun_for else earlier
        if intended - {circle.id, _EVERYONE.id}:
            problem = f"That was not sent, since who hears you has changed. {circle.words}"
            raise CommandError("hearers_changed", problem)
        viewers = self._audience.viewers
        others = [one for one in viewers if one is not session and circle.includes(one.seat)]
        said = Said(text, session.who.name, self._world, circle.to)
        self._services.broadcast(others, said.encoded())

    def changed(self) -> None:
        """The match or the seats have changed. Tell each speaker their hearers afterwards."""
        if self._is_used and not (self._alarm.is_set or self._services.committer.is_stopping):
            self._alarm.set(0, self._guard.run, self._tell_all)

    def remind(self, session: Session) -> None:
        """Tell a session who hears it, even if it has been told already."""
        if speaker := self._speakers.get(session):
            speaker.is_due = True
        self.changed()

    def stop(self) -> None:
        self._alarm.cancel()

    @property
    def _match(self) -> Match | None:
        """The world's match, unless it has a result."""
        match = self._guard.match
        return match if match and not match.state.result else None

    def _circle_of(self, seat: int | None) -> _Circle:
        """Who hears this seat, or with None, a watcher."""
        match = self._match
        if not (self._is_used and match):
            return _EVERYONE
        if seat is None:
            # Otherwise a silenced player could talk through a second connection.
            return _WATCHERS if overrides(type(match.game), "heard_by") else _EVERYONE
        # If the game fails to say, what may be a secret stays one.
        return self._guard.tolerate(_ask, match, seat) or _NOBODY

    def _take_ended_circles(self, session: Session, seconds: float) -> set[str]:
        """The ids of the session's circles that ended in the last so many seconds.

        They are forgotten, so a line that is refused because of them passes when it is sent again.
        """
        speaker = self._speakers.get(session)
        if not speaker:
            return set()
        now = self._services.clock.seconds()
        ended = {id for id, time in speaker.endings.items() if now - time < seconds}
        speaker.endings.clear()
        return ended

    def _tell_all(self) -> None:
        viewers = self._audience.viewers
        match = self._match
        self._speakers = {one: told for one, told in self._speakers.items() if one in viewers}
        for session in list(viewers):
            self._tell(session, self._circle_of(session.seat))
        if match and match.game.tick_rate and viewers:
            self._alarm.set(_POLL_SECONDS, self._guard.run, self._tell_all)

    def _tell(self, session: Session, circle: _Circle) -> None:
        """Tell a session who hears it, unless it knows."""
        if session not in self._speakers:
            self._speakers[session] = _Speaker(is_due=True)
        speaker = self._speakers[session]
        has_changed = circle != speaker.circle
        # A person takes it for granted that everyone hears.
        is_reminded = speaker.is_due and (session.is_json or circle != _EVERYONE)
        # Whoever types while nobody hears is typing ahead, for those who will.
        if has_changed and speaker.circle != _NOBODY:
            speaker.endings[speaker.circle.id] = self._services.clock.seconds()
        if has_changed or is_reminded:
            event = ChatHearers(circle.words, self._world, circle.to, list(circle.seats), circle.id)
            self._audience.tell(event.encoded(), [session])
        speaker.circle = circle
        speaker.is_due = False


def _ask(match: Match, seat: int) -> _Circle:
    """Ask the game who hears a seat."""
    game = match.game
    seats = match.hearers(seat)
    if seats is None:
        return _EVERYONE
    if not seats:
        return _NOBODY
    rivals = game._rivals_of(seat)
    mates = [one for one in game.present if one != seat and one not in rivals]
    names = tuple(match.state.players[one].name for one in seats)
    return _Circle("team" if seats == mates else "some", tuple(seats), names)
