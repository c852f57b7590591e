"""Spreads fixtures over the machine's cores.

A worker ends, with its bots, when its pipe closes. So none is left, however the contest ends.
"""

import functools
import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from gamesrv.bots.process import exit_with_bots
from gamesrv.bots.supervision import listen_to_parent, move_apart
from gamesrv.contest.outcome import Outcome
from gamesrv.contest.referee import play_fixture
from gamesrv.contest.schedule import Fixture
from gamesrv.contest.terms import BadContest, Terms
from gamesrv.engine.record import Record
from gamesrv.engine.versions.version import Version

#: Saves a replay, given the contest's folder, the game, a match's name and its record.
#: It runs in a worker.
SaveReplay = Callable[[Path, Version, str, Record], None]
#: One end of a multiprocessing.Pipe, whose class depends on the system.
_Pipe = Any


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Plays fixtures in up to `jobs` worker processes, which it starts when they are needed."""

    def __init__(self, version: Version, terms: Terms, save_replay: SaveReplay, jobs: int) -> None:
        self._version = version
        self._terms = terms
        self._save_replay = save_replay
        self._jobs = jobs
        #: Each worker, by our end of the pipe to it.
        self._workers: dict[_Pipe, BaseProcess] = {}

    def play(self, fixtures: Sequence[Fixture]) -> Iterator[Outcome]:
        """Plays the fixtures, and yields the outcome of each as it ends."""
        while len(self._workers) < min(self._jobs, len(fixtures)):
            self._add_worker()
        waiting = deque(fixtures)
        idle = list(self._workers)
        while waiting or len(idle) < len(self._workers):
            try:
                while waiting and idle:
                    idle.pop().send(waiting.popleft())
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
        # Each worker is a new interpreter with a fixed hash seed, which its bots inherit. So a
        # bot's sets have the same order in every run.
        os.environ["PYTHONHASHSEED"] = "0"
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            args = (theirs, self._version, self._terms, self._save_replay)
            worker = context.Process(target=_work, args=args)
            worker.start()
        self._workers[ours] = worker


def _work(pipe: _Pipe, version: Version, terms: Terms, save_replay: SaveReplay) -> None:
    """Runs in a worker, and answers each fixture with its outcome or the machine's error."""
    # A signal to the terminal's whole job would leave the worker no time to end its bots.
    move_apart()
    fixtures = listen_to_parent(_fixtures_from(pipe), end=exit_with_bots)
    publish = functools.partial(save_replay, terms.folder, version)
    while True:
        answer: Outcome | OSError
        try:
            answer = play_fixture(version.rules, terms, fixtures.get(), publish)
        except OSError as error:
            answer = error
        with suppress(OSError):
            pipe.send(answer)


def _fixtures_from(pipe: _Pipe) -> Iterator[Fixture]:
    with suppress(EOFError, OSError):
        while True:
            yield pipe.recv()
