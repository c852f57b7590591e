"""A match on the server: gives it time and bots, and passes on what it has to tell."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import attrs
import msgspec
from twisted.logger import Logger

from gamesrv.engine.drawings import moves_for
from gamesrv.engine.match import Match
from gamesrv.engine.profiles import load_profile
from gamesrv.engine.rules import has_bot
from gamesrv.engine.stakes import Settlement, Stakes
from gamesrv.engine.version import Version
from gamesrv.game import Player, Refused
from gamesrv.model.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Profile
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.audience import Audience
from gamesrv.server.worlds.bots import Bot
from gamesrv.server.worlds.chat import Chat
from gamesrv.server.worlds.frames import Frames
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.saver import SavedMatch, WorldSaver
from gamesrv.server.worlds.services import Services

# How often a timer looks again while match time stands still.
_PAUSED_POLL = 0.1
_EARLY_SECONDS = 0.1
# As for slow ticks, but these are timers that keep setting themselves again.
_SLOW_SECONDS, _SLOW_RUNS, _SLOW_SHARE = 0.025, 3, 0.2
MOST_FORMER = 500
_log = Logger(namespace="gamesrv")


class Host(Protocol):
    id: int
    version: Version
    services: Services
    guard: Guard
    audience: Audience
    chat: Chat
    saver: WorldSaver

    def refuse(self, session: Session, reason: str, /) -> None: ...

    def moved(self, seat: int, /) -> None: ...

    def settle(self, ejected: list[int], /) -> None:
        """The match has ejected these seats, or has a result."""


@attrs.define(eq=False, repr=False, weakref_slot=False)
class Live:
    """Whoever calls it does so inside the host's guard, except for `play_for`."""

    _host: Host
    match: Match
    #: Who began it, and who holds or last held each seat.
    players: list[Player]
    people: list[Identity | None]

    #: Who held a seat that someone else has taken since, oldest first.
    former: list[Identity] = attrs.Factory(list)

    #: By correspondence: the match time that has passed while no node ran the match.
    missed: float = 0.0
    #: Whether it changes profiles and high scores.
    counts: bool = True
    #: Whether an input was accepted among the entries that have left the match's memory.
    had_moves: bool = False
    #: None unless the match's profiles are to be stored, and have not been for the last time.
    stakes: Stakes | None = None

    is_running: bool = False
    _are_bots_awake: bool = False
    #: The seats that have played before a match with ticks runs, and have not been shown it.
    _early: tuple[int, ...] = ()
    _has_ended: bool = False
    _bots: dict[int, Bot] = attrs.Factory(dict)
    _alarm_due: float | None = None
    _zero: float = 0.0
    _slow_runs: int = 0
    _alarm: Alarm = attrs.field(init=False)
    # Copied here, since each tick and input needs them.
    _rate: int = attrs.field(init=False)
    _guard: Guard = attrs.field(init=False)
    _frames: Frames = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        host, self._rate = self._host, self.match.game.tick_rate
        self._guard, self._frames = host.guard, host.audience.frames
        self._alarm = Alarm(host.services.clock)
        if self.match.game.profile_type and self.counts:
            self.stakes = Stakes(self.match)
        host.chat.follow(self.match)
        for seat in self.match.game.present:
            self._seat(seat, self.people[seat])

    def _seat(self, seat: int, person: Identity | None) -> None:
        before, self.people[seat : seat + 1] = self.people[seat : seat + 1], [person]
        gone = (one for one in (*self.former, *before) if one and one not in self.people)
        self.former = list(gone)[-MOST_FORMER:] if before != [person] else self.former
        if level := self.match.state.players[seat].bot:
            clock, pool = self._host.services.clock, self._host.services.bot_pool
            self._bots[seat] = Bot(
                self._host.version, self.match, seat, level, clock, pool, self._guard.run, self.play
            )
            self._frames.regroup()

    # Time.

    @property
    def next_tick(self) -> int | None:
        return self.match.state.ticks + 1 if self.is_running and self._rate else None

    def run(self) -> None:
        """Let match time pass."""
        services, self.is_running = self._host.services, True
        self._alarm.cancel()
        if self._rate:
            services.ticker.add(self._rate, self._tick, self._slowed)
            services.committer.keep_saving(self._host.saver, True)
        else:
            services.match_clock.acquire()
            self._zero = services.match_clock.seconds() - self.match.state.now - self.missed
            self.missed = 0.0
            self._set_alarm()
        self.wake_bots()

    @property
    def began(self) -> float:
        """Without ticks: the uptime at which its match time was zero."""
        services, now = self._host.services, self.match.state.now + self.missed
        passed = services.match_clock.seconds() - self._zero if self.is_running else now
        return services.uptime.seconds() - passed

    @property
    def waits_for_bot(self) -> bool:
        return any(bot.is_thinking for bot in self._bots.values())

    def wake_bots(self) -> None:
        """Without ticks they move before time runs too, or whoever is next could never move."""
        self._are_bots_awake = self.is_running or not self._rate
        for bot in self._bots.values() if self._are_bots_awake else ():
            bot.look()

    def stop(self) -> None:
        services, was_running = self._host.services, self.is_running
        self.is_running = self._are_bots_awake = False
        self._alarm_due = None
        self._alarm.cancel()
        for bot in self._bots.values():
            bot.stop()
        for session in self._host.audience.viewers:
            session.play = None
        if was_running and self._rate:
            services.ticker.remove(self._rate, self._tick)
            services.committer.keep_saving(self._host.saver, False)
        elif was_running:
            services.match_clock.release()

    def end(self) -> None:
        """Stop for good, and tell nothing more."""
        self.stop()
        self._has_ended = True

    def catch_up(self) -> None:
        """Bring a match without ticks to the present, which may fire timers and end it."""
        if self.is_running and not self._rate:
            now = round(self._host.services.match_clock.seconds() - self._zero, 3)
            timers = self.match.state.timers
            if not (timers and timers[0].due <= now and self._fire_timers(now)):
                self.match.advance(now)
            self.publish()

    def _fire_timers(self, now: float) -> bool:
        """Whether they were so slow that this match's time now stands still for a while."""
        match, clock = self.match, self._host.services.clock
        began, cost = clock.seconds(), 0.0
        while (due := match.next_due) is not None and due <= now and cost < _SLOW_SECONDS:
            match.advance(due)
            cost = clock.seconds() - began
        self._slow_runs = self._slow_runs + 1 if cost >= _SLOW_SECONDS else 0
        if self._slow_runs == _SLOW_RUNS:
            self._slowed(cost)
        if self._slow_runs:
            self._zero += now - match.state.now + cost / _SLOW_SHARE
        return bool(self._slow_runs)

    def _tick(self) -> None:
        if self._guard.meter and self._guard.meter.is_idle:
            self._guard.meter.time(self._tick)
            return
        match = self.match
        try:
            has_news = match.tick()
            if self.stakes:
                self.stakes.check()
            if not has_news:
                self._frames.send(match)
                return
            # The last picture gives the result away, so it goes as a state, through the gate.
            if not match.state.result:
                self._frames.send(match)
            self.publish(has_frames=True)
        except BaseException:
            self._guard.caught()

    def _slowed(self, seconds: float) -> None:
        format = "The game {game} in world {world} takes {ms:.0f} ms at a time, and is slowed"
        _log.warn(format, game=self._host.version.game, world=self._host.id, ms=seconds * 1000)

    def _set_alarm(self) -> None:
        due = self.match.next_due
        # A turn clock is set again on every move. An alarm that rings early costs less.
        if due is None or (self._alarm_due is not None and self._alarm_due <= due):
            return
        clock, self._alarm_due = self._host.services.match_clock, due
        wait = due + 0.0005 - (clock.seconds() - self._zero)
        self._alarm.set(max(wait, _PAUSED_POLL if clock.is_paused else 0.001), self._ring)

    def _ring(self) -> None:
        self._alarm_due = None
        self._guard.run(self.catch_up)
        if self.is_running:
            self._set_alarm()

    # From outside.

    def play_for(self, session: Session, text: str, turn: int | None) -> None:
        if self._guard.meter and self._guard.meter.is_idle:
            self._guard.meter.time(self.play_for, session, text, turn)
            return
        assert session.seat is not None
        try:
            if (reason := self.play(session.seat, text, turn)) is not None:
                self._host.refuse(session, reason)
        except BaseException:
            self._guard.caught()

    def play(self, seat: int, text: str, turn: int | None) -> str | None:
        """Gives the reason if the input is refused."""
        match, has_frames = self.match, self._rate > 0
        if not has_frames:
            self.catch_up()
            if not match.state.players[seat].present:
                return "You have no seat in this match"
        try:
            has_news = match.play(seat, text, turn)
        except Refused as refused:
            self.publish(has_frames=has_frames and self.is_running)
            return str(refused)
        if not self.is_running:
            self._played_early(seat)
        if has_news:
            self.publish(has_frames=has_frames)
        return None

    def _played_early(self, seat: int) -> None:
        self._host.moved(seat)
        if not self._rate:
            return
        # No frames show it yet. Only its sender is shown it, and not for each input.
        self._early += () if seat in self._early else (seat,)
        if not self._alarm.is_set:
            self._alarm.set(_EARLY_SECONDS, self._guard.run, self._show_early)

    def _show_early(self) -> None:
        self.match.game.show(*self._early)
        self._early = ()
        self.publish()

    def join(self, player: Player, person: Identity | None) -> int:
        """Raises Refused when the game does."""
        self._seat(seat := self.match.join(player), person)
        return seat

    def leave(self, seats: list[int]) -> None:
        for count, seat in enumerate(seats, 1):
            if not self.match.state.result:
                self.match.leave(seat, along=seats[count:])
        self._see_off(seats)
        self.publish()

    # Profiles and scores.

    @property
    def has_moves(self) -> bool:
        """Whether the game has accepted an input, from a person or a bot."""
        return self.had_moves or any(kind == "play" for _, kind, _, _ in self.match.journal)

    @property
    def has_stakes(self) -> bool:
        """Whether dropping the match could undo what has happened to somebody's profile."""
        if not self.stakes:
            return False
        rules = type(self.match.game)
        at_start = [load_profile(rules, player.profile) for player in self.players]
        at_present = [player.profile for player in self.match.state.players]
        return self.has_moves or at_start != at_present

    def _see_off(self, seats: list[int]) -> None:
        """Let those who leave a drop-in match take their profiles along.

        What they take was won from the others or lost to them, so those are stored too.
        """
        if seats and self.stakes and self.match.game.drop_in:
            self._store_profiles(self.stakes.settle_now(seats))

    def store_final_profiles(self) -> None:
        """Store the profiles as the match's result has left them."""
        if self.stakes:
            self._store_profiles(self.stakes.settle_now())
            self.stakes = None

    def settle_stakes(self, until: float, first: Sequence[int]) -> None:
        """Store the profiles of a match that will have no result. See `Stakes.settle_latest`."""
        # Taken first, so that a game which hangs while it is settled is not asked again.
        stakes = self.stakes if self.has_stakes else None
        self.stakes = None
        if stakes:
            self._store_profiles(stakes.settle_latest(until, first))

    def _store_profiles(self, settlement: Settlement) -> None:
        host = self._host
        for seat, data in settlement.items():
            if person := self.people[seat]:
                profile = Profile(host.version.game, person.key, host.id, data)
                host.services.committer.batch.profiles.append(profile)

    def _post_scores(self, scores: Iterable[tuple[str, float]]) -> None:
        best, players = self._host.services.committer.batch.scores, self.match.state.players
        people = {one.id: person for one, person in zip(players, self.people, strict=True)}
        for id, points in scores:
            if person := people.get(id):
                key = self._host.version.game, person
                best[key] = max(points, best.get(key, points))

    def cut_short(self, reason: str) -> None:
        """Whoever still has a seat shares first place."""
        self.match.end(-1, reason)
        self.publish()

    def tell_who_is_away(self, seats: list[int]) -> None:
        state = self.match.state
        while self.match.hears_connections and self.is_running and set(seats) != set(state.away):
            self.catch_up()
            seats = [seat for seat in seats if state.players[seat].present]
            if self.is_running and (changed := set(seats) ^ set(state.away)):
                self.match.set_connected(min(changed), min(changed) not in seats)
                self.publish()

    def may_move(self, seat: int) -> bool:
        rules = type(self.match.game)
        if not has_bot(rules):
            return True
        return bool(moves_for(rules, msgspec.json.decode(self.match.view(seat))))

    # To the outside.

    def publish(self, *, has_frames: bool = False) -> None:
        """With frames, programs need no state, and nothing but a result waits for the disk."""
        match = self.match
        if not (news := match.news()) or self._has_ended:
            return
        if self.stakes:
            # Both may raise, which must happen before anyone is shown the change.
            self.stakes.check()
            self._see_off(news.ejected)
        if match.state.result:
            news.shown += (*match.game.present, None)
            has_frames = False
        if not has_frames:
            self._host.saver.played()
        self._host.audience.publish(match, news, has_frames=has_frames)
        self._host.chat.changed()
        if news.scores and self.counts:
            self._post_scores(news.scores)
        if news.ejected or match.state.result:
            for seat in news.ejected:
                if bot := self._bots.pop(seat, None):
                    bot.stop()
            self._host.settle(news.ejected)
        if self.is_running and match.state.timers and not self._rate:
            self._set_alarm()
        if self._are_bots_awake:
            for seat, bot in self._bots.items():
                if seat in news.shown:
                    bot.look()

    def saved(self, journal_size: int, *, is_under_way: bool) -> SavedMatch:
        """Describe the match for a checkpoint, which then takes the entries out of its memory."""
        self.had_moves = self.has_moves
        return SavedMatch(
            version=self._host.version.name,
            snapshot=msgspec.Raw(self.match.snapshot()),
            players=self.players,
            people=self.people,
            is_under_way=is_under_way,
            is_over=self._has_ended,
            journal_size=journal_size,
            former=self.former,
            has_moves=self.had_moves,
            last_resort=self.stakes.last_resort() if self.stakes else {},
            began=self.began if self.match.game.by_correspondence else None,
        )

    @property
    def is_solitary(self) -> bool:
        """Whether the match is one person's, and leaves no record if they walk away from it."""
        game = self.match.game
        return len(self.players) == 1 and not (game.drop_in or game.profile_type)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.match.state.players]

    @property
    def everyone(self) -> tuple[list[Identity | None], list[str]]:
        """People and names: by seat, and then those whose seats others took."""
        return [*self.people, *self.former], [*self.names, *(one.name for one in self.former)]
