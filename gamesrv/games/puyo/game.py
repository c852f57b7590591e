"""Two sides, one list of pairs, and the clock that moves them."""

from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused
from gamesrv.games.puyo import cpu, drawing
from gamesrv.games.puyo.bitboard import COLUMNS
from gamesrv.games.puyo.options import PuyoOptions
from gamesrv.games.puyo.pair import TICK_RATE, Pair
from gamesrv.games.puyo.routes import ROUTES
from gamesrv.games.puyo.side import ENTRY_TICKS, Side
from gamesrv.games.puyo.standstill import Standstill

CONTROLS = (
    Control("ArrowLeft", "Left", "L"),
    Control("ArrowRight", "Right", "R"),
    Control("ArrowDown", "Drop", "D"),
    Control("z", "Anticlockwise", "Z"),
    Control("x", "Clockwise", "X"),
    Control(" ", "Hard drop", "H"),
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
#: Only stages that begin with this CPU make high scores, so that all scores are comparable.
RANKED_LEVEL = "normal"


@attrs.define
class Puyo(Game):
    """Falling pairs: pop groups of four, and bury your opponent with chains.

    L and R move the pair, X and Z turn it, D drops it fast, and H lands it at once.
    Send several at once, as in XLLD. ? draws the fields.
    You lose when the top of your third column is filled.
    Alone, you meet a faster and stronger CPU in each stage, and P pauses.
    Stages from level=normal make high scores. With players=2, it is one duel.
    """

    display_name = "Puyo"
    page_help = """
    Four or more of a colour that touch will pop. If what falls then pops too, that is a chain,
    which buries your opponent. You lose when the top of your third column is filled.

    Move the pair with ← and →, turn it with Z and X, drop it with ↓, and land it at once with
    Space, or use the pad. Alone, you meet a faster and stronger CPU in each stage, and P pauses.
    Stages against the normal CPU make high scores.
    """
    version = "1"
    public_journal = True
    default_players = 1
    tick_rate = TICK_RATE
    show_every = None
    controls = CONTROLS

    options: PuyoOptions
    sides: list[Side] = attrs.Factory(lambda: [Side(), Side()])
    #: The pairs that both sides are dealt. They are secret, beyond each side's next two.
    pairs: list[str] = attrs.Factory(list)
    #: The stage that a lone player has reached, or None in a duel.
    stage: int | None = None
    rate: int = RATES[0]
    ticks: int = 0
    #: The last tick whose frame has something new.
    changed_at: int = 0
    #: None in a match that never stands still, such as one between two people.
    standstill: Standstill | None = None
    #: The ticks for which the match has stood still: in all, and since `lower_rate` was timed.
    still_ticks: int = 0
    rate_delay: int = 0

    @property
    def play_ticks(self) -> int:
        """The ticks in which the match has moved. The sides and their pairs go by this clock."""
        return self.ticks - self.still_ticks

    def start(self) -> None:
        self.stage = 1 if self.options.players == 1 else None
        people = [player for player in self.players if not player.bot]
        if self.options.pausing and len(people) == 1:
            self.standstill = Standstill()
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
        self.rate_delay = 0
        self.after(FIRST_RATE_SECONDS, self.lower_rate)
        if self.standstill and self.standstill.is_on:
            # Both sides are due, so their pairs enter on the first tick after the countdown.
            return
        for seat in 0, 1:
            self._enter(seat)

    def lower_rate(self) -> None:
        if self.rate_delay:
            # Timers run on while the match stands still, so that time is made up first.
            self.after(self.rate_delay / TICK_RATE, self.lower_rate)
            self.rate_delay = 0
            return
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
        elif keys == "P":
            self._pause_or_go_on(seat)
        elif not keys or not KEYS.issuperset(keys):
            raise Refused("Send L or R to move, X or Z to turn, D or H to drop, or ? to look")
        elif len(keys) > MOST_KEYS:
            raise Refused(f"Send at most {MOST_KEYS} keys at once")
        elif self.standstill and self.standstill.is_on and not self.players[seat].bot:
            # The CPU's keys still count, or a well-timed pause would rob it of its move.
            if self.standstill.is_paused:
                raise Refused("The game is paused. P goes on")
        elif pair := self.sides[seat].pair:
            self._steer(seat, pair, keys)

    def _pause_or_go_on(self, seat: int) -> None:
        standstill = self.standstill
        if not standstill or self.players[seat].bot:
            raise Refused("This match cannot be paused")
        if standstill.is_paused:
            standstill.is_paused = False
        elif standstill.may_hold:
            self._prepare_hold(standstill)
            standstill.is_paused = True
        else:
            raise Refused("You have used up this match's time for pauses")
        self._show_standstill(standstill)

    def connection_lost(self, seat: int) -> None:
        standstill = self.standstill
        if standstill and standstill.may_hold:
            self._prepare_hold(standstill)
            standstill.is_away = True
            self._show_standstill(standstill)

    def connection_back(self, seat: int) -> None:
        standstill = self.standstill
        if standstill and standstill.is_away:
            standstill.is_away = False
            self._show_standstill(standstill)

    def _prepare_hold(self, standstill: Standstill) -> None:
        # The points so far stand, however long the hold turns out to be.
        self._post_high_score()
        standstill.prepare_hold()

    def _show_standstill(self, standstill: Standstill) -> None:
        """Show everybody that the reason for standing still has changed."""
        self.changed_at = self.ticks + 1
        if standstill.is_held:
            self.emit("paused", reason=standstill.reason)
        self.show()

    def _stand_still(self, standstill: Standstill) -> None:
        """Let a tick pass in which nothing moves."""
        self.still_ticks += 1
        self.rate_delay += 1
        count, part_of_second = divmod(standstill.countdown, TICK_RATE)
        if not standstill.is_held and not part_of_second:
            self.emit("countdown", f"{count}...", count=count)
        before = self._standstill_view(standstill)
        standstill.tick()
        if self._standstill_view(standstill) != before:
            self.changed_at = self.ticks
        if not standstill.is_on:
            self.emit("countdown", "Go!", count=0)
        # After the first countdown there is no pair yet, and its entry will show the fields.
        is_entry_next = not standstill.is_on and not self.play_ticks
        if standstill.reason != before["reason"] and not is_entry_next:
            self.show()

    @property
    def _is_for_high_scores(self) -> bool:
        return self.stage is not None and self.players[1].bot == RANKED_LEVEL

    def _post_high_score(self) -> None:
        if self.standstill and not self.standstill.allows_high_score:
            return
        score = self.sides[0].score
        if score and self._is_for_high_scores:
            self.post_score(0, score)

    def left(self, seat: int) -> None:
        self._post_high_score()
        super().left(seat)

    def _steer(self, seat: int, pair: Pair, keys: str) -> None:
        side = self.sides[seat]
        before = pair.view()
        now = self.play_ticks
        turned = False
        for key in keys:
            # A pair whose time to lock has come takes no more keys.
            if side.due <= now and pair.rests_on(side.field):
                break
            direction = pair.direction
            pair.press(key, side.field, now)
            side.due = pair.due(side.field, now)
            if pair.direction != direction:
                turned = True
        if turned:
            self.emit("rotated", seat=seat)
        if pair.view() != before:
            self.changed_at = self.ticks + 1

    def tick(self) -> None:
        self.ticks += 1
        if self.standstill and self.standstill.is_on:
            self._stand_still(self.standstill)
            return
        now = self.play_ticks
        first, second = self.sides
        if now < first.due and now < second.due:
            return
        self.changed_at = self.ticks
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
            side.finish_pop(self.play_ticks)
            if side.all_clear:
                self.emit("all_clear", f"{self.players[seat].name}: all clear!", seat=seat)
        elif side.phase == "nuisance":
            self._end_placement(side)
        # What is left is a field that has settled. Either something pops, or the chain is over.
        elif points := side.start_pop(self.play_ticks):
            self._attack(seat, side, points)
        else:
            side.chain = 0
            if side.nuisance_due:
                self._drop_nuisance(seat, side)
            else:
                self._end_placement(side)

    def _enter(self, seat: int) -> None:
        side = self.sides[seat]
        side.enter(self.pairs[side.dealt % PAIRS], self.play_ticks)
        self.emit("next_pair", seat=seat, turn=side.turn)
        self.show(seat)

    def _fall(self, seat: int, side: Side, pair: Pair) -> None:
        now = self.play_ticks
        if not pair.rests_on(side.field):
            pair.fall(now)
            side.due = pair.due(side.field, now)
        if side.due <= now:
            side.lock(pair, now)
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
        side.take_nuisance(rows, columns, self.play_ticks)
        text = f"{count} nuisance fell on {self.players[seat].name}"
        self.emit("nuisance", text, seat=seat, count=count, columns=columns)

    def _end_placement(self, side: Side) -> None:
        side.wait("lost" if side.field.is_blocked else "entry", self.play_ticks + ENTRY_TICKS)

    def _end_stage(self) -> None:
        losers = [seat for seat, side in enumerate(self.sides) if side.phase == "lost"]
        for seat, side in enumerate(self.sides):
            side.pair = None
            side.popping = []
            side.wait("lost" if seat in losers else "won", self.play_ticks + STAGE_PAUSE_TICKS)
        self.show()
        self._post_high_score()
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
        view: dict[str, Any] = {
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
        if self.standstill and not self.result:
            view["standstill"] = self._standstill_view(self.standstill)
            if self.standstill.is_held:
                for side in view["sides"]:
                    side.update(field=[], pair=None, popping=[])
        return view

    def _standstill_view(self, standstill: Standstill) -> dict[str, Any]:
        return standstill.view(is_for_high_scores=self._is_for_high_scores)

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
        if "standstill" in view and view["standstill"]["reason"]:
            return ()
        pair = view["sides"][view["seat"]]["pair"]
        return ROUTES if pair and not pair["fast"] else ()

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        return cpu.choose(view, level, random)

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return cpu.delay(view, level)
