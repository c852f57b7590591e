"""Plays one fixture, and saves its record and what its bots printed."""

import functools
import hashlib
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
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
#: A match is also stopped after so many questions to bots, since moves may take no match time.
MOST_MOVES = 100_000
#: How much of the end of a bot's log is kept.
KEPT_LOG_BYTES = 32 * 1024
#: In place of a loser's seat.
_NOBODY = -1

#: Saves a record under a match's name, in the form in which it is shown.
Publish = Callable[[str, Record], None]


class _Stop(Exception):
    """Interrupts a match before the game ends it."""


def play_fixture(rules: Rules, terms: Terms, fixture: Fixture, publish: Publish) -> Outcome:
    """Plays a match, and saves its record, its replay and its logs.

    Trouble of the machine's own, such as a full disk, is raised and decides nothing.
    """
    referee = _Referee(terms, fixture)
    # The game's traceback, if it fails.
    failure = ""
    with ExitStack() as processes:
        referee.start_bots(processes)
        try:
            record = referee.play(rules)
        except (Exception, SystemExit) as error:
            failure = traceback.format_exc()
            reason = f"the game raised {type(error).__name__}"
    if failure:
        outcome = Outcome(fixture, points=(), winners=(), reason=reason, no_replay=reason)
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
    _save_log(log_path(terms.folder, fixture, None), failure)
    for seat, text in enumerate(referee.logs()):
        _save_log(log_path(terms.folder, fixture, seat), text)
    return outcome


def _save_log(path: Path, text: str) -> None:
    if text:
        path.write_text(text, "utf-8", "replace")
    else:
        # An interrupted try at this match may have left a log.
        path.unlink(missing_ok=True)


def _seed_for(fixture: Fixture, seat: int) -> str:
    """Gives a bot a seed of 31 bits for its own chance.

    The round's seed would give away hidden cards, and let one roll decide all the round's matches.
    """
    digest = hashlib.sha256(f"{fixture.seed}/{fixture.name}/{seat}".encode()).digest()
    return str(int.from_bytes(digest[:4]) >> 1)


