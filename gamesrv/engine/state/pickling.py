"""Stores an author's state exactly, whatever ordinary Python it is made of.

Pickle is fit for this only because a match stays with its version, whose code the database holds
anyway. Nothing from a client or from another node is ever unpickled.
"""

import enum
import functools
import io
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from gamesrv.engine.importer import package_of, split_name
from gamesrv.engine.rules import Rules
from gamesrv.engine.state.constants import Constant, constants_of
from gamesrv.engine.state.local_functions import Place, functions_of
from gamesrv.engine.state.numbered_functions import READINGS, DoesNotFit, Reading
from gamesrv.engine.state.packed_things import StoredThings
from gamesrv.game.state import MatchState

#: The parts of the standard library that hold plain values.
VALUE_MODULES = frozenset(
    "array builtins collections copyreg datetime decimal enum fractions functools math operator "  # noqa: SIM905
    "pathlib random re types uuid zoneinfo".split()
)
_UNSAFE_BUILTINS = {"__import__", "compile", "eval", "exec", "getattr", "iter", "open", "setattr"}


def is_admitted(thing: Any) -> bool:
    """Whether a class or function may be part of a state."""
    module = getattr(thing, "__module__", None) or "builtins"
    top = module.partition(".")[0]
    if top == "builtins":
        return thing.__name__ not in _UNSAFE_BUILTINS
    return top.lstrip("_") in VALUE_MODULES or top not in sys.stdlib_module_names


def _reference(*key: Any) -> Any:
    """Stands in a pickle for what `Unpickler.resolve` finds. Stored pickles hold this name."""


class Reference:
    """A value that is pickled as a `_reference`, and so is read back as what that stands for."""

    def __init__(self, *key: Any) -> None:
        self._key = key

    def __reduce__(self) -> tuple[Any, ...]:
        return _reference, self._key


class Pickler(pickle.Pickler):
    """Pickles part of a game's state, with references in place of what the state does not own."""

    def __init__(self, rules: Rules, state: MatchState | None = None) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file, 5)
        self._constants = constants_of(rules)
        shared = shared_with(state) if state else []
        self._shared = {id(value): number for number, value in enumerate(shared)}
        #: These three lists have the classes, local functions and constants that it has pickled.
        self.classes: list[type] = []
        self.functions: list[FunctionType] = []
        self.constants: list[Constant] = []

    def dumps(self, value: object) -> bytes:
        """Pickle one value. Raises ValueError if it holds a constant that has been changed."""
        self.dump(value)
        # The memo has every object that was written.
        written = self.memo.copy().keys()
        self.constants = []
        self._note_constants([self._constants[key] for key in written & self._constants])
        return self._file.getvalue()

    def _note_constants(self, constants: Iterable[Constant]) -> None:
        for constant in constants:
            self.constants.append(constant)
            if constant.has_changed:
                name = constant.name
                raise ValueError(f"all matches share {name}, and it has been changed; use a copy")

    def reducer_override(self, value: Any) -> Any:
        """Tell pickle how to store a value. `Unpickler.resolve` reads each kind of reference."""
        if id(value) in self._shared:
            return _reference, ("shared", self._shared[id(value)])
        constant = self._constants.get(id(value))
        if constant and constant.is_unique:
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
    """How to store a lambda or a local function, such as the factory of a defaultdict."""
    attributes = {"__defaults__": function.__defaults__, "__kwdefaults__": function.__kwdefaults__}
    key = "local function", *_whereabouts(function), function.__closure__
    return _reference, key, (vars(function) or None, attributes)


def _reduce_cell(cell: CellType) -> tuple[Any, ...]:
    """How to store a closure's variable.

    The cell is made empty and filled afterwards, since its value may lead back to its function.
    """
    try:
        return _reference, ("cell",), (None, {"cell_contents": cell.cell_contents})
    except ValueError:
        # The variable has no value yet.
        return _reference, ("cell",)


def _whereabouts(function: FunctionType) -> tuple[str, str, int]:
    """The name of a function's module, and the two parts of its `Place` there."""
    module = function.__globals__["__name__"]
    place = functions_of(sys.modules[module]).place_of(function.__code__)
    return module, place.path, place.number


