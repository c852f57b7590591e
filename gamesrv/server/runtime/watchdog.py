"""Ends a call into a game that does not return, at no cost to the calls that do.

A heartbeat on the clock holds off a signal. When the beats stop, the signal pulses, and its
handler looks at the stack. Pulses are counted and not timed, so a suspended process blames nobody.
"""

import _thread
import atexit
import math
import signal
import sys
import threading
import traceback
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import FrameType

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

_PULSE = 0.25
# A game's module gets this long to load, since the libraries that it imports may be slow.
_LOADING_SECONDS = 30


class Hung(BaseException):
    """A game's call has run too long. It is no Exception, so `except Exception` lets it pass."""


class Watchdog:
    """Raises Hung in a game's call that has run for `seconds`. It watches only the main thread.

    `is_game` says whether the module of a given name is a game's.
    """

    def __init__(self, clock: IReactorTime, seconds: float, is_game: Callable[[str], bool]) -> None:
        self._seconds = seconds
        self._is_game = is_game
        if sys.platform == "win32":
            self._pulses = _ThreadPulses()
        else:
            self._pulses = _TimerPulses()
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = clock
        self._undo = ExitStack()
        #: The outermost game frame at the last pulse, and how many pulses it has lasted.
        self._call: FrameType | None = None
        self._age = 0
        self._unwinder = _Unwinder()

    def start(self) -> None:
        number = self._pulses.number
        undo = self._undo
        previous = signal.signal(number, self._pulse)
        undo.callback(signal.signal, number, previous or signal.SIG_DFL)
        self._pulses.start()
        undo.callback(self._pulses.stop)
        self._heartbeat.start(_PULSE)
        undo.callback(self._heartbeat.stop)
        # Python drops its handlers as it exits, and a pulse would then kill it.
        atexit.register(self.stop)
        undo.callback(atexit.unregister, self.stop)

    def stop(self) -> None:
        self._undo.close()

    def _beat(self) -> None:
        self._call = None
        self._pulses.put_off()

    def _pulse(self, number: int, top: FrameType | None) -> None:
        """Handle the signal: count the pulses that one call lasts, and raise Hung at too many."""
        stack = [frame for frame, _ in traceback.walk_stack(top)] if top else []
        frames = [frame for frame in stack if self._is_game(str(frame.f_globals.get("__name__")))]
        if not frames or _is_debugging():
            self._call = None
            return
        innermost = frames[0]
        call = frames[-1]
        if call is self._call:
            self._age += 1
        else:
            self._call = call
            self._age = 0
        seconds = _LOADING_SECONDS if call.f_code.co_name == "<module>" else self._seconds
        if self._age >= math.ceil(seconds / _PULSE):
            place = f"{innermost.f_code.co_filename}, line {innermost.f_lineno}"
            hung = Hung(f"{call.f_code.co_qualname} ran for more than {seconds:g} s, at {place}")
            self._unwinder.begin(frames, hung)
            raise hung


def _is_debugging() -> bool:
    # From Python 3.14, pdb does without a trace function.
    monitoring = getattr(sys, "monitoring", None)
    if monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID):
        return True
    return sys.gettrace() not in (None, _trace_no_new_frames)


def _trace_no_new_frames(frame: FrameType, event: str, arg: object) -> None:
    """Does nothing. A frame's own trace function runs only while the thread has one too."""


class _Unwinder:
    """Raises again at any line that these frames run, so that no `except` can keep them going."""

    def __init__(self) -> None:
        #: The outermost is last.
        self._frames: list[FrameType] = []

    def begin(self, frames: list[FrameType], hung: Hung) -> None:
        self._end()
        for frame in frames:
            # A debugger may have left a trace function.
            frame.f_trace = None
        self._frames = frames
        self._trace(hung)

    def _end(self) -> None:
        sys.settrace(None)
        frames = self._frames
        self._frames = []
        for frame in frames:
            frame.f_trace = None

    def _trace(self, hung: Hung) -> None:
        """Give a trace function to each frame that lacks one."""
        for frame in self._frames:
            if not frame.f_trace:
                tracer = partial(self._step, hung)
                frame.f_trace = tracer
                # Python drops a trace function that raises, but another `except` may lie ahead.
                # So when this one is freed, its frame gets a new one.
                finalizer = weakref.finalize(tracer, self._trace, hung)
                finalizer.atexit = False
        if self._frames:
            sys.settrace(_trace_no_new_frames)

    def _step(self, hung: Hung, frame: FrameType, event: str, arg: object) -> None:
        if event == "line":
            raise hung
        if event == "return" and frame is self._frames[-1]:
            self._end()


if sys.platform != "win32":

    class _TimerPulses:
        """Pulses by a real signal, which also gets into a sleep, a read or a regular expression."""

        def __init__(self) -> None:
            self.number = signal.SIGALRM

        def put_off(self) -> None:
            signal.setitimer(signal.ITIMER_REAL, 2 * _PULSE, _PULSE)

        start = put_off

        def stop(self) -> None:
            signal.setitimer(signal.ITIMER_REAL, 0)


class _ThreadPulses:
    """Pulses from a thread, for Windows. They arrive only while Python code runs."""

    # Of the few signals that Windows has, this one is harmless to handle and not Twisted's.
    number = signal.SIGABRT

    def start(self) -> None:
        self._is_put_off = True
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watchdog", daemon=True)
        self._thread.start()

    def put_off(self) -> None:
        self._is_put_off = True

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(_PULSE):
            if not self._is_put_off:
                _thread.interrupt_main(self.number)
            self._is_put_off = False
