"""A match with no server and no reactor, for tests and offline play."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

from msgspec.json import decode, encode

from gamesrv.engine import house_bots
from gamesrv.engine.bots import LOOK_SECONDS, BotSchedule, think
from gamesrv.engine.drawings import draw
from gamesrv.engine.match import Match
from gamesrv.engine.profiles import dump_profile, load_profile, undeclared
from gamesrv.engine.record import Record
from gamesrv.engine.rules import Rules, options_type, parse_options, seats_for
from gamesrv.engine.stakes import settle_copy
from gamesrv.engine.state.snapshot import MOST_MEGABYTES, CannotKeep
from gamesrv.engine.state.unsharing import own_copy, too_large_variables
from gamesrv.game import Options, Refused
from gamesrv.game.chance import Random
from gamesrv.game.controls import Controls
from gamesrv.game.state import Event, Level, Player, Result

#: A function from a view to an input, or to None to wait.
Strategy = Callable[[Any], str | Controls | None]


class _Plan(NamedTuple):
    """An input that a bot has chosen, which lands at the match time `due`."""

    due: float
    text: str
    turn: int


def _as_stored(rules: Rules, player: Player) -> Player:
    """A player as a server would hand them to a match: with an id, and a profile as plain data."""
    if not isinstance(player, Player):
        raise TypeError(f"seated takes a list such as [Player('ann')], not one with {player!r}")
    loaded = load_profile(rules, player.profile)
    if player.profile and not rules.profile_type:
        raise ValueError(f"{rules.__name__} has no profile_type, so it takes no profile")
    path = next(undeclared(decode(encode(player.profile)), loaded), None)
    if path is not None:
        raise ValueError(f"A {type(loaded).__name__} has no field {'.'.join(path)}")
    profile = decode(dump_profile(rules, loaded)) if rules.profile_type else None
    player_id = player.id or player.name
    if player.bot:
        player_id = ""
    return Player(player.name, player.bot, present=True, id=player_id, profile=profile)


def _first_players(rules: Rules, options: Options) -> list[Player]:
    """The people that these options ask for, and then the bots that a server would add."""
    players = [Player(f"player{seat}") for seat in range(options.players)]
    size = seats_for(rules, max(options.players, rules.fill_with_bots))
    for seat in range(options.players, size):
        name = house_bots.house_bot_name(seat) if rules.fill_with_bots else f"player{seat}"
        players.append(Player(name, options.level))
    return players


class Simulation:
    """One match, whose inputs and time the caller controls.

    It takes a game's options as keywords. As on a server, bots' seats follow the people's, and
    bots fill it by the game's `fill_with_bots`. With `seated`, there are only those players.
    """

    def __init__(
        self, rules: Rules, *, seed: str = "", seated: Sequence[Player] = (), **options: Any
    ) -> None:
        too_large = too_large_variables(rules)
        if too_large:
            problem = f"with it, the state is over {MOST_MEGABYTES} MB"
            advice = "if it never changes, write its name in capitals"
            raise CannotKeep(too_large[0], f"{problem}; {advice}")
        if seated:
            options = {"players": len(seated), **options}
        parsed = parse_options(rules, options)
        self.rules = rules
        self._stays_filled = rules.drop_in and bool(rules.fill_with_bots) and not seated
        players = seated or _first_players(rules, parsed)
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
        """An independent copy of this simulation, which has the same chance to come."""
        self._collect()
        # Entries and events never change, so shallow copies of these two long lists will do.
        past = {id(history): history[:] for history in (self.match.journal, self._events)}
        other = object.__new__(type(self))
        vars(other).update(own_copy(self.rules, vars(self), past))
        return other

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """The state for pickle, which cannot store a game. The match goes as its snapshot."""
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

    def play(self, seat: int, text: str | Controls, turn: int | None = None) -> None:
        """Send a seat's input, or set its controls. Raises Refused when the game does."""
        if isinstance(text, Controls):
            text = str(text)
        self.match.play(seat, text.strip(), turn)
        self._keep_filled()
        self._check_stakes()

    @property
    def scores(self) -> dict[str, float]:
        """The best that each person has posted, by id, which is their name unless one is given."""
        self._collect()
        return self._scores

    def join(self, name: str = "latecomer", profile: object = None) -> int:
        """Seat a late joiner in a drop-in game, and return their seat. It may be a bot's."""
        player = _as_stored(self.rules, Player(name, profile=profile))
        seat = house_bots.giving_way(self.match, player)
        bot = None
        if seat is not None and not self.result:
            leaver = self.game.players[seat]
            bot = _as_stored(self.rules, Player(leaver.name, leaver.bot))
            self.match.leave(seat)
        try:
            return self.match.join(player, seat)
        except Refused:
            if bot:
                with suppress(Refused):
                    self.match.join(bot, seat)
            raise
        finally:
            self._keep_filled()

    def _keep_filled(self) -> None:
        """Have house bots leave and join as on a server, for as long as a person is playing."""
        if not self._stays_filled:
            return
        match = self.match
        if all(match.state.players[seat].bot for seat in match.game.present):
            return
        for seat in house_bots.surplus(match):
            if not self.result:
                match.leave(seat)
        with suppress(Refused):
            for seat in house_bots.vacancies(match):
                bot = Player(house_bots.house_bot_name(seat), self._options.level)
                match.join(_as_stored(self.rules, bot), seat)

    def leave(self, seat: int) -> None:
        if not self.result:
            self.match.leave(seat)
            self._keep_filled()
            self._check_stakes(has_left=True)

    def drop(self, seat: int) -> None:
        """Tell the game that a seat's connection is lost."""
        if not self.result and seat not in self.match.state.away:
            self.match.set_connected(seat, False)

    def come_back(self, seat: int) -> None:
        """Tell the game that a seat's connection is back."""
        if not self.result and seat in self.match.state.away:
            self.match.set_connected(seat, True)

    def advance(self, seconds: float) -> None:
        """Run the ticks and timers of so much match time."""
        if rate := self.rules.tick_rate:
            self.match.advance((self.match.state.ticks + round(seconds * rate)) / rate)
        else:
            self.match.advance(round(self.match.state.now + seconds, 6))
        self._keep_filled()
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
        """A seat's view, or with None a watcher's, as the text that a terminal would show."""
        return draw(self.rules, self.view(seat))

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
        match = self.match
        end = match.state.now + seconds
        chance = Random(f"bots:{match.state.random.seed}:{len(match.journal)}")
        planned: dict[int, _Plan] = {}
        self._bots = {seat: BotSchedule() for seat in strategies}
        functions = [seat for seat, strategy in strategies.items() if callable(strategy)]
        look_ticks = max(1, round(LOOK_SECONDS * self.rules.tick_rate))
        while not self.result:
            self._collect()
            if self.rules.tick_rate and match.state.ticks % look_ticks == 0:
                self._show(functions)
            for seat in match.game.present:
                if seat in strategies:
                    plan = self._plan(seat, strategies[seat], chance)
                    if plan is not None:
                        planned[seat] = plan
            soonest = match.next_due
            # With ticks, inputs land only between them, as on a server.
            if not self.rules.tick_rate:
                for plan in planned.values():
                    if soonest is None or plan.due < soonest:
                        soonest = plan.due
            if soonest is None or soonest > end:
                break
            match.advance(soonest)
            for seat, plan in sorted(planned.items()):
                if plan.due > soonest:
                    continue
                del planned[seat]
                self._bots[seat].note_answered()
                try:
                    if seat in match.game.present:
                        self.play(seat, plan.text, plan.turn)
                except Refused as refusal:
                    if refused and not self.result:
                        refused(seat, plan.text, refusal)
        self._check_stakes()
        return self.result

    def _plan(self, seat: int, strategy: Strategy | Level, chance: Random) -> _Plan | None:
        """Ask a seat's bot for its next input. Gives None if it is not asked now, or waits."""
        schedule = self._bots[seat]
        level = None if callable(strategy) else strategy
        question = schedule.question(self.match, seat, level)
        if question is None:
            return None
        if callable(strategy):
            text = strategy(decode(question.view))
        else:
            text = think(self.rules, question.view, strategy, chance)
        if text is None:
            schedule.note_answered()
            return None
        # A moment must pass, or two eager strategies could hold time still for ever.
        due = round(self.match.state.now + max(question.delay, 0.001), 6)
        return _Plan(due, str(text), question.turn)

    def _collect(self) -> None:
        """Take the match's news: keep its events and scores, and show the bots their views."""
        if news := self.match.news():
            self._events += news.events
            self._show(news.shown)
            for player_id, points in news.scores:
                self._scores[player_id] = max(points, self._scores.get(player_id, points))

    def _show(self, seats: Iterable[int | None]) -> None:
        for seat in seats:
            if seat in self._bots:
                self._bots[seat].note_shown()
