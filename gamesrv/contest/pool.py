"""Spreads fixtures over the machine's cores.

A worker ends, with its bots, when its pipe closes. So none is left, however the contest ends.
"""

import functools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from gamesrv.bots.process import exit_with_bots
from gamesrv.contest.outcome import Outcome
from gamesrv.contest.referee import play_fixture
from gamesrv.contest.schedule import Fixture
from gamesrv.contest.terms import BadContest, Terms
from gamesrv.engine.record import Record
from gamesrv.engine.versions.version import Version

#: Takes the contest's folder, the game, a match's name and its record. It runs in a worker.
SaveReplay = Callable[[Path, Version, str, Record], None]
#: One end of a multiprocessing.Pipe, whose class depends on the system.
_Pipe = Any


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    def __init__(self, version: Version, terms: Terms, save_replay: SaveReplay, jobs: int) -> None:
        self._shared, self._jobs = (version, terms, save_replay), jobs
        self._workers: dict[_Pipe, BaseProcess] = {}

    def play(self, fixtures: Sequence[Fixture]) -> Iterator[Outcome]:
        """Yields each as it ends."""
        while len(self._workers) < min(self._jobs, len(fixtures)):
            self._add_worker()
        waiting, idle = list(reversed(fixtures)), list(self._workers)
        while waiting or len(idle) < len(self._workers):
            try:
                while waiting and idle:
                    idle.pop().send(waiting.pop())
                pipe: _Pipe = wait(list(self._workers))[0]
                answer = pipe.recv()
            except (EOFError, ConnectionError):
                raise BadContest("A process of the contest died; is there memory enough?") from None
            if isinstance(answer, OSError):
                raise answer
            idle.append(pipe)
            yield answer

    def close(self) -> None:
        for pipe in self._workers:
            pipe.close()
        for worker in self._workers.values():
            worker.join(10)
            worker.kill()

    def _add_worker(self) -> None:
        # New interpreters with one hash seed, so that a bot's sets have one order in every run.
        os.environ["PYTHONHASHSEED"] = "0"
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            worker = context.Process(target=_work, args=(theirs, *self._shared))
            worker.start()
        self._workers[ours] = worker


def _work(pipe: _Pipe, version: Version, terms: Terms, save_replay: SaveReplay) -> None:
    # What is meant for the terminal's whole job must leave a worker time to end its bots.
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()
    fixtures: SimpleQueue[Fixture] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                fixtures.put(pipe.recv())
        exit_with_bots()

    threading.Thread(target=listen, daemon=True).start()
    publish = functools.partial(save_replay, terms.folder, version)
    while True:
        answer: Outcome | OSError
        try:
            answer = play_fixture(version.rules, terms, fixtures.get(), publish)
        except OSError as error:
            answer = error
        with suppress(OSError):
            pipe.send(answer)