class _Referee:
    """Runs one match between bots, and notes their faults."""

    #: The match, once `play` has begun it.
    _sim: Simulation

    def __init__(self, terms: Terms, fixture: Fixture) -> None:
        self._terms = terms
        self._fixture = fixture
        self._bots = [terms.entrants[name] for name in fixture.bots]
        self._processes: dict[int, BotProcess] = {}
        self._logs = [bytearray() for _ in self._bots]
        #: By seat, what its bot did wrong.
        self.faults: dict[int, str] = {}
        #: By seat: the moves that it was last offered, and whether it let them pass.
        self._offered: dict[int, Sequence[str]] = {}
        self._is_idle: dict[int, bool] = {}
        self._have_moved: set[int] = set()
        self._asked = 0

    def start_bots(self, processes: ExitStack) -> None:
        """Starts the bots that are programs, and waits while they load. The stack stops them."""
        for seat, bot in enumerate(self._bots):
            if isinstance(bot, Program):
                seed = _seed_for(self._fixture, seat)
                log = functools.partial(self._log, seat)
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
        """Plays the match to its end, or ends it for a fault, and gives its record."""
        count = len(self._bots)
        options: dict[str, Any] = self._terms.options
        sim = Simulation(rules, seed=self._fixture.seed, seated=self._players(rules), **options)
        self._sim = sim
        # A fault decides a match of two. A larger table plays on, for the other places.
        deciding_faults = 1 if count == 2 else count
        while not sim.result and len(self.faults) < deciding_faults:
            before = len(self.faults)
            self._autoplay()
            if len(self.faults) == before:
                # No fault has interrupted play, so the match has gone as far as it can.
                break
        if not sim.result and count == 2 and len(self.faults) == 1:
            [at_fault] = self.faults
            self._try_out(1 - at_fault)
        if not sim.result:
            self._end()
        return sim.record()

    def _players(self, rules: Rules) -> list[Player]:
        """Gives the entrants, and then the game's own bots for any further seats that it needs."""
        players = []
        for name, bot in zip(self._fixture.bots, self._bots, strict=True):
            level = None if isinstance(bot, Program) else bot
            players.append(Player(name, level))
        count = len(self._bots)
        for seat in range(count, seats_for(rules, count)):
            players.append(Player(f"extra{seat}", "normal"))
        return players

    def _try_out(self, seat: int) -> None:
        """Has this seat's bot play on against the easy bot, off the record, to find its faults.

        Otherwise a broken bot would win because its rival broke first.
        """
        if seat not in self._processes:
            return
        real = self._sim
        # If the game fails in this copy, the real match still counts.
        with suppress(Exception):
            self._sim = real.copy()
            self._autoplay()
        self._sim = real
        if seat in self._offered and seat not in self._have_moved:
            self.faults.setdefault(seat, "made no move")

    def logs(self) -> list[str]:
        """Gives each seat's log, which ends with its fault if it had one."""
        texts = [log.decode(errors="replace") for log in self._logs]
        for seat, fault in self.faults.items():
            texts[seat] += f"\n{self._fixture.bots[seat]} {fault}\n"
        return texts

    def _log(self, seat: int, data: bytes) -> None:
        """Adds to a seat's log, and keeps only its end."""
        self._logs[seat] += data
        del self._logs[seat][:-KEPT_LOG_BYTES]

    def _autoplay(self) -> None:
        """Plays on until there is a result or a new fault, or the match can go no further."""
        sim = self._sim
        strategies = {seat: self._strategy(seat, player) for seat, player in enumerate(sim.players)}
        self._offered = {}
        self._is_idle = {}
        try:
            seconds = LONGEST_MATCH - sim.match.state.now
            sim.autoplay(strategies, seconds=seconds, refused=self._refused)
        except _Stop:
            return
        except Exception as error:
            if not sim.match.failed:
                raise
            _time, kind, seat, text = sim.match.failed
            if kind != "play" or not self._was_not_on_offer(seat, text):
                raise
            # The bot is blamed, or else one that is losing could have its match struck out.
            self.faults[seat] = (
                f"played {text[:40]!r}, at which the game raised {type(error).__name__}"
            )
            self._take_back()
            return
        if not sim.result and sim.match.next_due is None:
            # The game has no timer to end the wait for a bot that does not move.
            for seat, is_idle in self._is_idle.items():
                if is_idle:
                    self.faults[seat] = "made no move"

    def _strategy(self, seat: int, player: Player) -> Strategy | Level:
        """Gives what plays a seat. The game's easy bot takes over from a bot that has a fault."""
        if seat in self.faults:
            return "easy"
        if player.bot:
            return player.bot
        return functools.partial(self._ask, seat)

    def _was_not_on_offer(self, seat: int, text: str) -> bool:
        """Whether this seat's program was offered moves, and played something else."""
        return seat in self._offered and text not in self._offered[seat]

    def _take_back(self) -> None:
        """Rebuilds the match without the move at which the game raised, which may be half done."""
        spoilt = self._sim.match
        self._sim.restart(self._fixture.seed)
        for entry in spoilt.journal:
            self._sim.match.apply(entry)
        self._sim.match.advance(spoilt.state.now)

    def _ask(self, seat: int, view: Any) -> str | None:
        self._asked += 1
        if self._asked > MOST_MOVES:
            raise _Stop
        moves = list(self._sim.rules.moves(view))
        self._offered[seat] = moves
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
        if self._was_not_on_offer(seat, text):
            self.faults[seat] = f"played {text[:40]!r}, which was refused: {refusal}"
            raise _Stop

    def _end(self) -> None:
        """Ends a match that has no result. It has a loser only if just one bot had a fault."""
        names = self._fixture.bots
        reason = "; ".join(f"{names[seat]} {fault}" for seat, fault in self.faults.items())
        loser = _NOBODY
        if len(self.faults) == 1:
            [loser] = self.faults
        self._sim.match.end(loser, reason or "the match did not end by itself")
