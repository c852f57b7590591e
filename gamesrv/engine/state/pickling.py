"""Stores an author's state exactly, whatever ordinary Python it is made of.

Pickle is fit for this only because a match stays with its version, whose code the database holds
anyway. Nothing from a client or from another node is ever unpickled.
"""

import enum
import io
import pickle
import sys
from contextlib import suppress
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from gamesrv.engine.importer import split_name
from gamesrv.engine.rules import Rules
from gamesrv.engine.state.constants import Constant, constants_of
from gamesrv.engine.state.local_functions import Place, functions_of
from gamesrv.engine.state.numbered_functions import READINGS, DoesNotFit, Reading
from gamesrv.game.state import MatchState

#: The parts of the standard library that hold plain values.
VALUE_MODULES = frozenset(
    "array builtins collections copyreg datetime decimal enum fractions functools math operator "  # noqa: SIM905
    "pathlib random re types uuid zoneinfo".split()
)
_UNSAFE_BUILTINS = {"__import__", "compile", "eval", "exec", "getattr", "iter", "open", "setattr"}


def is_admitted(thing: Any) -> bool:
    """Whether a class or function may be part of a state."""
    top = (getattr(thing, "__module__", None) or "builtins").partition(".")[0]
    if top == "builtins":
        return thing.__name__ not in _UNSAFE_BUILTINS
    return top.lstrip("_") in VALUE_MODULES or top not in sys.stdlib_module_names


def _reference(*key: Any) -> Any:
    """Stands in a pickle for something that `Unpickler.resolve` finds."""


class Pickler(pickle.Pickler):
    def __init__(self, rules: Rules, state: MatchState | None = None) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file, 5)
        self._constants = constants_of(rules)
        self._shared = {id(one): n for n, one in enumerate(shared_with(state) if state else ())}
        #: What it has met of the game's code, and of what all its matches share.
        self.classes: list[type] = []
        self.functions: list[FunctionType] = []
        self.constants: list[Constant] = []

    def dumps(self, value: object) -> bytes:
        self.dump(value)
        # The memo has every object that was written.
        self.constants = [self._constants[id] for id in self.memo.copy().keys() & self._constants]
        for constant in self.constants:
            if constant.has_changed:
                name = constant.path[1]
                raise ValueError(f"all matches share {name}, and it has been changed; use a copy")
        return self._file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._shared:
            return _reference, ("shared", self._shared[id(value)])
        if (constant := self._constants.get(id(value))) and constant.is_unique:
            return _reference, ("constant", constant.path, constant.mark)
        if isinstance(value, MethodType):
            return _reference, ("method", value.__self__, value.__name__)
        if isinstance(value, FunctionType) and "<" in value.__qualname__:
            self.functions.append(value)
            return _reduce_function(value)
        if isinstance(value, CellType):
            return _reduce_cell(value)
        if isinstance(value, enum.Enum) and not isinstance(value, enum.Flag):
            return _reference, ("member", type(value), value.name)
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            if not is_admitted(value):
                raise TypeError(f"{value.__qualname__} is not a plain value")
            if isinstance(value, type):
                self.classes.append(value)
        return NotImplemented


def _reduce_function(function: FunctionType) -> tuple[Any, ...]:
    """For a lambda or a local function, such as the factory of a defaultdict."""
    attributes = {"__defaults__": function.__defaults__, "__kwdefaults__": function.__kwdefaults__}
    key = "local function", *_whereabouts(function), function.__closure__
    return _reference, key, (vars(function) or None, attributes)


def _reduce_cell(cell: CellType) -> tuple[Any, ...]:
    """A closure's variable is filled once it exists, since it may lead back to its function."""
    try:
        return _reference, ("cell",), (None, {"cell_contents": cell.cell_contents})
    except ValueError:
        # The variable has no value yet.
        return _reference, ("cell",)


def _whereabouts(function: FunctionType) -> tuple[str, str, int]:
    """Its module's name, and its place there."""
    module = function.__globals__["__name__"]
    place = functions_of(sys.modules[module]).place_of(function.__code__)
    return module, place.path, place.number


def loads(rules: Rules, state: MatchState, data: bytes) -> Any:
    """Only a snapshot with numbered functions can take more than one reading."""
    for reading in READINGS[:-1]:
        with suppress(DoesNotFit):
            return Unpickler(rules, state, data, reading).load()
    return Unpickler(rules, state, data, READINGS[-1]).load()


class Unpickler(pickle.Unpickler):
    def __init__(
        self, rules: Rules, state: MatchState, data: bytes, reading: Reading = READINGS[0]
    ) -> None:
        super().__init__(io.BytesIO(data))
        self._reading = reading
        #: A state may hold one lambda's code many times, and reading it walks the whole source.
        self._numbered: dict[object, CodeType] = {}
        self._constants = constants_of(rules).values()
        self._places: dict[tuple[Any, ...], Constant] = {}
        self._package, self._shared = split_name(rules.__module__)[0], shared_with(state)

    def find_class(self, module: str, name: str) -> Any:
        if name == _reference.__name__:
            return self.resolve
        if not is_admitted(found := super().find_class(self._own(module), name)):
            raise pickle.UnpicklingError(f"{module}.{name} is not a plain value")
        return found

    def resolve(self, kind: str, *key: Any) -> Any:
        match kind, key:
            case "shared", (number,):
                return self._shared[number]
            case "constant", (path, mark):
                return self.constant(path, mark).value
            case "member", (owner, name):
                return owner[name]
            case "method", (owner, name):
                return MethodType(getattr(owner, name).__func__, owner)
            case "cell", ():
                return CellType()
            case "local function", (module, path, number, closure):
                code = self._code_at(module, path, number)
                return FunctionType(code, vars(self._module(module)), closure=closure)
            case "function", _:
                return self._numbered_function(*key)

    def counterpart(self, function: FunctionType) -> CodeType:
        """The code that this version has in the place of another version's function."""
        return self._code_at(*_whereabouts(function))

    def _code_at(self, module: str, path: str, number: int) -> CodeType:
        return functions_of(self._module(module)).code_at(Place(path, number))

    def _numbered_function(
        self, module: str, name: str, number: int, defaults: Any, keywords: Any, values: list[Any]
    ) -> FunctionType:
        found = self._module(module)
        stored = name, number, len(defaults or ()), len(values)
        if (module, stored) not in self._numbered:
            self._numbered[module, stored] = self._reading.code(functions_of(found), *stored)
        code = self._numbered[module, stored]
        function = FunctionType(code, vars(found), None, defaults, tuple(map(CellType, values)))
        function.__kwdefaults__ = keywords
        return function

    def constant(self, path: tuple[Any, ...], mark: bytes) -> Constant:
        """The one that is alike, in the same place if there are several; or else what is there."""
        if not self._places:
            self._places = {one.path: one for one in self._constants}
        there = self._places.get((self._own(path[0]), *path[1:]))
        if there and mark in there.marks:
            return there
        if not (found := next((one for one in self._constants if mark in one.marks), there)):
            raise pickle.UnpicklingError(f"the game no longer has {path[1]}")
        return found

    def _own(self, module: str) -> str:
        """A version's package is named afresh each time that it is loaded."""
        package, name = split_name(module)
        return f"{self._package}.{name}" if package else name

    def _module(self, name: str) -> ModuleType:
        __import__(self._own(name))
        return sys.modules[self._own(name)]


def shared_with(state: MatchState) -> list[object]:
    """What a game may refer to, but does not own."""
    return [state.random, *state.players]
