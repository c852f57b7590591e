"""Plays one fixture, and saves its record and what its bots printed."""

import functools
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import msgspec

from gamesrv.client.bot_file import BrokenBot
from gamesrv.contest.bot_process import BotProcess
from gamesrv.contest.schedule import Fixture
from gamesrv.engine.loading import load_catalog
from gamesrv.engine.rules import Rules, seats_for
from gamesrv.engine.simulation import Simulation, Strategy
from gamesrv.game import Refused
from gamesrv.game.state import Level, Player

#: Match time after which a match is called a draw, since not every game ends by itself.
LONGEST_MATCH = 3600
#: Where moves take no match time, that would be too long a wait.
MOST_MOVES = 100_000


@attrs.frozen
class Terms:
    """What all of a contest's matches share."""

    game: str
    sources: tuple[str, ...]
    options: dict[str, str]
    seconds: float
    folder: Path


@attrs.frozen
class Outcome:
    fixture: Fixture
    #: Of the two entrants. None if the game itself failed.
    places: tuple[int, int] | None
    reason: str
    #: The seats that lost by a fault rather than by the rules, and what each did.
    faults: dict[int, str] = attrs.Factory(dict)


class _Stop(Exception):
    """Ends a match before the game does."""


@functools.cache
def _rules(game: str, sources: tuple[str, ...]) -> Rules:
    return load_catalog(sources)[game]


def play_fixture(terms: Terms, fixture: Fixture) -> Outcome:
    processes: dict[int, BotProcess] = {}
    referee = None
    try:
        rules = _rules(terms.game, terms.sources)
        for seat, entrant in enumerate(fixture.entrants):
            if isinstance(entrant.bot, Path):
                processes[seat] = BotProcess(entrant.bot, f"{fixture.seed}/{seat}", terms.seconds)
        referee = _Referee(rules, terms, fixture, processes)
        return referee.play()
    except Exception as error:
        log_path(terms.folder, fixture, "game").write_text(traceback.format_exc(), "utf-8")
        return Outcome(fixture, None, f"the game raised {type(error).__name__}")
    finally:
        for seat, output in [(seat, process.stop()) for seat, process in processes.items()]:
            name = fixture.entrants[seat].name
            if referee and seat in referee.faults:
                output += f"\n{name} {referee.faults[seat]}\n"
            if output:
                log_path(terms.folder, fixture, name).write_text(output, "utf-8")


def record_path(folder: Path, fixture: Fixture) -> Path:
    return folder / "matches" / f"{fixture.name}.json"


def log_path(folder: Path, fixture: Fixture, who: str) -> Path:
    return folder / "logs" / f"{fixture.name}.{who}.txt"


class _Referee:
    def __init__(
        self, rules: Rules, terms: Terms, fixture: Fixture, processes: dict[int, BotProcess]
    ) -> None:
        self._terms, self._fixture, self._processes = terms, fixture, processes
        players = [
            Player(entrant.name, None if isinstance(entrant.bot, Path) else entrant.bot)
            for entrant in fixture.entrants
        ]
        players += [Player(f"extra{seat}", "normal") for seat in range(2, seats_for(rules, 2))]
        self._sim = Simulation(rules, seed=fixture.seed, seated=players, **terms.options)
        self.faults: dict[int, str] = {}
        #: By seat: the moves that it was last offered, and whether it let them pass.
        self._offered: dict[int, Sequence[str]] = {}
        self._is_idle: dict[int, bool] = {}
        self._asked = 0

    def play(self) -> Outcome:
        sim = self._sim
        for seat, process in self._processes.items():
            try:
                process.wait_until_loaded()
            except BrokenBot as broken:
                self.faults[seat] = str(broken)
        if not self.faults:
            self._autoplay()
        if not sim.result:
            self._end()
        record = sim.record()
        record_path(self._terms.folder, self._fixture).write_bytes(msgspec.json.encode(record))
        first, second, *_ = record.result.places
        return Outcome(self._fixture, (first, second), record.result.reason, self.faults)

    def _autoplay(self) -> None:
        strategies: dict[int, Strategy | Level] = {
            seat: player.bot or functools.partial(self._ask, seat)
            for seat, player in enumerate(self._sim.players)
        }
        try:
            self._sim.autoplay(strategies, seconds=LONGEST_MATCH, refused=self._refused)
        except _Stop:
            return
        if not self._sim.result and self._sim.match.next_due is None:
            # The game has no clock to do this.
            self.faults |= {seat: "made no move" for seat, idle in self._is_idle.items() if idle}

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
        return move

    def _refused(self, seat: int, text: str, refusal: Refused) -> None:
        # A move that was on offer has only been overtaken by another seat's.
        if seat in self._offered and text not in self._offered[seat]:
            self.faults[seat] = f"played {text[:40]!r}, which was refused: {refusal}"
            raise _Stop

    def _end(self) -> None:
        names = [entrant.name for entrant in self._fixture.entrants]
        reason = "; ".join(f"{names[seat]} {fault}" for seat, fault in self.faults.items())
        loser = next(iter(self.faults)) if len(self.faults) == 1 else -1
        self._sim.match.end(loser, reason or "the match did not end by itself")
