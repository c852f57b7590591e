"""A match is a pure function of its game, options, seed, players and journal.

Live play, replays, recovery and tests all run that function through `Match`. Ticks and timers
follow from match time, so the journal holds only what came from outside, and when.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from typing import Literal, Self

import attrs
from msgspec.json import decode, encode

from gamesrv.engine.action_ticks import controls_of, lag_of, take_input, tick_with_action
from gamesrv.engine.importer import is_bundled
from gamesrv.engine.profiles import dump_profile, load_profile
from gamesrv.engine.rules import Rules, overrides, seats_of, space_fields, version_of
from gamesrv.engine.sight.sight import Sight
from gamesrv.engine.state import snapshot
from gamesrv.engine.state.unsharing import has_class_objects, own_copy, unshare
from gamesrv.game import Game, Options, Refused
from gamesrv.game.chance import Random
from gamesrv.game.encoding import without_numpy
from gamesrv.game.state import MatchState, News, Parts, Player, Result, sendable
from gamesrv.game.teams import teams_by_seat
from gamesrv.protocol.sentences import Sentence

Kind = Literal[
    "play", "join", "leave", "end", "refused", "refused join", "upgrade", "drop", "return", "lag"
]
#: Match time, kind, seat and text. A refusal is entered if it may have changed something. An
#: upgrade's text is the version that the match has left for the next, and a lag's is its seconds.
Entry = tuple[float, Kind, int, str]

# With a state of more bytes, journalling every refusal costs less than looking for a change.
_MOST_COMPARED = 64 * 1024


def _seated(rules: Rules, player: Player) -> Player:
    """A copy of a player for a match, with the profile as an instance of the game's class."""
    profile = load_profile(rules, player.profile)
    return Player(player.name, player.bot, present=True, id=player.id, profile=profile)


class FirstPlayerRefused(Refused):
    """A drop-in game has turned away one of the people with whom a match was to begin."""

    def __init__(self, seat: int, refused: Refused) -> None:
        super().__init__(*refused.args)
        self.seat = seat


