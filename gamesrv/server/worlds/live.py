"""A match on the server: gives it time, inputs and bots, and sends out what it has to tell."""

from collections.abc import Callable, Sequence

import attrs
import msgspec
from twisted.logger import Logger

from gamesrv.alarm import Alarm
from gamesrv.engine.drawings import moves_for
from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import has_bot
from gamesrv.engine.sight.sight import TooMuch
from gamesrv.engine.versions.version import Version
from gamesrv.game import Player, Refused
from gamesrv.model.identity import Identity
from gamesrv.protocol.sentences import Sentence, reason_for
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.bots import Bot
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.lag_probes import LagProbes
from gamesrv.server.worlds.output.audience import Audience
from gamesrv.server.worlds.output.chat import Chat
from gamesrv.server.worlds.output.frames import Frames
from gamesrv.server.worlds.seats.participants import Participants
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.storage.profiles import Earnings
from gamesrv.server.worlds.storage.saved import SavedMatch
from gamesrv.server.worlds.storage.saver import WorldSaver
from gamesrv.server.worlds.timers import Timers

# Before a match with ticks runs, a player is shown their inputs no more often than this.
_EARLY_SHOW_SECONDS = 0.1
# A clock that has moved by less is no news. A game may well set its clock again on every tick.
_CLOCK_TOLERANCE_SECONDS = 0.5
_log = Logger(namespace="gamesrv")


@attrs.frozen
class Report:
    """What has happened in a match that its world must act on."""

    has_result: bool = False
    #: The seats that the game has ejected.
    ejected: Sequence[int] = ()
    #: Whether a game with ticks has set or cancelled its turn clock, which frames do not tell.
    has_new_clock: bool = False


