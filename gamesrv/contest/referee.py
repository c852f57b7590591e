"""Plays one fixture, and saves its record and what its bots printed."""

import functools
import hashlib
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import attrs
import msgspec

from gamesrv.bots.file import BrokenBot
from gamesrv.bots.process import BotProcess
from gamesrv.bots.program import Program
from gamesrv.contest.outcome import Outcome, judge, log_path, record_path
from gamesrv.contest.schedule import Fixture
from gamesrv.contest.terms import Terms
from gamesrv.engine.record import Record
from gamesrv.engine.rules import Rules, seats_for
from gamesrv.engine.simulation import Simulation, Strategy
from gamesrv.game import Refused
from gamesrv.game.state import Level, Player

#: Match time after which a match is called a draw, since not every game ends by itself.
LONGEST_MATCH = 3600
#: Where moves take no match time, that would be too long a wait.
MOST_MOVES = 100_000
KEPT_LOG_BYTES = 32 * 1024

#: Saves a record under a match's name, in the form in which it is shown.
Publish = Callable[[str, Record], None]


class _Stop(Exception):
    """Interrupts a match before the game ends it."""


def play_fixture(rules: Rules, terms: Terms, fixture: Fixture, publish: Publish) -> Outcome:
    """Trouble of the machine's own, such as a full disk, is raised and decides nothing."""
    referee, failure = _Referee(terms, fixture), ""
    with ExitStack() as processes:
        referee.start_bots(processes)
        try:
            record = referee.play(rules)
        except (Exception, SystemExit) as error:
            failure, reason = traceback.format_exc(), f"the game raised {type(error).__name__}"
    if failure:
        outcome = Outcome(fixture, (), (), reason, no_replay=reason)
    else:
        record_path(terms.folder, fixture).write_bytes(msgspec.json.encode(record))
        outcome = judge(fixture, record.result, referee.faults)
        try:
            publish(fixture.name, record)
        except OSError:
            raise
        except (Exception, SystemExit) as error:
            failure = traceback.format_exc()
            outcome = attrs.evolve(outcome, no_replay=f"its replay raised {type(error).__name__}")
    for seat, text in [(None, failure), *referee.logs()]:
        path = log_path(terms.folder, fixture, seat)
        if text:
            path.write_text(text, "utf-8", "replace")
        else:
            # An interrupted try may have left one.
            path.unlink(missing_ok=True)
    return outcome


def _seed_for(fixture: Fixture, seat: int) -> str:
    """The round's own would give away hidden cards, and let one roll decide all its matches."""
    digest = hashlib.sha256(f"{fixture.seed}/{fixture.name}/{seat}".encode()).digest()
    return str(int.from_bytes(digest[:4]) >> 1)