class Match:
    """A game with its players, time and chance, and the journal of what came from outside.

    Its host is whatever drives it: a server's world, a simulation or a replay.
    """

    __slots__ = (
        "_compares_refusals",
        "_has_action",
        "_last_refusal",
        "_rate",
        "_show_ticks",
        "_shows_by_itself",
        "controls_type",
        "failed",
        "game",
        "journal",
        "shares_frames",
        "sight",
        "state",
    )

    def __init__(self, game: Game, state: MatchState) -> None:
        has_space = bool(space_fields(type(game)))
        game._sit(state, has_space=has_space)
        self._rate = game.tick_rate
        #: None in a game without a stick, an aim or buttons.
        self.controls_type = game.controls_type
        self._has_action = has_space or self.controls_type is not None
        self.game = game
        self.state = state
        #: The entries, in order. A host that has stored them may call `forget_entries`.
        self.journal: list[Entry] = []
        #: The entry at which the game raised, if it did. It is not in the journal.
        self.failed: Entry | None = None
        self.shares_frames = overrides(type(game), "frame")
        #: None in a game without a space.
        self.sight = Sight(game) if has_space else None
        self._shows_by_itself = True
        #: The ticks from one showing of the views to the next, or 0 for never.
        self._show_ticks = 0
        if game.show_every:
            self._show_ticks = max(1, round(game.show_every * game.tick_rate))
        #: The state after a refusal, until anything else happens.
        self._last_refusal: bytes | None = None
        #: Whether it is worth comparing states to find out if a refusal changed anything.
        self._compares_refusals = not self._rate

    @classmethod
    def begin(cls, rules: Rules, options: Options, seed: str, players: Iterable[Player]) -> Self:
        """Set up a new match, which shares nothing that can change with any other match.

        Raises FirstPlayerRefused if a drop-in game's `joined` refuses one of the people.
        """
        state = MatchState([_seated(rules, player) for player in players], Random(seed))
        if is_bundled(rules.__module__):
            match = cls(rules(options=options), state)
            match._start()
            return match
        unshare(rules)
        game = rules(options=own_copy(rules, options))
        match = cls(game, state)._with_class_variables()
        match._start()
        if snapshot.holds_shared_values(match.game, match.state):
            return own_copy(rules, match)
        return match

    def _start(self) -> None:
        self.game.start()
        for seat in self.game.present:
            try:
                self.game.joined(seat)
            except Refused as refused:
                if self.game.drop_in and not self.state.players[seat].bot:
                    raise FirstPlayerRefused(seat, refused) from refused
                raise
        self.game.show()

    def _with_class_variables(self) -> Self:
        """This match or a copy, with its own value of each variable on its game's class."""
        rules = type(self.game)
        for name in unshare(rules):
            # The first read of such a variable gives the match its own value.
            getattr(self.game, name)
        return own_copy(rules, self) if has_class_objects(rules) else self

    @classmethod
    def restore(cls, rules: Rules, data: bytes) -> Self:
        """The match that a snapshot holds, with an empty journal."""
        names = unshare(rules)
        match = cls(*snapshot.load(rules, data))
        # An older snapshot lacks the large variables, which all matches shared then.
        if match.game._own_values().keys() >= set(names):
            return match
        return match._with_class_variables()

    def snapshot(self) -> bytes:
        """The match's state as bytes. An author's game is read back at once, to prove it can be."""
        if is_bundled(type(self.game).__module__):
            return snapshot.dump(self.game, self.state)
        return snapshot.verified(self.game, self.state)

    def upgraded(self, rules: Rules) -> Self:
        """The same match under another version. Raises unless its state fits that exactly."""
        old = type(self.game)
        if (old.tick_rate, seats_of(old)) != (rules.tick_rate, seats_of(rules)):
            raise ValueError("its seats or its tick_rate have changed")
        gains_or_loses_profiles = bool(old.profile_type) != bool(rules.profile_type)
        if old.by_correspondence != rules.by_correspondence or gains_or_loses_profiles:
            raise ValueError("by_correspondence or profile_type has changed")
        changed = [
            *set(unshare(old)).symmetric_difference(unshare(rules)),
            *(timer.method for timer in self.state.timers if not hasattr(rules, timer.method)),
            *snapshot.misfits(self.game, self.state, rules),
        ]
        if changed:
            raise ValueError(f"{changed[0]} has changed")
        new = self.restore(rules, self.snapshot())
        new.journal = [*self.journal, (self.state.now, "upgrade", -1, version_of(old))]
        return new

    # What comes from outside. Each of these happens at the present match time.

    def play(self, seat: int, text: str, turn: int | None = None) -> bool:
        """Give the game an input, and return whether there is news. This may raise Refused."""
        if self.state.result:
            raise Refused(Sentence("match_over", "The match is over"))
        if turn is not None:
            current = self.game.turn_for(seat)
            if turn != current:
                problem = f"That input is for turn {turn}, but this is turn {current}"
                raise Refused(Sentence("turn_passed", problem))
        controls_type = self.controls_type
        if controls_type and take_input(controls_type, self._rate, self.state, seat, text):
            self.journal.append((self.state.now, "play", seat, text))
            return False
        try:
            self.game.play(seat, text)
        except Refused:
            self._refused("refused", seat, text)
            raise
        except BaseException:
            self.failed = self.state.now, "play", seat, text
            raise
        self.journal.append((self.state.now, "play", seat, text))
        if not self._rate:
            self._changed()
        return self.game._news is not None

    @property
    def _free_seats(self) -> list[int]:
        """The seats that have been given up, and the next new one if the game allows it."""
        most_seats = seats_of(type(self.game))[-1]
        count = min(len(self.state.players) + 1, most_seats)
        taken = self.game.present
        return [seat for seat in range(count) if seat not in taken]

    @property
    def _fair_seats(self) -> list[int]:
        """The free seats, or if there are teams, those of them that are on a smallest team."""
        free = self._free_seats
        teams = teams_by_seat(self.game.seat_teams, len(self.state.players) + 1)
        if not (teams and free):
            return free
        sizes = Counter(teams[seat] for seat in self.game.present)
        smallest = min(sizes[teams[seat]] for seat in free)
        return [seat for seat in free if sizes[teams[seat]] == smallest]

    @property
    def free_seat(self) -> int | None:
        """The lowest free seat, on the smallest team if there are teams."""
        return min(self._fair_seats, default=None)

    def former_seat(self, player: Player) -> int | None:
        """The seat that this person has left, if nobody has sat in it since.

        It is None too if taking that seat would make the teams less even than another would.
        """
        players = self.state.players
        for seat in self._fair_seats:
            if player.id and seat < len(players) and players[seat].id == player.id:
                return seat
        return None

    def seat_for(self, player: Player) -> int | None:
        """A late joiner's seat. One who returns gets their own, so a result names them once."""
        former = self.former_seat(player)
        return self.free_seat if former is None else former

    def join(self, player: Player, seat: int | None = None) -> int:
        """Seat a late joiner, and return their seat. Raises Refused if they are turned away."""
        players = self.state.players
        if seat is None:
            seat = self.seat_for(player)
        if self.state.result or not self.game.drop_in or seat not in self._free_seats:
            raise Refused(self.game.full_text)
        before = players[:]
        if seat < len(players):
            # `leave` has done this already, unless the game ejected the seat's last player.
            self._vacate(seat)
        text = encode(player).decode()
        # The slice replaces a player who has left, or adds a seat at the end.
        players[seat : seat + 1] = [_seated(type(self.game), player)]
        try:
            self._enter((self.state.now, "join", seat, text), self.game.joined)
        except Refused:
            players[:] = before
            self.failed = None
            self._refused("refused join", seat, text)
            raise
        return seat

    def leave(self, seat: int, along: Sequence[int] = ()) -> None:
        """Tell the game that a seat has left. The seats in `along` are gone by then too."""
        for leaver in (seat, *along):
            self.state.remove(leaver)
        entry: Entry = self.state.now, "leave", seat, " ".join(map(str, along))
        self._enter(entry, lambda seat: self.game._left_with(seat, along))
        if self.game.drop_in:
            self._vacate(seat)

    def _vacate(self, seat: int) -> None:
        """See to it that a seat's next player gets none of the secrets or controls of its last."""
        if self.state.controls:
            self.state.controls.pop(seat, None)
        if self.sight:
            self.sight.space._forget_seat(seat)

    @property
    def hears_connections(self) -> bool:
        """Whether the match must be told when a connection is lost or is back."""
        if self.controls_type:
            return True
        rules = type(self.game)
        return overrides(rules, "connection_lost") or overrides(rules, "connection_back")

    def set_connected(self, seat: int, is_connected: bool) -> None:
        state = self.state
        game = self.game
        if is_connected:
            state.away = tuple(other for other in state.away if other != seat)
            self._enter((state.now, "return", seat, ""), game.connection_back)
        else:
            state.away += (seat,)
            if self.controls_type:
                controls_of(state, seat).let_go()
            self._enter((state.now, "drop", seat, ""), game.connection_lost)

    @property
    def rewinds(self) -> bool:
        """Whether the match's space compensates for lag, so that the host should measure that."""
        return bool(self.sight and self.sight.space._rewinding)

    def set_lag(self, seat: int, seconds: float) -> None:
        """Note the round trip to a seat's player, which bounds how far a query rewinds for them."""
        if seconds != lag_of(self.state, seat):
            controls_of(self.state, seat).lag = seconds
            self.journal.append((self.state.now, "lag", seat, str(seconds)))

    def end(self, loser: int, reason: str) -> None:
        """End the match without asking its game. The loser's rivals who are present win.

        With a `loser` of -1, everybody who is present wins.
        """
        self.game.finish(self.game._rivals_of(loser), reason)
        self.journal.append((self.state.now, "end", loser, reason))

    def overrule(self, result: Result | None) -> None:
        """Replace or withdraw the result, after the game has failed. This is not journalled."""
        self.state.result = result

    def forget_entries(self) -> None:
        """Begin a new journal, once a host has stored this one. The old list is left as it is."""
        self.journal = []
        if self.sight:
            self.sight.forget_parts()

    def apply(self, entry: Entry) -> None:
        """Run the match up to an entry's time, and repeat what the entry records."""
        time, kind, seat, text = entry
        self.advance(time)
        match kind:
            case "play":
                self.play(seat, text)
            case "join":
                self.join(decode(text, type=Player), seat)
            case "leave":
                self.leave(seat, [int(other) for other in text.split()])
            case "drop" | "return":
                self.set_connected(seat, kind == "return")
            case "lag":
                self.set_lag(seat, float(text))
            case "end":
                self.end(seat, text)
            case "refused":
                with suppress(Refused):
                    self.apply((time, "play", seat, text))
            case "refused join":
                with suppress(Refused):
                    self.apply((time, "join", seat, text))

    def _enter(self, entry: Entry, tell_game: Callable[[int], None]) -> None:
        """Call `tell_game` with the entry's seat, and journal the entry unless the game raises."""
        _, _, seat, _ = entry
        self.failed = entry
        tell_game(seat)
        self.failed = None
        self.journal.append(entry)
        self._changed()

    def _changed(self) -> None:
        """Note that the state may have changed, so that everybody should look at their view."""
        self._last_refusal = None
        self.game.show()

    def _refused(self, kind: Kind, seat: int, text: str) -> None:
        """Journal a refusal, unless it is known to have changed nothing.

        A game may change something before it refuses, which recovery and replays must repeat. Only
        the state after a refusal is at hand to compare, so the first of several in a row is always
        journalled.
        """
        if is_bundled(type(self.game).__module__):
            return
        after = None
        if self._compares_refusals:
            with suppress(snapshot.CannotKeep):
                after = snapshot.dump(self.game, attrs.evolve(self.state, now=0))
            self._compares_refusals = after is None or len(after) < _MOST_COMPARED
        if after is None or after != self._last_refusal or self._has_events:
            self.journal.append((self.state.now, kind, seat, text))
            if not self._rate:
                self.game.show()
        self._last_refusal = after

    @property
    def _has_events(self) -> bool:
        return bool(self.game._news and self.game._news.events)

    # Time.

    @property
    def next_due(self) -> float | None:
        """When the match next moves by itself."""
        if self.state.result:
            return None
        if rate := self.game.tick_rate:
            return (self.state.ticks + 1) / rate
        return self.state.timers[0].due if self.state.timers else None

    def advance(self, time: float) -> None:
        """Run every tick and timer up to this match time, or to the result."""
        state = self.state
        if rate := self.game.tick_rate:
            while not state.result and (state.ticks + 1) / rate <= time:
                self.tick()
        self._fire_timers(time)
        if not state.result and time > state.now:
            state.now = time

    def tick(self) -> bool:
        """Run one tick, after the timers that are due by then. Return whether there is news."""
        state = self.state
        game = self.game
        ticks = state.ticks + 1
        time = ticks / self._rate
        if state.timers:
            self._fire_timers(time)
            if state.result:
                return True
        state.ticks = ticks
        state.now = time
        if self._has_action:
            tick_with_action(game, state, has_controls=self.controls_type is not None)
        else:
            game.tick()
        if self._shows_by_itself and self._show_ticks and ticks % self._show_ticks == 0:
            game._untold().shown += (*game.present, None)
        return game._news is not None

    def show_by_itself(self, is_needed: bool) -> None:
        """Turn the game's `show_every` on or off. A host turns it off while nobody needs it."""
        self._shows_by_itself = is_needed

    def shown_in_text(self, news: News) -> Container[int | None]:
        """The seats whose text players are to see their view for this news.

        A space's drawing is long, so of the showings by `show_every`, only each second's first
        counts. Bots get them all.
        """
        if not (self.sight and self._rate) or self.state.result:
            return news.shown
        is_first = self.state.ticks % self._rate < self._show_ticks
        return news.shown if is_first else news.changed

    def _fire_timers(self, time: float) -> None:
        state = self.state
        while state.timers and state.timers[0].due <= time and not state.result:
            timer = state.timers[0]
            state.timers = state.timers[1:]
            state.now = timer.due
            getattr(self.game, timer.method)(*timer.args)
            if not self._rate:
                self._changed()

    # What goes to the outside. Nothing else of a game's state can reach a player.

    def view(self, seat: int | None, parts: Parts | None = None) -> bytes:
        """A seat's view as JSON. Views of one moment may share their work through one `parts`.

        With a space, it is an object that has the game's own view as `data`, beside the `things`.
        """
        if parts is None:
            parts = {}
        data = self.own_view(seat, parts)
        return self.sight.view(seat, data, parts) if self.sight else data

    def shared_parts(self) -> Parts:
        """The `parts` for a view that a host makes now, and that others may soon ask for too.

        A space's cells are then encoded once for each moment, however many look or how often.
        """
        if not self.sight:
            return {}
        return self.sight.parts_at((self.state.now, len(self.journal)))

    def own_view(self, seat: int | None, parts: Parts) -> bytes:
        """What the game's `view` gives for a seat, as JSON, without any space's things."""
        return sendable(self.game._encoded_view(seat, parts), "A view")

    @property
    def profile_seats(self) -> Sequence[int]:
        """The seats whose profiles the match holds. Only a drop-in game lets a leaver's go."""
        return self.game.present if self.game.drop_in else range(len(self.state.players))

    def check_profiles(self) -> None:
        """Raise if a player's profile could not be stored."""
        if not self.game.profile_type:
            return
        for player in self.state.players:
            dump_profile(type(self.game), player.profile)

    def hearers(self, seat: int) -> list[int] | None:
        """The other seats that hear this one's chat, or None for everyone."""
        given = self.game.heard_by(seat)
        if given is None:
            return None
        seats = set(map(without_numpy, given))
        if not all(type(other) is int and 0 <= other < len(self.state.players) for other in seats):
            raise ValueError("heard_by() must return seats of this match, or None for everyone")
        return [other for other in self.game.present if other in seats and other != seat]

    @property
    def clock(self) -> float | None:
        """The seconds left on the turn clock."""
        for timer in self.state.timers:
            if timer.shown:
                return round(timer.due - self.state.now, 3)
        return None

    def news(self) -> News | None:
        """Take what there is to tell, if anything."""
        if self.sight:
            self.sight.forget_parts()
        return self.game._take_news()

    @property
    def changed_views(self) -> Iterable[int | None]:
        """The seats that the game has shown their view since the news was last taken."""
        return self.game._news.changed if self.game._news else ()
