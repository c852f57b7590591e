"""Describes any value in plain lists and text, so that values can be compared and hashed."""

import copyreg
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType
from typing import Any


def outline(value: Any, ancestors: tuple[int, ...] = ()) -> object:
    """A description that is equal for values with the same contents, even without an `__eq__`.

    It is the same in every process, and the marks of stored constants depend on it. `ancestors` has
    the ids of the values that hold this one, so that a cycle ends.
    """
    if type(value) in (type(None), bool, int, float, str, bytes):
        return repr(value)
    if id(value) in ancestors:
        return ancestors.index(id(value))
    if isinstance(value, type | FunctionType | BuiltinFunctionType):
        return value.__qualname__
    ancestors = (*ancestors, id(value))
    if isinstance(value, set | frozenset):
        return sorted(repr(outline(member, ancestors)) for member in value)
    if isinstance(value, dict):
        return sorted(repr(outline(item, ancestors)) for item in value.items())
    if type(value) not in (list, tuple):
        # Any other object is described by the parts into which pickle would take it.
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        value = [list(part) if isinstance(part, Iterator) else part for part in parts]
    return [outline(item, ancestors) for item in value]
