import copyreg
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType
from typing import Any


def outline(value: Any, within: tuple[int, ...] = ()) -> object:
    """Equal for values that hold the same, in any process, with or without an `__eq__`."""
    if type(value) in (type(None), bool, int, float, str, bytes):
        return repr(value)
    if id(value) in within:
        return within.index(id(value))
    if isinstance(value, type | FunctionType | BuiltinFunctionType):
        return value.__qualname__
    within = (*within, id(value))
    if isinstance(value, set | frozenset):
        return sorted(repr(outline(one, within)) for one in value)
    if isinstance(value, dict):
        return sorted(repr(outline(item, within)) for item in value.items())
    if type(value) not in (list, tuple):
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        value = [list(one) if isinstance(one, Iterator) else one for one in parts]
    return [outline(one, within) for one in value]
