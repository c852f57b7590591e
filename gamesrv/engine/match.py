"""A match is a pure function of its game, options, seed, players and journal.

Live play, replays, recovery and tests all run that function through `Match`. Ticks and timers
follow from match time, so the journal holds only what came from outside, and when.
"""

from collections.abc import Iterable
from typing import Literal, Self

import msgspec
from msgspec.json import decode, encode

from gamesrv.engine.rules import Rules, overrides, seats_of
from gamesrv.game import Game, Options, Refused
from gamesrv.game.chance import Random
from gamesrv.game.state import MatchState, News, Player

#: Match time, kind, seat and text.
Entry = tuple[float, Literal["play", "join", "leave", "end"], int, str]


class Match:
    __slots__ = (
        "_rate",
        "_show_ticks",
        "game",
        "journal",
        "shares_frames",
        "shows_by_itself",
        "state",
    )

    def __init__(self, game: Game, state: MatchState) -> None:
        game._sit(state)
        self._rate = game.tick_rate
        self.game, self.state = game, state
        #: What was accepted, in order. A host that has stored entries may remove them.
        self.journal: list[Entry] = []
        self.shares_frames = overrides(type(game), "frame")
        #: A host may turn `show_every` off while nobody needs it.
        self.shows_by_itself = True
        self._show_ticks = game.show_every and max(1, round(game.show_every * game.tick_rate))

    @classmethod
    def begin(cls, rules: Rules, options: Options, seed: str, players: Iterable[Player]) -> Self:
        state = MatchState([Player(player.name, player.bot) for player in players], Random(seed))
        match = cls(rules(options=options), state)
        match.game.start()
        for seat in match.game.present:
            match.game.joined(seat)
        match.game.show()
        return match

    @classmethod
    def restore(cls, rules: Rules, snapshot: bytes) -> Self:
        game, state = decode(snapshot, type=tuple[msgspec.Raw, MatchState])
        return cls(decode(game, type=rules), state)

    def snapshot(self) -> bytes:
        return encode((self.game, self.state))

    # From outside. Each happens at the present match time, and is journalled unless refused.

    def play(self, seat: int, text: str, turn: int | None = None) -> bool:
        """Whether there is news."""
        if self.state.result:
            raise Refused("The match is over")
        if turn is not None and turn != (current := self.game.turn_for(seat)):
            raise Refused(f"That input is for turn {turn}, but this is turn {current}")
        self.game.play(seat, text)
        self.journal.append((self.state.now, "play", seat, text))
        if not self._rate:
            self.game.show()
        return self.game._news is not None

    def join(self, player: Player) -> int:
        """Seat a late joiner in the lowest free seat."""
        players, taken = self.state.players, self.game.present
        free = [seat for seat in range(seats_of(type(self.game))[-1]) if seat not in taken]
        if self.state.result or not self.game.drop_in or not free:
            raise Refused(self.game.full_text)
        seat, before = free[0], players[:]
        players[seat : seat + 1] = [Player(player.name, player.bot)]
        try:
            self.game.joined(seat)
        except Refused:
            players[:] = before
            raise
        self.journal.append((self.state.now, "join", seat, encode(player).decode()))
        self.game.show()
        return seat

    def leave(self, seat: int) -> None:
        self.state.players[seat].present = False
        self.game.left(seat)
        self.journal.append((self.state.now, "leave", seat, ""))
        self.game.show()

    def end(self, loser: int, reason: str) -> None:
        """End the match without asking its game. The others who are present win."""
        self.game.finish([seat for seat in self.game.present if seat != loser], reason)
        self.journal.append((self.state.now, "end", loser, reason))

    def apply(self, entry: Entry) -> None:
        time, kind, seat, text = entry
        self.advance(time)
        match kind:
            case "play":
                self.play(seat, text)
            case "join":
                self.join(decode(text, type=Player))
            case "leave":
                self.leave(seat)
            case "end":
                self.end(seat, text)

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
        """Whether there is news."""
        state, game = self.state, self.game
        ticks = state.ticks + 1
        time = ticks / self._rate
        if state.timers:
            self._fire_timers(time)
            if state.result:
                return True
        state.ticks, state.now = ticks, time
        game.tick()
        if self.shows_by_itself and self._show_ticks and not ticks % self._show_ticks:
            game.show()
        return game._news is not None

    def _fire_timers(self, time: float) -> None:
        state = self.state
        while state.timers and state.timers[0].due <= time and not state.result:
            timer, state.timers = state.timers[0], state.timers[1:]
            state.now = timer.due
            getattr(self.game, timer.method)(*timer.args)
            if not self._rate:
                self.game.show()

    # To the outside. Nothing else of a game's state can reach a player.

    def view(self, seat: int | None) -> bytes:
        return encode(self.game.view(seat))

    @property
    def clock(self) -> float | None:
        """The seconds left on the turn clock."""
        for timer in self.state.timers:
            if timer.shown:
                return round(timer.due - self.state.now, 3)
        return None

    def news(self) -> News | None:
        """Take what there is to tell, if anything."""
        return self.game._take_news()
