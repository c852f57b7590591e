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

#: This allowance only ends a bot that hangs, since the server's clock is the real limit.
AMPLE = Allowance(seconds=60)


class Runner(Protocol):
    """A bot that is ready to play, in this process or in another."""

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        """Gives the bot's input for this view, or None if the bot waits."""

    def next_match(self) -> None:
        """Makes the bot ready for another match."""


@contextmanager
def running(program: Program, allowance: Allowance | None) -> Iterator[Runner]:
    """Loads a bot. A command, or a function that has an allowance, gets a process of its own."""
    if program.is_function and not allowance:
        with chdir(program.folder):
            yield _InThisProcess(program)
    else:
        with closing(_Apart(program, allowance or AMPLE)) as runner:
            runner.process.wait_until_loaded()
            yield runner


class _InThisProcess:
    """Calls a bot directly, so that a debugger can reach it. Its globals outlast a match."""

    def __init__(self, program: Program) -> None:
        self._bot = load_bot(Path(program.words[0]))

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        return self._bot(view, moves)

    def next_match(self) -> None:
        pass


class _Apart:
    """Gives a bot a new process for each match, as a contest does.

    The line protocol has no other way to tell a bot that a match has ended. The next process starts
    at once, so that the bot has loaded before the server's clock runs.
    """

    def __init__(self, program: Program, allowance: Allowance) -> None:
        self._program = program
        self._allowance = allowance
        self._is_unasked = True
        self._start()

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        # Even an idle bot uses some time, as a JVM's timers do. Over hours in the queue, that can
        # use up its allowance for loading.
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

        seed = str(secrets.randbits(31))
        self.process = BotProcess(self._program, self._allowance, log, seed)
        self._is_unasked = True
