"""Ends a call into game code that does not return.

While the reactor turns, a heartbeat keeps the watchdog quiet, so a tick pays nothing for it. Once
the beats stop, pulses run a signal handler in the midst of whatever holds the main thread.
"""

import _thread
import math
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

_PULSE_SECONDS = 0.25
_QUIET_SECONDS = 2 * _PULSE_SECONDS
# Libraries can be slow to import.
_LOADING_SECONDS = 30


class Hung(BaseException):
    pass


class ThreadPulses:
    """For every system. These wait for the main thread to run Python again."""

    # Windows takes handlers for few signals, and Twisted has no use for this one.
    number = signal.SIGABRT

    def __init__(self) -> None:
        self._due, self._stopped = math.inf, threading.Event()
        self._thread = threading.Thread(target=self._run, name="watchdog", daemon=True)
        self._thread.start()

    def postpone(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(_PULSE_SECONDS):
            if time.monotonic() >= self._due:
                _thread.interrupt_main(self.number)


class TimerPulses:
    """Real signals, which also end a sleep, a blocking read or a regular expression."""

    def __init__(self) -> None:
        self.number = signal.SIGALRM

    def postpone(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, _QUIET_SECONDS, _PULSE_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)


class Watchdog:
    def __init__(self, clock: IReactorTime, seconds: float, is_game: Callable[[str], bool]) -> None:
        self._seconds, self._is_game = seconds, is_game
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = clock
        #: The call that the last pulses found running, and how many did.
        self._suspect: FrameType | None = None
        self._sightings = 0

    def start(self) -> None:
        self._pulses = TimerPulses() if hasattr(signal, "setitimer") else ThreadPulses()
        self._previous = signal.signal(self._pulses.number, self._pulse)
        self._heartbeat.start(_PULSE_SECONDS)

    def stop(self) -> None:
        self._heartbeat.stop()
        self._pulses.stop()
        signal.signal(self._pulses.number, self._previous)
        self._acquit()

    def _beat(self) -> None:
        self._pulses.postpone()
        self._acquit()

    def _acquit(self) -> None:
        self._suspect = None
        if sys.gettrace() is _trace_nothing_new:
            sys.settrace(None)

    def _pulse(self, number: int, frame: FrameType | None) -> None:
        frames = []
        while frame:
            if self._is_game(frame.f_globals.get("__name__", "")):
                frames.append(frame)
            frame = frame.f_back
        if not frames or frames[-1] is not self._suspect:
            self._suspect, self._sightings = frames[-1] if frames else None, 0
            return
        # Counted rather than timed, so that a process which was suspended blames nobody.
        self._sightings += 1
        is_loading = frames[-1].f_code.co_name == "<module>"
        seconds = max(self._seconds, _LOADING_SECONDS * is_loading)
        is_debugged = sys.gettrace() not in (None, _trace_nothing_new)
        if self._sightings * _PULSE_SECONDS >= seconds and not is_debugged:
            _raise_in(frames, f"The game did not return within {seconds:g} s")


def _raise_in(frames: list[FrameType], problem: str) -> None:
    """And once more at their next line, since a bare `except` would swallow the first."""

    def raise_again(frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            raise Hung(problem)
        return raise_again

    for frame in frames:
        frame.f_trace = raise_again
    sys.settrace(_trace_nothing_new)
    raise Hung(problem)


def _trace_nothing_new(frame: FrameType, event: str, arg: object) -> None:
    pass
