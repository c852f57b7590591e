"""A bot in a process of its own, for one match, spoken to in lines.

Threads do the reading and writing, since Windows cannot wait for a pipe with a timeout.
"""

import math
import os
import reprlib
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn

import attrs
import psutil
from msgspec.json import encode

from gamesrv.bots import host
from gamesrv.bots.file import BrokenBot
from gamesrv.bots.program import Program
from gamesrv.bots.supervision import PYTHON, in_thread, start_apart
from gamesrv.bots.tree import ProcessTree
from gamesrv.protocol.text import check_input

LOADING_SECONDS = 5.0
MOST_PROCESSES = 100
_MOST_LINE_BYTES = 4096
#: A bot may overrun by this much, since systems count a process's time in steps.
_ROUNDING_SECONDS = 0.02
#: How often a bot's processes are measured: at first, and once it has long been asked nothing.
_CHECK_SECONDS = 0.02
_IDLE_CHECK_SECONDS = 0.25
_IDLE_AFTER_SECONDS = 10
#: By the clock, a task may take this multiple of its processor time, and these seconds more.
_CLOCK_FACTOR = 3
_CLOCK_MARGIN_SECONDS = 2


def start_plainly(
    program: Program, streams: Sequence[int], variables: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    """Starts a bot without the fork server. The variables are added to its environment."""
    command = program.words
    if program.is_function:
        command = (*PYTHON, "-m", host.__name__, *program.words)
    stdin, stdout, stderr = streams
    # A ^C that reached the bot would count as its fault.
    return start_apart(
        command,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=program.folder,
        env={**os.environ, **variables},
    )


if sys.platform == "linux":
    from gamesrv.bots.forks import Forked as start
else:
    start = start_plainly

_running: set["BotProcess"] = set()
_running_lock = threading.Lock()


def exit_with_bots() -> NoReturn:
    """Ends this process at once, from any thread, and leaves no bot behind."""
    with _running_lock:
        for bot in _running:
            bot._fail("was stopped")
        with suppress(OSError):
            for bot in _running:
                bot._child.wait()
        os._exit(0)


@attrs.frozen
class Allowance:
    """What all of a bot's processes may use together."""

    #: The time for a move. It is processor time, so that a busy machine changes no result.
    seconds: float
    megabytes: float = math.inf


@attrs.frozen
class _Task:
    """What a bot has to do next, and the processor time that it has for that."""

    seconds: float
    #: Ends the sentence "It took more than 1 s ...".
    name: str
    #: A limit by the clock as well, since a bot that sleeps uses no processor time.
    deadline: float = math.inf


def _first_task(program: Program, allowance: Allowance) -> _Task:
    loading = max(LOADING_SECONDS, allowance.seconds)
    if program.is_function:
        return _Task(loading, "to load")
    # A command does not say when it has loaded.
    return _Task(loading + allowance.seconds, "to load and make its first move")


class BotProcess:
    """Starts a bot, asks it for moves, and ends it at its first fault.

    Whatever the bot does wrong becomes BrokenBot. `log` gets what the bot writes to standard
    error, and is called from another thread.
    """

    def __init__(
        self, program: Program, allowance: Allowance, log: Callable[[bytes], None], seed: str
    ) -> None:
        #: Why the bot was ended. It is empty while the bot runs.
        self.fault = ""
        self._is_function = program.is_function
        self._allowance = allowance
        self._will_say_loaded = program.is_function
        self._task = _first_task(program, allowance)
        self._asked_at = time.monotonic()
        #: The processor time that earlier tasks have used.
        self._charged = 0.0
        #: Lines for `_converse` to send. None ends its thread.
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._lock = threading.RLock()
        self._is_over = threading.Event()
        stdin, to_bot = os.pipe()
        from_bot, stdout = os.pipe()
        from_log, stderr = os.pipe()
        ours = (to_bot, from_bot, from_log)
        theirs = (stdin, stdout, stderr)
        try:
            with _running_lock:
                earlier = psutil.pids()
                self._child = start(program, theirs, {host.SEED_VARIABLE: seed})
                self._tree = ProcessTree(self._child.pid, earlier)
                _running.add(self)
        except OSError as error:
            _close(ours)
            # An error that is not about the bot's files is the machine's trouble, not the bot's.
            if error.filename or getattr(error, "winerror", None):
                raise BrokenBot(f"could not be started: {error.strerror}") from None
            raise
        finally:
            _close(theirs)
        in_thread(self._converse, to_bot, from_bot)
        in_thread(self._watch)
        self._logger = in_thread(_pass_on, from_log, log)

    def wait_until_loaded(self) -> None:
        """Waits for a function's host to say that it has loaded. A command is not waited for."""
        if self._will_say_loaded:
            self._will_say_loaded = False
            self._exchange(b"")

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        """Gives the bot's input for this view, or None if the bot waits."""
        self.wait_until_loaded()
        line = self._exchange(encode({"view": view, "moves": moves}) + b"\n")
        try:
            text = line.decode("utf-8-sig").strip()
            return check_input(text) if text else None
        except ValueError:
            shown = reprlib.repr(line.strip().decode(errors="replace"))
            raise self._fail(f"wrote {shown}, which is not an input") from None

    def stop(self) -> None:
        """Ends the bot and whatever it started."""
        self._fail("was stopped")
        self._questions.put(None)
        self._child.wait()
        with _running_lock:
            _running.discard(self)
        self._logger.join(1)

    def _exchange(self, question: bytes) -> bytes:
        """Sends a question, and gives the line that answers it, without the line's end."""
        with self._lock:
            if self.fault:
                raise BrokenBot(self.fault)
            self._asked_at = time.monotonic()
            by_the_clock = _CLOCK_FACTOR * self._task.seconds + _CLOCK_MARGIN_SECONDS
            self._task = attrs.evolve(self._task, deadline=self._asked_at + by_the_clock)
        self._questions.put(question)
        data = self._answers.get()
        with self._lock:
            self._task = attrs.evolve(self._task, deadline=math.inf)
            # What the bot uses from now on, also while others think, counts for its next move.
            self._charged = self._check()
            self._task = _Task(self._allowance.seconds, "for a move")
        line, line_end, rest = data.partition(b"\n")
        if self.fault:
            raise BrokenBot(self.fault)
        if len(line) > _MOST_LINE_BYTES:
            raise self._fail(f"wrote a line of more than {_MOST_LINE_BYTES} bytes")
        if not line_end:
            raise self._fail(self._how_it_ended())
        if rest:
            raise self._fail("wrote more than one line for a move; a log goes to standard error")
        if self._is_function:
            text = line.decode(errors="replace")
            if text.startswith(host.FAULT):
                raise self._fail(text.removeprefix(host.FAULT))
        return line

    def _how_it_ended(self) -> str:
        """Words the fault of a bot whose output has ended."""
        deadline = time.monotonic() + 2
        while (status := self._child.poll()) is None:
            if time.monotonic() > deadline:
                return "closed its output"
            time.sleep(0.002)
        # A negative status is a signal's number. Any other status raises ValueError here.
        with suppress(ValueError):
            return f"ended its process, by {signal.Signals(-status).name}"
        return f"ended its process, with status {status}"

    def _check(self) -> float:
        """Ends the bot if it is over a limit. Gives the processor time that it has used in all."""
        with self._lock:
            usage = self._tree.usage()
            task = self._task
            too_slow = f"took more than {task.seconds:g} s {task.name}"
            if usage.processes > MOST_PROCESSES:
                self._fail(f"had more than {MOST_PROCESSES} processes")
            elif usage.megabytes > self._allowance.megabytes:
                self._fail(f"used more than {self._allowance.megabytes:g} MB of memory")
            elif usage.seconds - self._charged > task.seconds + _ROUNDING_SECONDS:
                self._fail(too_slow)
            elif time.monotonic() > task.deadline:
                hint = "" if self._is_function else "; does it flush its output?"
                self._fail(too_slow + hint)
            return usage.seconds

    def _fail(self, fault: str) -> BrokenBot:
        """Ends the bot, and gives the error to raise. If it had a fault already, that stands."""
        with self._lock:
            if not self.fault:
                self.fault = fault
                self._is_over.set()
                self._tree.kill()
                # This wakes `_exchange`, if it is waiting.
                self._answers.put(b"")
            return BrokenBot(self.fault)

    def _watch(self) -> None:
        """Checks the bot's limits until it has ended. This runs in a thread."""
        while True:
            is_idle = time.monotonic() >= self._asked_at + _IDLE_AFTER_SECONDS
            if self._is_over.wait(_IDLE_CHECK_SECONDS if is_idle else _CHECK_SECONDS):
                return
            self._check()

    def _converse(self, to_bot: int, from_bot: int) -> None:
        """Writes each question to the bot, and reads its answer. This runs in a thread."""
        while (question := self._questions.get()) is not None:
            with suppress(OSError):
                while question:
                    written = os.write(to_bot, question)
                    question = question[written:]
            data = b""
            while b"\n" not in data and len(data) <= _MOST_LINE_BYTES:
                piece = os.read(from_bot, 2 * _MOST_LINE_BYTES)
                if not piece:
                    break
                data += piece
            self._answers.put(data)
        _close((to_bot, from_bot))


def _pass_on(stream: int, log: Callable[[bytes], None]) -> None:
    """Gives `log` all that the bot writes to a pipe, as it comes. This runs in a thread."""
    with os.fdopen(stream, "rb", buffering=0) as file:
        while data := file.read(2**16):
            log(data)


def _close(streams: Sequence[int]) -> None:
    for stream in streams:
        os.close(stream)
