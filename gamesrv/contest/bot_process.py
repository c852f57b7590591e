"""A bot in a process of its own, for one match."""

import gc
import multiprocessing
import os
import random
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from msgspec.json import decode, encode

from gamesrv.client.bot_file import BrokenBot, load_bot

LOADING_SECONDS = 5.0
KEPT_OUTPUT_BYTES = 32 * 1024


class BotProcess:
    """The limit is on processor time, so that a busy machine changes no result."""

    def __init__(self, path: Path, seed: str, seconds: float) -> None:
        self._seconds, self._loading_seconds = seconds, max(LOADING_SECONDS, seconds)
        self._output = b""
        self._output_file = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._pipe, theirs = multiprocessing.Pipe()
        # A fork costs a tenth of a new interpreter, and each match needs a bot that knows nothing.
        self._process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=(theirs, path, seed)
        )
        self._process.start()
        theirs.close()

    def wait_until_loaded(self) -> None:
        self._answer(self._loading_seconds, "to load")

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        with suppress(OSError):
            self._pipe.send_bytes(encode((view, moves)))
        return self._answer(self._seconds, "for a move")

    def stop(self) -> str:
        """Ends it and whatever it started. Gives the last of what it printed."""
        assert self._process.pid
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.join()
        self._process.close()
        self._pipe.close()
        self._take_output()
        self._output_file.close()
        return self._output.decode(errors="replace")

    def _answer(self, seconds: float, task: str) -> str | None:
        too_slow = BrokenBot(f"took more than {seconds:g} s {task}")
        try:
            # A bot that sleeps uses no processor time.
            if not self._pipe.poll(3 * seconds + 2):
                raise too_slow
            move, problem = decode(self._pipe.recv_bytes(), type=tuple[str | None, str | None])
        except (EOFError, OSError, ValueError):
            self._process.join(2)
            if self._process.exitcode == -signal.SIGPROF:
                raise too_slow from None
            raise BrokenBot(f"ended its process, with status {self._process.exitcode}") from None
        self._take_output()
        if problem:
            raise BrokenBot(problem)
        return move

    def _take_output(self) -> None:
        file = self._output_file
        if size := file.seek(0, os.SEEK_END):
            file.seek(max(0, size - KEPT_OUTPUT_BYTES))
            self._output = (self._output + file.read(KEPT_OUTPUT_BYTES))[-KEPT_OUTPUT_BYTES:]
            file.truncate(0)

    # In the bot's process.

    def _serve(self, pipe: Connection, path: Path, seed: str) -> None:
        self._pipe.close()
        self._detach(path)
        # Or the bot's time would pay for collections of all that the fork inherited.
        gc.freeze()
        random.seed(seed)
        try:
            signal.setitimer(signal.ITIMER_PROF, self._loading_seconds)
            bot, move = load_bot(path), None
            while True:
                pipe.send_bytes(encode((move, None)))
                view, moves = decode(pipe.recv_bytes())
                signal.setitimer(signal.ITIMER_PROF, self._seconds)
                move = bot(view, moves)
        except BrokenBot as broken:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._output_file.write(broken.details.encode(errors="replace"))
            pipe.send_bytes(encode((None, str(broken))))

    def _detach(self, path: Path) -> None:
        """From the terminal and from the contest's own streams."""
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for descriptor in 1, 2:
            os.dup2(self._output_file.fileno(), descriptor)
        sys.stdout = sys.stderr = os.fdopen(1, "w", 1, "utf-8", "backslashreplace")
        sys.argv = [str(path)]