def loads(rules: Rules, state: MatchState, data: bytes, *, is_trial: bool = False) -> Any:
    """Read what a `Pickler` wrote. A trial only proves that it can be read, and may omit parts.

    Only an older snapshot, with numbered functions, can need more than the first reading.
    """
    for reading in READINGS[:-1]:
        with suppress(DoesNotFit):
            return Unpickler(rules, state, data, reading, is_trial).load()
    return Unpickler(rules, state, data, READINGS[-1], is_trial).load()


class Unpickler(pickle.Unpickler):
    """Reads a pickle for one version of a game, which need not be the version that wrote it."""

    def __init__(
        self,
        rules: Rules,
        state: MatchState,
        data: bytes,
        reading: Reading = READINGS[0],
        is_trial: bool = False,
    ) -> None:
        super().__init__(io.BytesIO(data))
        self._load_block = functools.partial(loads, rules, state)
        self._is_trial = is_trial
        self._reading = reading
        #: A state may hold one lambda's code many times, and reading it walks the whole source.
        self._numbered: dict[object, CodeType] = {}
        self._constants = constants_of(rules).values()
        #: This is filled when the first constant is looked for.
        self._constants_by_path: dict[tuple[str | int, ...], Constant] = {}
        self._package = package_of(rules.__module__)
        self._shared = shared_with(state)

    def find_class(self, module: str, name: str) -> Any:
        if name == _reference.__name__:
            return self.resolve
        found = super().find_class(self._own(module), name)
        if not is_admitted(found):
            raise pickle.UnpicklingError(f"{module}.{name} is not a plain value")
        return found

    def resolve(self, kind: str, *key: Any) -> Any:
        """The value that a stored `_reference` stands for."""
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
            case "blocks", (pickles,):
                return StoredThings(pickles, self._load_block)
            case "packed thing", (stored, number):
                return stored.thing(number)
            case "things", (stored, loose):
                # A block holds only plain values, so a trial need not prove that it can be read.
                if not self._is_trial:
                    stored.unpack_all()
                return dict(sorted((stored.things | loose).items()))

    def counterpart(self, function: FunctionType) -> CodeType:
        """The code that this version has in the place of another version's function."""
        return self._code_at(*_whereabouts(function))

    def _code_at(self, module: str, path: str, number: int) -> CodeType:
        return functions_of(self._module(module)).code_at(Place(path, number))

    def _numbered_function(
        self, module: str, name: str, number: int, defaults: Any, keywords: Any, values: list[Any]
    ) -> FunctionType:
        """Rebuild a function as older snapshots hold it. See `numbered_functions.py`."""
        found = self._module(module)
        stored = name, number, len(defaults or ()), len(values)
        if (module, stored) not in self._numbered:
            self._numbered[module, stored] = self._reading.code(functions_of(found), *stored)
        code = self._numbered[module, stored]
        closure = tuple(map(CellType, values))
        function = FunctionType(code, vars(found), argdefs=defaults, closure=closure)
        function.__kwdefaults__ = keywords
        return function

    def constant(self, path: tuple[Any, ...], mark: bytes) -> Constant:
        """Find a stored constant in this version.

        The best is one with this mark at this path, then one with this mark anywhere, and then
        whichever is at this path.
        """
        if not self._constants_by_path:
            self._constants_by_path = {constant.path: constant for constant in self._constants}
        module, name, *keys = path
        at_path = self._constants_by_path.get((self._own(module), name, *keys))
        if at_path and mark in at_path.marks:
            return at_path
        for constant in self._constants:
            if mark in constant.marks:
                return constant
        if at_path is None:
            raise pickle.UnpicklingError(f"the game no longer has {name}")
        return at_path

    def _own(self, module: str) -> str:
        """A stored module's name in this process, where its version's package has another name."""
        package, name = split_name(module)
        return f"{self._package}.{name}" if package else name

    def _module(self, name: str) -> ModuleType:
        __import__(self._own(name))
        return sys.modules[self._own(name)]


def shared_with(state: MatchState) -> list[object]:
    """The parts of a match's state that a game may refer to, but does not own."""
    return [state.random, *state.players]
