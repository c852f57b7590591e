"""Finds how long the reactor is held, by asking the server something trivial all the time."""

import multiprocessing
import time
from typing import Self

from gamesrv.load.poller import Poller
from tests.support.launch import LineClient

# A hold can pass for this much shorter than it was.
_PAUSE = 0.004


class Probe:
    """In a process of its own, so that the generator's work is not taken for the server's."""

    def __init__(self, port: int) -> None:
        context = multiprocessing.get_context("fork")
        self._longest, self._trips = context.Value("d", 0.0), context.Value("q", 0)
        self._process = context.Process(target=self._ask_for_ever, args=(port,), daemon=True)

    def __enter__(self) -> Self:
        self._process.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.join()

    def take_longest(self, poller: Poller) -> float:
        """The longest round trip since the last call, with the one that is under way."""
        trips = self._trips.value
        poller.until(lambda: self._trips.value > trips, "the probe's round trip")
        with self._longest.get_lock():
            longest, self._longest.value = self._longest.value, 0.0
        return float(longest)

    def _ask_for_ever(self, port: int) -> None:
        client = LineClient(port)
        while True:
            began = time.perf_counter()
            client.do("id")
            with self._longest.get_lock():
                self._longest.value = max(self._longest.value, time.perf_counter() - began)
            self._trips.value += 1
            time.sleep(_PAUSE)
