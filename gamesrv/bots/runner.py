"""Runs a bot for one match after another, as `gamesrv bot` does."""

import codecs
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from typing import Any, Protocol

from gamesrv.bots.file import load_bot
from gamesrv.bots.process import Allowance, BotProcess
from gamesrv.bots.program import Program
from gamesrv.client.plain import plain

#: The server's clock is the real limit. This one only ends a bot that hangs.
AMPLE = Allowance(seconds=60)


class Runner(Protocol):
    def ask(self, view: Any, moves: Sequence[str]) -> str | None: ...

    def next_match(self) -> None: ...


@contextmanager
def running(program: Program, allowance: Allowance | None) -> Iterator[Runner]:
    if program.is_function and not allowance:
        with chdir(program.folder):
            yield _InThisProcess(program)
    else:
        with closing(_Apart(program, allowance or AMPLE)) as runner:
            runner.process.wait_until_loaded()
            yield runner


class _InThisProcess:
    """Where a debugger can reach it, and its globals outlast a match."""

    def __init__(self, program: Program) -> None:
        self._bot = load_bot(Path(program.words[0]))

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        return self._bot(view, moves)

    def next_match(self) -> None:
        pass


class _Apart:
    """It has a new process for each match, as in a contest, since no line tells it of an end.

    That starts at once, so that it has loaded before the server's clock runs.
    """

    def __init__(self, program: Program, allowance: Allowance) -> None:
        self._program, self._allowance = program, allowance
        self._is_unasked = True
        self._start()

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        # Hours in the queue can use up its allowance for loading, as a JVM's timers do.
        if self._is_unasked and self.process.fault:
            self.next_match()
        self._is_unasked = False
        return self.process.ask(view, moves)

    def next_match(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self.process.stop()

    def _start(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")

        def log(data: bytes) -> None:
            print(plain(decoder.decode(data)), end="", file=sys.stderr, flush=True)

        self.process = BotProcess(self._program, self._allowance, log, str(secrets.randbits(31)))
        self._is_unasked = True
