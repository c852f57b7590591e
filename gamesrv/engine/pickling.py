"""Stores an author's state exactly, whatever ordinary Python it is made of.

Pickle is fit for this only because a match stays with its version, whose code the database holds
anyway. Nothing from a client or from another node is ever unpickled.
"""

import dataclasses
import enum
import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import attrs

from gamesrv.engine.importer import split_name
from gamesrv.engine.rules import Rules, once_per_game, own_modules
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
    def __init__(self, rules: Rules, state: MatchState) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file, 5)
        self._constants = constants_of(rules)
        self._shared = {id(one): ("shared", n) for n, one in enumerate(_shared(state))}
        #: The classes that it has met.
        self.classes: list[type] = []

    def dumps(self, value: object) -> bytes:
        self.dump(value)
        return self._file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if key := self._shared.get(id(value)):
            return _reference, key
        if constant := self._constants.get(id(value)):
            if constant.contents != _contents(value, constant.fields):
                name = constant.key[2]
                raise ValueError(f"all matches share {name}, and it has been changed; use a copy")
            self.classes.append(type(value))
            return _reference, constant.key
        if isinstance(value, MethodType):
            return _reference, ("method", value.__self__, value.__name__)
        if isinstance(value, FunctionType) and "<" in value.__qualname__:
            return _reference, _local_function(value)
        if isinstance(value, enum.Enum) and not isinstance(value, enum.Flag):
            return _reference, ("member", type(value), value.name)
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            if not is_admitted(value):
                raise TypeError(f"{value.__qualname__} is not a plain value")
            if isinstance(value, type):
                self.classes.append(value)
        return NotImplemented


class Unpickler(pickle.Unpickler):
    def __init__(self, rules: Rules, state: MatchState, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._package, self._shared = split_name(rules.__module__)[0], _shared(state)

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
            case "constant", (module, name, *index):
                value = vars(self._module(module))[name]
                return _members(value)[index[0]] if index else value
            case "member", (owner, name):
                return owner[name]
            case "method", (owner, name):
                return MethodType(getattr(owner, name).__func__, owner)
            case "function", (module, name, number, defaults, keywords, cells):
                code = _codes(found := self._module(module), name)[number]
                function = FunctionType(code, vars(found), None, defaults, (*map(CellType, cells),))
                function.__kwdefaults__ = keywords
                return function

    def _own(self, module: str) -> str:
        """A version's package is named afresh each time that it is loaded."""
        package, name = split_name(module)
        return f"{self._package}.{name}" if package else name

    def _module(self, name: str) -> ModuleType:
        __import__(self._own(name))
        return sys.modules[self._own(name)]


def _shared(state: MatchState) -> list[object]:
    """What a game may refer to, but does not own."""
    return [state.random, *state.players]


def _local_function(function: FunctionType) -> tuple[Any, ...]:
    """Such as the lambda of a defaultdict. It is found again by its place in its module."""
    code, module = function.__code__, function.__globals__["__name__"]
    number = _codes(sys.modules[module], code.co_qualname).index(code)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    defaults = function.__defaults__, function.__kwdefaults__
    return "function", module, code.co_qualname, number, *defaults, cells


def _codes(module: Any, name: str) -> list[CodeType]:
    if "__gamesrv_code__" not in vars(module):
        module.__gamesrv_code__ = list(_nested(module.__loader__.get_code(module.__name__)))
    return [code for code in module.__gamesrv_code__ if code.co_qualname == name]


def _nested(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *_nested(inner))


@attrs.frozen
class _Constant:
    key: tuple[Any, ...]
    fields: list[str]
    contents: bytes


@once_per_game
def constants_of(rules: Rules) -> dict[int, _Constant]:
    """Objects at the top of a module that a game may compare by `is`, so no copy would do."""
    found: dict[int, _Constant] = {}
    for module in own_modules(rules):
        for name, value in list(vars(module).items()):
            keyed = [((), value), *(((at,), one) for at, one in _members(value).items())]
            for index, one in keyed:
                if not name.startswith("__") and _is_constant(one) and id(one) not in found:
                    key = "constant", module.__name__, name, *index
                    fields = list(getattr(one, "__dict__", getattr(one, "__slots__", ())))
                    found[id(one)] = _Constant(key, fields, _contents(one, fields))
    return found


def _contents(value: object, fields: list[str]) -> bytes:
    (pickler := pickle.Pickler(file := io.BytesIO())).fast = True
    with suppress(Exception):
        pickler.dump([getattr(value, name, None) for name in fields])
    return file.getvalue()


def _members(value: object) -> dict[Any, Any]:
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    members = vars(value) if isinstance(value, type) else value if type(value) is dict else {}
    return {key: one for key, one in members.items() if type(key) in (int, str)}


def _is_constant(value: Any) -> bool:
    """Whether it is hashable, and is either a bare marker or of a class that a game would write."""
    kind = type(value)
    is_written = attrs.has(kind) or dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")
    is_plain = kind.__module__.partition(".")[0] not in sys.stdlib_module_names
    is_value = kind is object or is_written or is_plain
    return is_value and kind.__hash__ is not None and not isinstance(value, enum.Enum | type)