@attrs.define(eq=False, repr=False, weakref_slot=False, kw_only=True)
class Live:
    """A match that is being played, or whose result is still on show.

    A method that changes the match returns a `Report` if the world must act. Inputs, ticks and
    timers do not pass through the world, so their reports go to `on_report` instead.

    Call it inside the world's guard. Only `play_for` guards itself.
    """

    match: Match
    participants: Participants
    earnings: Earnings
    _world: int
    _version: Version
    _services: Services
    _guard: Guard
    _audience: Audience
    _chat: Chat
    _saver: WorldSaver
    _on_report: Callable[[Report], None]
    #: Is told each seat whose input is accepted before the match's time runs.
    _on_early_move: Callable[[int], None]

    #: Whether match time passes.
    is_running: bool = attrs.field(default=False, init=False)
    _has_ended: bool = attrs.field(default=False, init=False)
    #: Whether an input was accepted among the entries that have left the match's memory.
    _had_moves: bool = attrs.field(default=False, init=False)
    _bots: dict[int, Bot] = attrs.field(factory=dict, init=False)
    _are_bots_awake: bool = attrs.field(default=False, init=False)
    #: The seats that have played before a match with ticks runs, and have not been shown it.
    _unshown_movers: tuple[int, ...] = attrs.field(default=(), init=False)
    _show_alarm: Alarm = attrs.field(init=False)
    #: None in a game with ticks, which gets its time from the server's ticker.
    _timers: Timers | None = attrs.field(default=None, init=False)
    #: None unless the game has both controls and a space.
    lag_probes: LagProbes | None = attrs.field(default=None, init=False)
    #: In a game with ticks: its timers as they were last seen, and the clock as it was last told.
    _seen_timers: object = attrs.field(default=None, init=False)
    _clock_due: float | None = attrs.field(default=None, init=False)
    # These two are copied here, since each tick and input needs them.
    _tick_rate: int = attrs.field(init=False)
    _frames: Frames = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self._tick_rate = self.match.game.tick_rate
        self._frames = self._audience.frames
        self._show_alarm = Alarm(self._services.clock)
        self._clock_due = self._due_of_clock()
        if not self._tick_rate:
            self._timers = Timers(self.match, self._services)
        if self.match.sight and self.match.controls_type:
            self.lag_probes = LagProbes(self.match, self._audience.viewers, self._services.clock)
        for seat in self.match.game.present:
            self._add_any_bot(seat)

    # What the world may ask.

    @property
    def names(self) -> list[str]:
        """The players' names, by seat."""
        return [player.name for player in self.match.state.players]

    @property
    def all_names(self) -> list[str]:
        """A name for each of `participants.everyone`."""
        return [*self.names, *(person.name for person in self.participants.former)]

    @property
    def next_tick(self) -> int | None:
        return self.match.state.ticks + 1 if self.is_running and self._tick_rate else None

    @property
    def began(self) -> float:
        """For a match without ticks: the server's uptime at which its match time was zero."""
        assert self._timers
        return self._timers.began

    @property
    def waits_for_bot(self) -> bool:
        return any(bot.is_thinking for bot in self._bots.values())

    @property
    def has_moves(self) -> bool:
        """Whether the game has accepted an input, from a person or a bot."""
        return self._had_moves or any(kind == "play" for _, kind, _, _ in self.match.journal)

    @property
    def has_stakes(self) -> bool:
        """Whether dropping the match could undo what has happened to somebody's profile."""
        if not self.earnings.stakes:
            return False
        return self.has_moves or self.earnings.have_profiles_changed

    def may_move(self, seat: int) -> bool:
        """Whether a seat has a move. If the game does not list its moves, every seat has."""
        rules = type(self.match.game)
        if not has_bot(rules):
            return True
        try:
            view = msgspec.json.decode(self.match.view(seat))
        except TooMuch:
            return True
        return bool(moves_for(rules, view))

    # Time.

    def run(self) -> None:
        """Let match time pass."""
        self.is_running = True
        self._show_alarm.cancel()
        if self._timers:
            self._timers.start()
            self._timers.set_alarm(self._timer_is_due)
        else:
            self._services.ticker.add(self._tick_rate, self._tick, self._slowed)
            self._services.committer.keep_saving(self._saver, True)
        if self.lag_probes:
            self.lag_probes.start()
        self.wake_bots()

    def stop(self) -> None:
        """Hold match time and the bots, and lead every input through the world again."""
        was_running = self.is_running
        self.is_running = False
        self._are_bots_awake = False
        self._show_alarm.cancel()
        for bot in self._bots.values():
            bot.stop()
        for session in self._audience.viewers:
            session.send_inputs_to(None)
        if not was_running:
            return
        if self.lag_probes:
            self.lag_probes.stop()
        if self._timers:
            self._timers.stop()
        else:
            self._services.ticker.remove(self._tick_rate, self._tick)
            self._services.committer.keep_saving(self._saver, False)

    def end(self) -> None:
        """Stop for good, and tell nothing more."""
        self.stop()
        self._has_ended = True

    def catch_up(self) -> Report | None:
        """Bring a running match without ticks to the present, which may fire its timers."""
        if not (self.is_running and self._timers):
            return None
        if slow_seconds := self._timers.catch_up():
            self._slowed(slow_seconds)
        return self.publish()

    def _timer_is_due(self) -> None:
        self._guard.run(self._catch_up_and_report)

    def _catch_up_and_report(self) -> None:
        if report := self.catch_up():
            self._on_report(report)

    def _tick(self) -> None:
        # This does what `Guard.run` would, without the cost of a further call on each tick.
        if self._guard.meter and self._guard.meter.is_idle:
            self._guard.meter.time(self._tick)
            return
        match = self.match
        try:
            has_news = match.tick()
            if stakes := self.earnings.stakes:
                stakes.check()
            if match.state.timers is not self._seen_timers and not match.state.result:
                self._report_any_new_clock()
            if not has_news:
                self._frames.send(match)
                return
            # The last picture gives the result away, so it goes as a state, through the gate.
            if not match.state.result:
                self._frames.send(match)
            self._publish_and_report(has_frames=True)
        except BaseException:
            self._guard.caught()

    def _due_of_clock(self) -> float | None:
        return next((timer.due for timer in self.match.state.timers if timer.shown), None)

    def _report_any_new_clock(self) -> None:
        self._seen_timers = self.match.state.timers
        due = self._due_of_clock()
        told = self._clock_due
        if due is None or told is None:
            is_new = due != told
        else:
            is_new = abs(due - told) >= _CLOCK_TOLERANCE_SECONDS
        if is_new:
            self._clock_due = due
            self._on_report(Report(has_new_clock=True))

    def _slowed(self, seconds: float) -> None:
        format = "The game {game} in world {world} takes {ms:.0f} ms at a time, and is slowed"
        _log.warn(format, game=self._version.game, world=self._world, ms=seconds * 1000)

    # Inputs.

    def play_for(self, session: Session, text: str, turn: int | None) -> None:
        """Apply an input of a seated session, and tell it if the input is refused."""
        # This does what `Guard.run` would, without the cost of a further call on each input.
        if self._guard.meter and self._guard.meter.is_idle:
            self._guard.meter.time(self.play_for, session, text, turn)
            return
        assert session.seat is not None
        try:
            refusal = self.play(session.seat, text, turn)
            if refusal is not None:
                self._audience.refuse(session, refusal)
        except BaseException:
            self._guard.caught()

    def play(self, seat: int, text: str, turn: int | None) -> Sentence | None:
        """Apply an input. Gives the reason if it is refused."""
        match = self.match
        has_ticks = self._tick_rate > 0
        if not has_ticks:
            # A timer may eject the sender, and a bot then take their seat.
            sender = match.state.players[seat]
            if report := self.catch_up():
                self._on_report(report)
            if not sender.present:
                return Sentence("not_seated", "You have no seat in this match")
        try:
            has_news = match.play(seat, text, turn)
        except Refused as refused:
            self._publish_and_report(has_frames=has_ticks and self.is_running)
            return reason_for(refused)
        if not self.is_running:
            self._played_early(seat)
        if has_news and (report := self.publish(has_frames=has_ticks)):
            self._on_report(report)
        return None

    def _played_early(self, seat: int) -> None:
        self._on_early_move(seat)
        if not self._tick_rate:
            return
        # No frames show the input yet, so its sender is sent a view.
        if seat not in self._unshown_movers:
            self._unshown_movers += (seat,)
        if not self._show_alarm.is_set:
            self._show_alarm.set(_EARLY_SHOW_SECONDS, self._guard.run, self._show_early_movers)

    def _show_early_movers(self) -> None:
        self.match.game.show(*self._unshown_movers)
        self._unshown_movers = ()
        self._publish_and_report(has_frames=False)

    # Players.

    def join(self, player: Player, person: Identity | None, seat: int) -> None:
        """Seat a latecomer. Raises Refused if the game does. Call `publish` afterwards."""
        self.match.join(player, seat)
        self.participants.seat(seat, person)
        self._add_any_bot(seat)

    def leave(self, seats: list[int]) -> Report | None:
        """These seats give up together."""
        for index, seat in enumerate(seats):
            self._remove_any_bot(seat)
            if not self.match.state.result:
                self.match.leave(seat, along=seats[index + 1 :])
        self.earnings.see_off(seats)
        return self.publish()

    def cut_short(self, reason: str) -> Report | None:
        """End the match without asking its game. Whoever still has a seat shares first place."""
        self.match.end(-1, reason)
        return self.publish()

    def set_connected(self, seat: int, *, is_connected: bool) -> Report | None:
        self.match.set_connected(seat, is_connected)
        return self.publish()

    def wake_bots(self) -> None:
        """Let the bots move, unless a match with ticks has yet to run.

        Without ticks they move before time runs too, or else whoever is next could never move.
        """
        self._are_bots_awake = self.is_running or not self._tick_rate
        if self._are_bots_awake:
            for bot in self._bots.values():
                bot.look()

    def _add_any_bot(self, seat: int) -> None:
        level = self.match.state.players[seat].bot
        if not level:
            return
        self._bots[seat] = Bot(
            version=self._version,
            match=self.match,
            seat=seat,
            level=level,
            clock=self._services.clock,
            pool=self._services.bot_pool,
            guarded=self._guard.run,
            play=self.play,
        )
        self._frames.regroup()

    def _remove_any_bot(self, seat: int) -> None:
        if bot := self._bots.pop(seat, None):
            bot.stop()
            self._frames.regroup()

    # Output.

    def publish(self, *, has_frames: bool = False) -> Report | None:
        """Send the match's new events and views to its sessions and bots.

        If frames show the change, programs need no view, and only a result waits for the disk.
        """
        match = self.match
        news = match.news()
        if not news or self._has_ended:
            return None
        if self.earnings.stakes:
            # Both may raise, which must happen before anyone is shown the change.
            self.earnings.stakes.check()
            self.earnings.see_off(news.ejected)
        if match.state.result:
            news.shown += (*match.game.present, None)
            has_frames = False
        if not has_frames:
            self._saver.played()
        # A state would repeat all the things of a space, where the next frame has only the change.
        next_frame_will_do = bool(match.sight and self.next_tick and not match.state.result)
        self._audience.publish(match, news, has_frames=has_frames or next_frame_will_do)
        self._chat.changed()
        if news.scores:
            self.earnings.post_scores(news.scores)
        for seat in news.ejected:
            self._remove_any_bot(seat)
        if match.state.result:
            return Report(has_result=True, ejected=news.ejected)
        if self._timers and match.state.timers:
            self._timers.set_alarm(self._timer_is_due)
        if self._are_bots_awake:
            for seat, bot in self._bots.items():
                if seat in news.shown:
                    bot.look()
        return Report(ejected=news.ejected) if news.ejected else None

    def _publish_and_report(self, *, has_frames: bool) -> None:
        if report := self.publish(has_frames=has_frames):
            self._on_report(report)

    # Checkpoints.

    def saved(self, journal_size: int, *, is_under_way: bool, may_sleep: bool) -> SavedMatch:
        """Describe the match for a checkpoint, which then takes the entries out of its memory."""
        self._had_moves = self.has_moves
        stakes = self.earnings.stakes
        return SavedMatch(
            version=self._version.name,
            snapshot=msgspec.Raw(self.match.snapshot()),
            players=self.participants.first_players,
            people=self.participants.people,
            is_under_way=is_under_way,
            is_over=self._has_ended,
            journal_size=journal_size,
            former=self.participants.former,
            began=self._timers.began if may_sleep and self._timers else None,
            has_moves=self._had_moves,
            last_resort=stakes.last_resort() if stakes else {},
        )

    def recall(self, saved: SavedMatch, entries: Sequence[Entry], excused_seconds: float) -> None:
        """Take up what `saved` wrote down. The match has been replayed with `entries` since.

        Nobody could move during the last `excused_seconds`, so those do not count as match time.
        """
        self._had_moves = saved.has_moves
        if self.earnings.stakes:
            self.earnings.stakes.recall(bytes(saved.snapshot), entries, saved.last_resort)
        if self._timers and saved.began is not None:
            self._timers.count_from(saved.began + excused_seconds)
