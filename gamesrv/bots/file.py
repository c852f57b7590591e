"""Loads a Python bot, which is a function called `bot` in a file of its own."""

import importlib.machinery
import importlib.util
import inspect
import numbers
import reprlib
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from gamesrv.protocol.text import check_input

#: A bot takes a view and the moves on offer. It gives an input, or None to wait.
Bot = Callable[[Any, Sequence[str]], str | None]

#: No larger number is turned into text, since `str` raises for a huge one.
_MOST_BITS = 999


class BrokenBot(Exception):
    """A bot's fault. The message is one line that follows the bot's name, as in "raised X"."""

    def __init__(self, problem: str, details: str = "") -> None:
        super().__init__(problem)
        #: The traceback, if it raised.
        self.details = details


def load_bot(path: Path) -> Bot:
    """Loads the file's bot. Whatever goes wrong in it, now or in a call, becomes BrokenBot."""
    module = _guarded(_import_file, path)
    function = getattr(module, "bot", None)
    if not callable(function):
        raise BrokenBot("has no function called bot")
    takes_moves = "moves" in _guarded(inspect.signature, function).parameters

    def bot(view: Any, moves: Sequence[str]) -> str | None:
        if takes_moves:
            move = _guarded(function, view, moves=list(moves))
        else:
            move = _guarded(function, view)
        if move is None:
            return None
        # Where inputs are numbers, it is natural to return one, such as an IntEnum or numpy's.
        is_number = isinstance(move, numbers.Integral) and not isinstance(move, bool)
        if is_number and int(move).bit_length() <= _MOST_BITS:
            move = str(int(move))
        elif not isinstance(move, str) and _is_controls(move):
            move = str(move)
        try:
            return check_input(move)
        except ValueError:
            raise BrokenBot(f"returned {_shown(move)}, which is not an input") from None

    return bot


def _is_controls(move: object) -> bool:
    # A contest starts a process for each match, and most bots need not pay for this import.
    from gamesrv.game.controls import Controls

    return isinstance(move, Controls)


def _import_file(path: Path) -> ModuleType:
    """Imports a file, which may import the files beside it. A process has one bot at most."""
    path = path.resolve()
    # A process that the bot spawns imports the bot by its file's name, so that name is best.
    # But a file called random.py must not hide Python's own module.
    name = path.stem
    if not name.isidentifier() or name in sys.modules or importlib.util.find_spec(name):
        name = "_bot"
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    sys.path.append(str(path.parent))
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    loader.exec_module(module)
    return module


def _shown(move: object) -> str:
    is_simple = isinstance(move, str | bytes | bool | float | list | tuple)
    return reprlib.repr(move) if is_simple else f"a value of type {type(move).__name__}"


def _guarded(function: Callable[..., Any], *args: Any, **keys: Any) -> Any:
    """Calls a function. What it raises becomes BrokenBot, with our own frames left out."""
    try:
        return function(*args, **keys)
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        ours = (__file__, "<frozen importlib")
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        raise BrokenBot(f"raised {type(error).__name__}", "".join(report.format())) from None
