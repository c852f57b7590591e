"""A bot is a function called `bot`, in a file of its own."""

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

#: From a view and the inputs that make sense to an input, or to None to wait.
Bot = Callable[[Any, Sequence[str]], str | None]


class BrokenBot(Exception):
    """Says in one line what the bot did."""

    def __init__(self, problem: str, details: str = "") -> None:
        super().__init__(problem)
        #: The traceback, if it raised.
        self.details = details


def load_bot(path: Path) -> Bot:
    """Whatever goes wrong in the bot, now or in a later call, becomes BrokenBot."""
    function = getattr(_guarded(_import_file, path), "bot", None)
    if not callable(function):
        raise BrokenBot("has no function called bot")
    takes_moves = "moves" in _guarded(inspect.signature, function).parameters

    def bot(view: Any, moves: Sequence[str]) -> str | None:
        move = _guarded(function, view, **({"moves": list(moves)} if takes_moves else {}))
        # Where inputs are numbers, it is natural to return one, such as an IntEnum or numpy's.
        if isinstance(move, numbers.Integral) and not isinstance(move, bool):
            move = str(int(move)) if int(move).bit_length() < 1000 else move
        try:
            return None if move is None else check_input(move)
        except ValueError:
            raise BrokenBot(f"returned {_shown(move)}, which is not an input") from None

    return bot


def _import_file(path: Path) -> ModuleType:
    """As with a script, it can import the files beside it. A process has one bot at most."""
    path = path.resolve()
    # A process that it spawns imports it by name, but that must not hide a module like `random`.
    is_free = path.stem.isidentifier() and path.stem not in sys.modules
    name = path.stem if is_free and not importlib.util.find_spec(path.stem) else "_bot"
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    sys.path.append(str(path.parent))
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _shown(move: object) -> str:
    is_simple = isinstance(move, str | bytes | bool | float | list | tuple)
    return reprlib.repr(move) if is_simple else f"a value of type {type(move).__name__}"


def _guarded(function: Callable[..., Any], *args: Any, **keys: Any) -> Any:
    try:
        return function(*args, **keys)
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        ours = (__file__, "<frozen importlib")
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        raise BrokenBot(f"raised {type(error).__name__}", "".join(report.format())) from None
