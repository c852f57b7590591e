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
from gamesrv.bots.tree import ProcessTree
from gamesrv.protocol.text import check_input

LOADING_SECONDS = 5.0
MOST_PROCESSES = 100
_MOST_LINE_BYTES = 4096
#: Systems count a process's time in steps.
_ROUNDING_SECONDS = 0.02


def start_plainly(
    program: Program, streams: Sequence[int], added: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    python = (sys.executable, "-P", "-m", host.__name__) if program.is_function else ()
    # Either keeps a ^C from the bot, for which it would be a fault.
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return subprocess.Popen(
        (*python, *program.words),
        stdin=streams[0],
        stdout=streams[1],
        stderr=streams[2],
        cwd=program.folder,
        env={**os.environ, **added},
        **apart,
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
    """For all of a bot's processes together."""

    #: Of processor time for a move, so that a busy machine changes no result.
    seconds: float
    megabytes: float = math.inf


@attrs.frozen
class _Task:
    seconds: float
    name: str
    #: By the clock, since a bot that sleeps uses no processor time.
    deadline: float = math.inf


class BotProcess:
    """Whatever the bot does wrong becomes BrokenBot. `log` is called from another thread."""

    def __init__(
        self, program: Program, allowance: Allowance, log: Callable[[bytes], None], seed: str
    ) -> None:
        self._is_function, self._allowance = program.is_function, allowance
        self._will_say_loaded, self._asked_at = program.is_function, time.monotonic()
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._lock, self._is_over = threading.RLock(), threading.Event()
        self.fault, self._charged = "", 0.0
        loading = max(LOADING_SECONDS, allowance.seconds)
        # A command does not say when it has loaded.
        first = _Task(loading + allowance.seconds, "to load and make its first move")
        self._task = _Task(loading, "to load") if program.is_function else first
        pipes = os.pipe(), os.pipe(), os.pipe()
        ours, theirs = (
            (pipes[0][1], pipes[1][0], pipes[2][0]),
            (pipes[0][0], pipes[1][1], pipes[2][1]),
        )
        try:
            with _running_lock:
                earlier = psutil.pids()
                self._child = start(program, theirs, {host.SEED_VARIABLE: seed})
                self._tree = ProcessTree(self._child.pid, earlier)
                _running.add(self)
        except OSError as error:
            _close(ours)
            # Any other is the machine's trouble, and not the bot's.
            if error.filename or getattr(error, "winerror", None):
                raise BrokenBot(f"could not be started: {error.strerror}") from None
            raise
        finally:
            _close(theirs)
        _in_thread(self._converse, *ours[:2])
        _in_thread(self._watch)
        self._logger = _in_thread(_pass_on, ours[2], log)

    def wait_until_loaded(self) -> None:
        if self._will_say_loaded:
            self._will_say_loaded = False
            self._exchange(b"")

    def ask(self, view: Any, moves: Sequence[str]) -> str | None:
        self.wait_until_loaded()
        line = self._exchange(encode({"view": view, "moves": moves}) + b"\n")
        try:
            text = line.decode("utf-8-sig").strip()
            return check_input(text) if text else None
        except ValueError:
            shown = reprlib.repr(line.strip().decode(errors="replace"))
            raise self._fail(f"wrote {shown}, which is not an input") from None

    def stop(self) -> None:
        """Ends it and whatever it started."""
        self._fail("was stopped")
        self._questions.put(None)
        self._child.wait()
        with _running_lock:
            _running.discard(self)
        self._logger.join(1)

    def _exchange(self, question: bytes) -> bytes:
        with self._lock:
            if self.fault:
                raise BrokenBot(self.fault)
            self._asked_at = time.monotonic()
            deadline = self._asked_at + 3 * self._task.seconds + 2
            self._task = attrs.evolve(self._task, deadline=deadline)
        self._questions.put(question)
        data = self._answers.get()
        with self._lock:
            self._task = attrs.evolve(self._task, deadline=math.inf)
            # What it uses from now on, also while others think, counts for its next move.
            self._charged = self._check()
            self._task = _Task(self._allowance.seconds, "for a move")
        line, is_whole, rest = data.partition(b"\n")
        if self.fault:
            raise BrokenBot(self.fault)
        if len(line) > _MOST_LINE_BYTES:
            raise self._fail(f"wrote a line of more than {_MOST_LINE_BYTES} bytes")
        if not is_whole:
            raise self._fail(self._how_it_ended())
        if rest:
            raise self._fail("wrote more than one line for a move; a log goes to standard error")
        if self._is_function and (text := line.decode(errors="replace"))[:1] == host.FAULT:
            raise self._fail(text[1:])
        return line

    def _how_it_ended(self) -> str:
        deadline = time.monotonic() + 2
        while (status := self._child.poll()) is None:
            if time.monotonic() > deadline:
                return "closed its output"
            time.sleep(0.002)
        with suppress(ValueError):
            return f"ended its process, by {signal.Signals(-status).name}"
        return f"ended its process, with status {status}"

    def _check(self) -> float:
        """Gives the processor time that it has used."""
        with self._lock:
            usage, task, most = self._tree.usage(), self._task, self._allowance.megabytes
            too_slow = f"took more than {task.seconds:g} s {task.name}"
            if usage.processes > MOST_PROCESSES:
                self._fail(f"had more than {MOST_PROCESSES} processes")
            elif usage.megabytes > most:
                self._fail(f"used more than {most:g} MB of memory")
            elif usage.seconds - self._charged > task.seconds + _ROUNDING_SECONDS:
                self._fail(too_slow)
            elif time.monotonic() > task.deadline:
                self._fail(too_slow + ("" if self._is_function else "; does it flush its output?"))
            return usage.seconds

    def _fail(self, fault: str) -> BrokenBot:
        """The first fault stands."""
        with self._lock:
            if not self.fault:
                self.fault = fault
                self._is_over.set()
                self._tree.kill()
                self._answers.put(b"")
            return BrokenBot(self.fault)

    def _watch(self) -> None:
        # Less often once it has long been left alone, as in a queue.
        while not self._is_over.wait(0.02 if time.monotonic() < self._asked_at + 10 else 0.25):
            self._check()

    def _converse(self, to_bot: int, from_bot: int) -> None:
        while (question := self._questions.get()) is not None:
            with suppress(OSError):
                while question:
                    question = question[os.write(to_bot, question) :]
            data = b""
            while b"\n" not in data and len(data) <= _MOST_LINE_BYTES:
                if not (piece := os.read(from_bot, 2 * _MOST_LINE_BYTES)):
                    break
                data += piece
            self._answers.put(data)
        _close((to_bot, from_bot))


def _pass_on(stream: int, log: Callable[[bytes], None]) -> None:
    with os.fdopen(stream, "rb", 0) as file:
        while data := file.read(2**16):
            log(data)


def _close(streams: Sequence[int]) -> None:
    for stream in streams:
        os.close(stream)


def _in_thread(function: Callable[..., None], *args: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=args, daemon=True)
    thread.start()
    return thread
