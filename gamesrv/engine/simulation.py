"""A match with no server and no reactor, for tests and offline play."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from msgspec.json import decode, encode

from gamesrv.engine.bots import LOOK_SECONDS, BotSchedule, think
from gamesrv.engine.match import Match
from gamesrv.engine.profiles import dump_profile, load_profile, undeclared
from gamesrv.engine.record import Record
from gamesrv.engine.rules import Rules, options_type, parse_options, seats_for
from gamesrv.engine.stakes import settle_copy
from gamesrv.engine.state.snapshot import MOST_MEGABYTES, CannotKeep
from gamesrv.engine.state.unsharing import own_copy, too_large_variables
from gamesrv.game import Refused
from gamesrv.game.chance import Random
from gamesrv.game.state import Event, Level, Player, Result

#: A function from a view to an input, or to None to wait.
Strategy = Callable[[Any], str | None]


def _as_stored(rules: Rules, player: Player) -> Player:
    """With an id and a profile as a server gives them."""
    if not isinstance(player, Player):
        raise TypeError(f"seated takes a list such as [Player('ann')], not one with {player!r}")
    loaded = load_profile(rules, player.profile)
    if player.profile and not rules.profile_type:
        raise ValueError(f"{rules.__name__} has no profile_type, so it takes no profile")
    for path in undeclared(decode(encode(player.profile)), loaded):
        raise ValueError(f"A {type(loaded).__name__} has no field {'.'.join(path)}")
    profile = decode(dump_profile(rules, loaded)) if rules.profile_type else None
    return Player(
        player.name, player.bot, True, "" if player.bot else player.id or player.name, profile
    )


class Simulation:
    """Takes a game's options as keywords. As on a server, bots' seats follow the people's."""

    def __init__(
        self, rules: Rules, *, seed: str = "", seated: Sequence[Player] = (), **options: Any
    ) -> None:
        for name in too_large_variables(rules):
            advice = "if it never changes, write its name in capitals"
            raise CannotKeep(name, f"with it, the state is over {MOST_MEGABYTES} MB; {advice}")
        parsed = parse_options(rules, {"players": len(seated), **options} if seated else options)
        self.rules = rules
        players = seated or [
            Player(f"player{seat}", None if seat < parsed.players else parsed.level)
            for seat in range(seats_for(rules, parsed.players))
        ]
        self.players = [_as_stored(rules, player) for player in players]
        self._options = parsed
        self.restart(seed)

    def restart(self, seed: str) -> None:
        """Begin a new match, with the same options and players."""
        self.match = Match.begin(self.rules, self._options, seed, self.players)
        self._events: list[Event] = []
        self._scores: dict[str, float] = {}
        self._bots: dict[int, BotSchedule] = {}

    def copy(self) -> Self:
        """The same match, which goes on by itself. It has the same chance to come."""
        self._collect()
        # Entries and events never change, so the past is shared rather than walked.
        past = {id(one): one[:] for one in (self.match.journal, self._events)}
        other = object.__new__(type(self))
        vars(other).update(own_copy(self.rules, vars(self), past))
        return other

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """For pickle, which cannot store a game by itself. The match goes as its snapshot."""
        self._collect()
        stored = dict(vars(self))
        stored["match"] = self.match.snapshot(), self.match.journal
        stored["_options"] = encode(self._options)
        return stored

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        snapshot, journal = stored["match"]
        self.match = Match.restore(self.rules, snapshot)
        self.match.journal = journal
        self._options = decode(stored["_options"], type=options_type(self.rules))

    @property
    def game(self) -> Any:
        """The game itself, for a test to arrange or inspect."""
        return self.match.game

    @property
    def result(self) -> Result | None:
        return self.match.state.result

    def play(self, seat: int, text: str, turn: int | None = None) -> None:
        """Raises Refused when the game does."""
        self.match.play(seat, text.strip(), turn)
        self._check_stakes()

    @property
    def scores(self) -> dict[str, float]:
        """The best that each person has posted, by id, which is their name unless one is given."""
        self._collect()
        return self._scores

    def join(self, name: str = "latecomer", profile: object = None) -> int:
        return self.match.join(_as_stored(self.rules, Player(name, profile=profile)))

    def leave(self, seat: int) -> None:
        if not self.result:
            self.match.leave(seat)
            self._check_stakes(has_left=True)

    def drop(self, seat: int) -> None:
        """The seat's connection is lost."""
        if not self.result and seat not in self.match.state.away:
            self.match.set_connected(seat, False)

    def come_back(self, seat: int) -> None:
        if not self.result and seat in self.match.state.away:
            self.match.set_connected(seat, True)

    def advance(self, seconds: float) -> None:
        """Run the ticks and timers of so much match time."""
        if rate := self.rules.tick_rate:
            self.match.advance((self.match.state.ticks + round(seconds * rate)) / rate)
        else:
            self.match.advance(round(self.match.state.now + seconds, 6))
        self._check_stakes()

    def _check_stakes(self, *, has_left: bool = False) -> None:
        """Raise where a server would: at a profile that cannot be stored, or be settled."""
        if not self.rules.profile_type:
            return
        self.match.check_profiles()
        if has_left and self.rules.drop_in:
            settle_copy(self.match)

    def view(self, seat: int | None) -> Any:
        """What a seat, or with None a watcher, sees, as a client decodes it."""
        return decode(self.match.view(seat))

    def drawing(self, seat: int | None) -> str:
        return self.rules.draw(self.view(seat))

    def hearers(self, seat: int) -> list[int] | None:
        """The other seats that hear this one's chat, or None for everyone."""
        return None if self.result else self.match.hearers(seat)

    def events(self, seat: int | None, *names: str) -> list[dict[str, Any]]:
        """The events that a seat or watcher has got so far: all, or those of these names."""
        self._collect()
        events = (decode(event.json) for event in self._events if event.is_for(seat))
        return [event for event in events if not names or event["event"] in names]

    def record(self) -> Record:
        return Record.of(self.match, self.players)

    def autoplay(
        self,
        strategies: Mapping[int, Strategy | Level],
        *,
        seconds: float = 3600,
        refused: Callable[[int, str, Refused], None] | None = None,
    ) -> Result | None:
        """Let functions, or the game's bot at a level, play these seats as they would on a server.

        It stops at the result, after so much match time, or when nothing more can happen.
        `refused` is told the seat, the input and the reason when the game turns one down.
        """
        match, end = self.match, self.match.state.now + seconds
        chance = Random(f"bots:{match.state.random.seed}:{len(match.journal)}")
        planned: dict[int, tuple[float, str, int]] = {}
        self._bots = {seat: BotSchedule() for seat in strategies}
        functions = [seat for seat, strategy in strategies.items() if callable(strategy)]
        look_ticks = max(1, round(LOOK_SECONDS * self.rules.tick_rate))
        while not self.result:
            self._collect()
            if self.rules.tick_rate and not match.state.ticks % look_ticks:
                self._show(functions)
            for seat in match.game.present:
                if seat in strategies and (plan := self._plan(seat, strategies[seat], chance)):
                    planned[seat] = plan
            # With ticks, inputs land between them, as on a server.
            dues = [] if self.rules.tick_rate else [due for due, _, _ in planned.values()]
            soonest = min((due for due in (match.next_due, *dues) if due is not None), default=None)
            if soonest is None or soonest > end:
                break
            match.advance(soonest)
            for seat, (due, text, turn) in sorted(planned.items()):
                if due > soonest:
                    continue
                del planned[seat]
                self._bots[seat].is_answering = False
                try:
                    if seat in match.game.present:
                        self.play(seat, text, turn)
                except Refused as refusal:
                    if refused and not self.result:
                        refused(seat, text, refusal)
        self._check_stakes()
        return self.result

    def _plan(
        self, seat: int, strategy: Strategy | Level, chance: Random
    ) -> tuple[float, str, int] | None:
        """If the seat's bot is asked now and answers: when that lands, the input and its turn."""
        schedule, level = self._bots[seat], None if callable(strategy) else strategy
        if not (question := schedule.question(self.match, seat, level)):
            return None
        if callable(strategy):
            text = strategy(decode(question.view))
        else:
            text = think(self.rules, question.view, strategy, chance)
        schedule.is_answering = text is not None
        # A moment must pass, or two eager strategies could hold time still for ever.
        due = round(self.match.state.now + max(question.delay, 0.001), 6)
        return None if text is None else (due, str(text), question.turn)

    def _collect(self) -> None:
        if news := self.match.news():
            self._events += news.events
            self._show(news.shown)
            for id, points in news.scores:
                self._scores[id] = max(points, self._scores.get(id, points))

    def _show(self, seats: Iterable[int | None]) -> None:
        for seat in seats:
            if seat in self._bots:
                self._bots[seat].is_shown = True
