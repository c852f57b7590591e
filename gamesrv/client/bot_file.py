"""A bot is a function called `bot`, in a file of its own."""

import importlib.util
import inspect
import reprlib
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from gamesrv.protocol.inputs import check_input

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
    if path.suffix != ".py" or not path.is_file():
        raise BrokenBot("is not a .py file" if path.exists() else "does not exist")
    function = getattr(_guarded(_import_file, path), "bot", None)
    if not callable(function):
        raise BrokenBot("has no function called bot")
    takes_moves = "moves" in _guarded(inspect.signature, function).parameters

    def bot(view: Any, moves: Sequence[str]) -> str | None:
        move = _guarded(function, view, **({"moves": list(moves)} if takes_moves else {}))
        # Where inputs are numbers, it is natural to return one.
        move = str(move) if type(move) is int and move.bit_length() < 1000 else move
        try:
            return None if move is None else check_input(move)
        except ValueError:
            raise BrokenBot(f"returned {_shown(move)}, which is not an input") from None

    return bot


def _import_file(path: Path) -> ModuleType:
    """As with a script, it can import the files beside it. A process has one bot at most."""
    # Its own name could hide a module such as `random`.
    spec = importlib.util.spec_from_file_location("_bot", path := path.resolve())
    assert spec and spec.loader
    sys.path.append(str(path.parent))
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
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
