"""Two sides, one list of pairs, and the clock that moves them."""

from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused
from gamesrv.games.puyo import cpu, drawing
from gamesrv.games.puyo.bitboard import COLUMNS
from gamesrv.games.puyo.pair import TICK_RATE, Pair
from gamesrv.games.puyo.routes import ROUTES
from gamesrv.games.puyo.side import ENTRY_TICKS, Side

CONTROLS = (
    Control("ArrowLeft", "Left", "L"),
    Control("ArrowRight", "Right", "R"),
    Control("ArrowDown", "Drop", "D"),
    Control("z", "Anticlockwise", "Z"),
    Control("x", "Clockwise", "X"),
)
KEYS = frozenset(control.input for control in CONTROLS)
MOST_KEYS = 64
COLOURS = "RGBY"
PAIRS = 128
#: Points per nuisance, which drop as a stage goes on so that it ends.
RATES = (70, 52, 35, 26, 17, 13, 8, 6, 4, 3, 2, 1)
FIRST_RATE_SECONDS = 96
LATER_RATE_SECONDS = 16
STAGE_PAUSE_TICKS = 3 * TICK_RATE


@attrs.define
class Puyo(Game):
    """Falling pairs: pop groups of four, and bury your opponent with chains.

    L and R move the pair, X and Z turn it, and D drops it. Send several at once, as in XLLD.
    ? draws the fields. You lose when the top of your third column is filled.
    Alone, you meet a faster and stronger CPU in each stage. With players=2, it is one duel.
    """

    display_name = "Puyo"
    page_help = """
    Four or more of a colour that touch will pop. If what falls then pops too, that is a chain,
    which buries your opponent. You lose when the top of your third column is filled.

    Move the pair with ← and →, turn it with Z and X, and drop it with ↓, or use the pad.
    Alone, you meet a faster and stronger CPU in each stage.
    """
    version = "1"
    public_journal = True
    default_players = 1
    tick_rate = TICK_RATE
    show_every = None
    controls = CONTROLS

    sides: list[Side] = attrs.Factory(lambda: [Side(), Side()])
    #: The pairs that both sides are dealt. They are secret, beyond each side's next two.
    pairs: list[str] = attrs.Factory(list)
    #: The stage that a lone player has reached, or None in a duel.
    stage: int | None = None
    rate: int = RATES[0]
    ticks: int = 0
    #: The last tick whose frame has something new.
    changed_at: int = 0

    def start(self) -> None:
        self.stage = 1 if self.options.players == 1 else None
        self._begin_stage()

    def _begin_stage(self) -> None:
        supply = COLOURS * (2 * PAIRS // len(COLOURS))
        while True:
            puyos = "".join(self.random.shuffled(supply))
            # The first two pairs may have three colours at most.
            if len(set(puyos[:4])) <= 3:
                break
        self.pairs = [puyos[index : index + 2] for index in range(0, len(puyos), 2)]
        self.rate = RATES[0]
        self.after(FIRST_RATE_SECONDS, self.lower_rate)
        for seat in 0, 1:
            self._enter(seat)

    def lower_rate(self) -> None:
        self.rate = RATES[RATES.index(self.rate) + 1]
        self.changed_at = self.ticks + 1
        if self.rate != RATES[-1]:
            self.after(LATER_RATE_SECONDS, self.lower_rate)

    def turn_for(self, seat: int) -> int:
        return self.sides[seat].turn

    def play(self, seat: int, text: str) -> None:
        keys = "".join(text.split()).upper()
        if keys == "?":
            self.show(seat)
        elif not keys or not KEYS.issuperset(keys):
            raise Refused("Send L or R to move, X or Z to turn, D to drop, or ? to look")
        elif len(keys) > MOST_KEYS:
            raise Refused(f"Send at most {MOST_KEYS} keys at once")
        elif pair := self.sides[seat].pair:
            self._steer(seat, pair, keys)

    def _steer(self, seat: int, pair: Pair, keys: str) -> None:
        side = self.sides[seat]
        before = pair.view()
        turned = False
        for key in keys:
            # A pair whose time to lock has come takes no more keys.
            if side.due <= self.ticks and pair.rests_on(side.field):
                break
            direction = pair.direction
            pair.press(key, side.field, self.ticks)
            side.due = pair.due(side.field, self.ticks)
            if pair.direction != direction:
                turned = True
        if turned:
            self.emit("rotated", seat=seat)
        if pair.view() != before:
            self.changed_at = self.ticks + 1

    def tick(self) -> None:
        now = self.ticks + 1
        self.ticks = now
        first, second = self.sides
        if now < first.due and now < second.due:
            return
        self.changed_at = now
        if first.phase == "won":
            # A lone player has beaten the CPU, and the pause after that stage is over.
            self._next_stage()
            return
        for seat, side in enumerate(self.sides):
            if now >= side.due:
                self._move_on(seat, side)
        # Nuisance is released only once both have moved, so that neither seat gains by going first.
        if not first.chain:
            second.held = 0
        if not second.chain:
            first.held = 0
        if first.phase == "lost" or second.phase == "lost":
            self._end_stage()

    def _move_on(self, seat: int, side: Side) -> None:
        """Take the next step of a side whose wait is over."""
        if side.pair:
            self._fall(seat, side, side.pair)
        elif side.phase == "entry":
            self._enter(seat)
        elif side.phase == "pop":
            side.finish_pop(self.ticks)
            if side.all_clear:
                self.emit("all_clear", f"{self.players[seat].name}: all clear!", seat=seat)
        elif side.phase == "nuisance":
            self._end_placement(side)
        # What is left is a field that has settled. Either something pops, or the chain is over.
        elif points := side.start_pop(self.ticks):
            self._attack(seat, side, points)
        else:
            side.chain = 0
            if side.nuisance_due:
                self._drop_nuisance(seat, side)
            else:
                self._end_placement(side)

    def _enter(self, seat: int) -> None:
        side = self.sides[seat]
        side.enter(self.pairs[side.dealt % PAIRS], self.ticks)
        self.emit("next_pair", seat=seat, turn=side.turn)
        self.show(seat)

    def _fall(self, seat: int, side: Side, pair: Pair) -> None:
        if not pair.rests_on(side.field):
            pair.fall(self.ticks)
            side.due = pair.due(side.field, self.ticks)
        if side.due <= self.ticks:
            side.lock(pair, self.ticks)
            self.emit("dropped", seat=seat, colours=pair.colours, cells=pair.cells())
            self.show(seat, None)

    def _attack(self, seat: int, side: Side, points: int) -> None:
        offset, sent = side.attack(self.sides[1 - seat], points, self.rate)
        name = self.players[seat].name
        text = f"{name}: {side.chain}-chain!" if side.chain > 1 else ""
        self.emit("chain", text, seat=seat, step=side.chain, points=points, sent=sent)
        if offset:
            self.emit("offset", f"{name} offsets {offset}", seat=seat, count=offset)

    def _drop_nuisance(self, seat: int, side: Side) -> None:
        count = side.nuisance_due
        rows, rest = divmod(count, len(COLUMNS))
        columns = sorted(self.random.sample(COLUMNS, rest))
        side.take_nuisance(rows, columns, self.ticks)
        text = f"{count} nuisance fell on {self.players[seat].name}"
        self.emit("nuisance", text, seat=seat, count=count, columns=columns)

    def _end_placement(self, side: Side) -> None:
        side.wait("lost" if side.field.is_blocked else "entry", self.ticks + ENTRY_TICKS)

    def _end_stage(self) -> None:
        losers = [seat for seat, side in enumerate(self.sides) if side.phase == "lost"]
        for seat, side in enumerate(self.sides):
            side.pair = None
            side.popping = []
            side.wait("lost" if seat in losers else "won", self.ticks + STAGE_PAUSE_TICKS)
        self.show()
        has_beaten_cpu = self.stage is not None and losers == [1]
        if has_beaten_cpu:
            self.cancel(self.lower_rate)
            self.emit("stage_cleared", f"Stage {self.stage} cleared!", stage=self.stage)
            return
        self.emit("game_over", "Game over", losers=losers, stage=self.stage)
        if self.stage:
            self.finish([1], f"game over in stage {self.stage}")
        else:
            names = " and ".join(self.players[seat].name for seat in losers)
            winners = [seat for seat in (0, 1) if seat not in losers]
            self.finish(winners, f"{names} topped out")

    def _next_stage(self) -> None:
        assert self.stage
        self.stage += 1
        # Turns count on, so that a plan for the last stage is refused.
        self.sides = [
            Side(turn=side.turn, score=side.score, longest_chain=side.longest_chain)
            for side in self.sides
        ]
        self._begin_stage()

    def view(self, seat: int | None) -> Any:
        pairs = self.pairs
        return {
            "seat": seat,
            "names": [player.name for player in self.players],
            "stage": self.stage,
            "rate": self.rate,
            "over": self.result is not None,
            "sides": [
                side.view([pairs[side.dealt % PAIRS], pairs[(side.dealt + 1) % PAIRS]])
                for side in self.sides
            ],
        }

    def frame(self) -> Any:
        return self.view(None) if self.changed_at >= self.ticks else None

    def summary(self) -> Any:
        return {**self.view(None), "longest_chains": [side.longest_chain for side in self.sides]}

    @classmethod
    def draw(cls, view: Any) -> str:
        return drawing.draw(view)

    @classmethod
    def moves(cls, view: Any) -> Sequence[str]:
        """Give an input for each placement of a pair that has just entered."""
        if view["seat"] is None or view["over"]:
            return ()
        pair = view["sides"][view["seat"]]["pair"]
        return ROUTES if pair and not pair["fast"] else ()

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        return cpu.choose(view, level, random)

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return cpu.delay(view, level)