class _Referee:
    _sim: Simulation

    def __init__(self, terms: Terms, fixture: Fixture) -> None:
        self._terms, self._fixture = terms, fixture
        self._bots = [terms.entrants[name] for name in fixture.bots]
        self._processes: dict[int, BotProcess] = {}
        self._logs = [bytearray() for _ in self._bots]
        self.faults: dict[int, str] = {}
        #: By seat: the moves that it was last offered, and whether it let them pass.
        self._offered: dict[int, Sequence[str]] = {}
        self._is_idle: dict[int, bool] = {}
        self._have_moved: set[int] = set()
        self._asked = 0

    def start_bots(self, processes: ExitStack) -> None:
        for seat, bot in enumerate(self._bots):
            if isinstance(bot, Program):
                seed, log = _seed_for(self._fixture, seat), functools.partial(self._log, seat)
                try:
                    self._processes[seat] = BotProcess(bot, self._terms.allowance, log, seed)
                    processes.callback(self._processes[seat].stop)
                except BrokenBot as broken:
                    self.faults[seat] = str(broken)
        for seat, process in self._processes.items():
            try:
                process.wait_until_loaded()
            except BrokenBot as broken:
                self.faults[seat] = str(broken)

    def play(self, rules: Rules) -> Record:
        count = len(self._bots)
        players = [
            Player(name, None if isinstance(bot, Program) else bot)
            for name, bot in zip(self._fixture.bots, self._bots, strict=True)
        ]
        players += [Player(f"extra{n}", "normal") for n in range(count, seats_for(rules, count))]
        options: dict[str, Any] = self._terms.options
        self._sim = sim = Simulation(rules, seed=self._fixture.seed, seated=players, **options)
        # A fault decides a match of two. A larger table plays on, for the other places.
        while not sim.result and len(self.faults) < (1 if count == 2 else count):
            before = len(self.faults)
            self._autoplay()
            if len(self.faults) == before:
                break
        if not sim.result and count == 2 and len(self.faults) == 1:
            self._try_out(1 - next(iter(self.faults)))
        if not sim.result:
            self._end()
        return sim.record()

    def _try_out(self, seat: int) -> None:
        """Off the record, against the easy bot. Or a broken bot would win by its rival's fault."""
        if seat in self._processes:
            real = self._sim
            with suppress(Exception):
                self._sim = real.copy()
                self._autoplay()
            self._sim = real
            if seat in self._offered and seat not in self._have_moved:
                self.faults.setdefault(seat, "made no move")

    def logs(self) -> list[tuple[int | None, str]]:
        texts = [log.decode(errors="replace") for log in self._logs]
        for seat, fault in self.faults.items():
            texts[seat] += f"\n{self._fixture.bots[seat]} {fault}\n"
        return list(enumerate(texts))

    def _log(self, seat: int, data: bytes) -> None:
        self._logs[seat] += data
        del self._logs[seat][:-KEPT_LOG_BYTES]

    def _autoplay(self) -> None:
        sim = self._sim
        strategies: dict[int, Strategy | Level] = {
            seat: "easy" if seat in self.faults else one.bot or functools.partial(self._ask, seat)
            for seat, one in enumerate(sim.players)
        }
        self._offered, self._is_idle = {}, {}
        try:
            seconds = LONGEST_MATCH - sim.match.state.now
            sim.autoplay(strategies, seconds=seconds, refused=self._refused)
        except _Stop:
            return
        except Exception as error:
            _, kind, seat, text = sim.match.failed or (0, "", 0, "")
            # Or a bot that is losing could have its match struck out.
            if kind != "play" or text in self._offered.get(seat, [text]):
                raise
            self.faults[seat] = (
                f"played {text[:40]!r}, at which the game raised {type(error).__name__}"
            )
            self._take_back()
            return
        if not sim.result and sim.match.next_due is None:
            # The game has no clock to do this.
            self.faults |= {seat: "made no move" for seat, idle in self._is_idle.items() if idle}

    def _take_back(self) -> None:
        """A game that raises may have done half of the move."""
        spoilt = self._sim.match
        self._sim.restart(self._fixture.seed)
        for entry in spoilt.journal:
            self._sim.match.apply(entry)
        self._sim.match.advance(spoilt.state.now)

    def _ask(self, seat: int, view: Any) -> str | None:
        self._asked += 1
        if self._asked > MOST_MOVES:
            raise _Stop
        self._offered[seat] = moves = list(self._sim.rules.moves(view))
        try:
            move = self._processes[seat].ask(view, moves)
        except BrokenBot as broken:
            self.faults[seat] = str(broken)
            raise _Stop from None
        self._is_idle[seat] = move is None
        if move is not None:
            self._have_moved.add(seat)
        return move

    def _refused(self, seat: int, text: str, refusal: Refused) -> None:
        # A move that was on offer has only been overtaken by another seat's.
        if seat in self._offered and text not in self._offered[seat]:
            self.faults[seat] = f"played {text[:40]!r}, which was refused: {refusal}"
            raise _Stop

    def _end(self) -> None:
        names = self._fixture.bots
        reason = "; ".join(f"{names[seat]} {fault}" for seat, fault in self.faults.items())
        loser = next(iter(self.faults)) if len(self.faults) == 1 else -1
        self._sim.match.end(loser, reason or "the match did not end by itself")
