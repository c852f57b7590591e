"""A match on the server: gives it time and bots, and passes on what it has to tell."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure

from gamesrv.engine.match import Match
from gamesrv.game import Refused
from gamesrv.game.state import Player
from gamesrv.model.identity import Identity
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.bots import Bot

if TYPE_CHECKING:
    from gamesrv.server.worlds.world import World

# How often a timer looks again while match time stands still.
_PAUSED_POLL = 0.1


class Live:
    __slots__ = (
        "_alarm",
        "_alarm_due",
        "_audience",
        "_bots",
        "_frames",
        "_match_clock",
        "_rate",
        "_server",
        "_world",
        "_zero",
        "is_running",
        "is_under_way",
        "match",
        "people",
        "players",
    )

    def __init__(
        self, world: "World", match: Match, players: list[Player], people: list[Identity | None]
    ) -> None:
        self._world, self.match = world, match
        self._server, self._audience = world.server, world.audience
        self._frames = world.audience.frames
        self._match_clock = world.server.match_clock
        self._rate = match.game.tick_rate
        #: Who began it, and who holds or last held each seat.
        self.players, self.people = players, people
        #: Whether everyone has been ready at some point. From then on, leaving is giving up.
        self.is_under_way = False
        self.is_running = False
        self._bots: dict[int, Bot] = {}
        self._zero = 0.0
        self._alarm: IDelayedCall | None = None
        self._alarm_due = 0.0
        for seat in match.game.present:
            self.seat(seat, people[seat])

    def _guarded(self, function: Callable[..., object], *args: object) -> None:
        with self._world.acting():
            function(*args)

    def seat(self, seat: int, person: Identity | None) -> None:
        self.people[seat : seat + 1] = [person]
        if level := self.match.state.players[seat].bot:
            clock, pool = self._server.clock, self._server.bot_pool
            self._bots[seat] = Bot(self.match, seat, level, clock, pool, self._guarded, self.play)
            self._audience.regroup()

    # Time.

    def run(self) -> None:
        """Let match time pass."""
        self.is_running = self.is_under_way = True
        if self._rate:
            self._server.ticker.add(self._rate, self._tick)
            self._server.committer.keep_saving(self._world.log, True)
        else:
            self._match_clock.acquire()
            self._zero = self._match_clock.seconds() - self.match.state.now
            self._set_alarm()
        for bot in self._bots.values():
            bot.look()

    def stop(self) -> None:
        if not self.is_running:
            return
        self.is_running = False
        for bot in self._bots.values():
            bot.stop()
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None
        if self._rate:
            self._server.ticker.remove(self._rate, self._tick)
            self._server.committer.keep_saving(self._world.log, False)
        else:
            self._match_clock.release()

    def catch_up(self) -> None:
        """Bring a match without ticks to the present, which may fire timers and end it."""
        if self.is_running and not self._rate:
            self.match.advance(round(self._match_clock.seconds() - self._zero, 3))
            self.publish()

    def _tick(self) -> None:
        match = self.match
        try:
            if not match.tick():
                self._frames.send(match)
                return
            # The last picture gives the result away, so it goes as a state, through the gate.
            if not match.state.result:
                self._frames.send(match)
            self.publish(has_frames=True)
        except Exception:
            self._world.crash(Failure())

    def _set_alarm(self) -> None:
        due = self.match.next_due
        # A turn clock is set again on every move. An alarm that rings early costs less.
        if due is None or (self._alarm and self._alarm_due <= due):
            return
        if self._alarm:
            self._alarm.cancel()
        wait = due + 0.0005 - (self._match_clock.seconds() - self._zero)
        wait = max(wait, _PAUSED_POLL if self._match_clock.is_paused else 0.001)
        self._alarm, self._alarm_due = self._server.clock.callLater(wait, self._ring), due

    def _ring(self) -> None:
        self._alarm = None
        with self._world.acting():
            self.catch_up()
        if self.is_running:
            self._set_alarm()

    # Inputs and output.

    def play_for(self, session: Session, seat: int, text: str, turn: int | None) -> None:
        try:
            if (reason := self.play(seat, text, turn)) is not None:
                self._world.refuse(session, reason)
        except Exception:
            self._world.crash(Failure())

    def play(self, seat: int, text: str, turn: int | None) -> str | None:
        """Gives the reason if the input is refused."""
        match, has_frames = self.match, self.is_running and self._rate > 0
        if not has_frames:
            self.catch_up()
            if not match.state.players[seat].present:
                return "You have no seat in this match"
        try:
            if match.play(seat, text, turn) or not self.is_running:
                if not self.is_running:
                    match.game.show()
                self.publish(has_frames=has_frames)
        except Refused as refused:
            return str(refused)
        except Exception:
            self._world.crash(Failure(), culprit=seat)
        return None

    def publish(self, *, has_frames: bool = False) -> None:
        """With frames, programs need no state, and nothing but a result waits for the disk."""
        match = self.match
        if not (news := match.news()) or self._world.outcome:
            return
        if match.state.result:
            news.shown += (*match.game.present, None)
            has_frames = False
            self._world.log.changed()
        elif not has_frames:
            self._world.log.played()
        self._audience.publish(match, news, has_frames=has_frames)
        for seat in news.ejected:
            if bot := self._bots.pop(seat, None):
                bot.stop()
        if news.ejected or match.state.result:
            self._world.settle(news.ejected)
        if self.is_running:
            if match.state.timers and not self._rate:
                self._set_alarm()
            for seat, bot in self._bots.items():
                if seat in news.shown:
                    bot.look()
