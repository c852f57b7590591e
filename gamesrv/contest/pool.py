"""Spreads fixtures over the machine's cores."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool

from gamesrv.contest.referee import Outcome, Terms, play_fixture
from gamesrv.contest.schedule import BadContest, Fixture


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_all(terms: Terms, fixtures: Sequence[Fixture], jobs: int) -> Iterator[Outcome]:
    """Yields each as it ends."""
    # New interpreters with one hash seed, so that a bot's sets have the same order in every run.
    os.environ["PYTHONHASHSEED"] = "0"
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, len(fixtures)), context, _ignore_interrupts)
    try:
        for future in as_completed([pool.submit(_play, terms, one) for one in fixtures]):
            yield future.result()
    except BrokenProcessPool:
        raise BadContest("A process of the contest was killed; is there memory enough?") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class _Terminated(BaseException):
    pass


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Terminated


def _play(terms: Terms, fixture: Fixture) -> Outcome:
    """When it is told to end, a worker first ends its bots."""
    try:
        signal.signal(signal.SIGTERM, _terminate)
        return play_fixture(terms, fixture)
    except _Terminated:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
