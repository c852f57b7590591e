"""What is sent of a thing in a space: which of its fields, and in what form."""

import dataclasses
import enum
import math
from collections import deque
from collections.abc import Callable, Container, Mapping, Sequence
from operator import attrgetter
from types import NoneType
from typing import Any

import attrs
import msgspec

from gamesrv.game.encoding import to_json, without_numpy
from gamesrv.protocol.things import FARTHEST, FARTHEST_THOUSANDTHS, THOUSAND

_PRIVATE = "gamesrv.private"
#: From here on a float has no exact thousandths, and is sent as it is.
LARGEST_ROUNDED = 1e12
#: A position is multiplied by a float, since a small integer of numpy's would overflow.
FLOAT_THOUSAND = float(THOUSAND)
_LARGEST_INTEGER = 2**63 - 1
SCALARS = frozenset({NoneType, bool, int, float, str, bytes})
_COLLECTIONS = list, tuple, set, frozenset


def private(**keywords: Any) -> Any:
    """Declare a field that only its thing's owner sees. It takes what `attrs.field` takes.

    For example, `ammo: int = private(default=10)`. `Space.add` names the owner.
    """
    metadata = {**keywords.pop("metadata", {}), _PRIVATE: True}
    return attrs.field(metadata=metadata, **keywords)


class BadThing(ValueError):
    """A field of a thing holds what cannot be sent."""

    def __init__(self, thing: object, field: str, problem: str) -> None:
        super().__init__(f"{type(thing).__name__}.{field} {problem}")
        self.cls = type(thing)
        self.field = field


@attrs.frozen(eq=False)
class Kind:
    """What is sent of one class of things, either to the public or to each thing's owner."""

    name: str
    #: The fields that are sent besides x and y. The private ones come last.
    fields: tuple[str, ...]
    #: Gives a thing's values of `fields`, as a tuple.
    read: Callable[[Any], tuple[Any, ...]]
    is_frozen: bool


@attrs.frozen
class Kinds:
    """A class's two kinds. They are the same object if it has no private field."""

    public: Kind
    own: Kind


def kinds_of(cls: type) -> Kinds:
    """How a class's things are sent. Raises TypeError if they cannot be in a space."""
    # The answer is kept on the class, since a cache would keep old versions of a game loaded.
    kinds: Kinds | None = vars(cls).get("__gamesrv_kinds__")
    if kinds is None:
        kinds = _study(cls)
        cls.__gamesrv_kinds__ = kinds  # type: ignore[attr-defined]
    return kinds


def _study(cls: type) -> Kinds:
    if cls is type:
        raise TypeError("A thing is an instance, such as Ship(0, 0), and not the class itself")
    if not attrs.has(cls):
        raise TypeError(f"A thing's class needs @attrs.define, and {cls.__name__} has none")
    public = list(_public_fields(cls))
    for axis in "x", "y":
        if axis not in public:
            raise TypeError(f"A thing needs a public field {axis}, and {cls.__name__} has none")
        public.remove(axis)
    own = public + sorted(name for name in _private_fields(cls) if not name.startswith("_"))
    is_frozen = cls.__setattr__ is _Frozen.__setattr__
    kind = Kind(cls.__name__, tuple(public), _reader(public), is_frozen)
    if own == public:
        return Kinds(kind, kind)
    return Kinds(kind, Kind(cls.__name__, tuple(own), _reader(own), is_frozen))


@attrs.frozen
class _Frozen:
    """attrs gives every frozen class the same `__setattr__`, which is how one is recognised."""


def _public_fields(cls: Any) -> tuple[str, ...]:
    """The fields of an attrs class that anyone may be sent."""
    names: tuple[str, ...] | None = vars(cls).get("__gamesrv_public__")
    if names is None:
        private = _private_fields(cls)
        sent = (name for name in attrs.fields_dict(cls) if not name.startswith("_"))
        names = tuple(name for name in sent if name not in private)
        cls.__gamesrv_public__ = names
    return names


def _private_fields(cls: type) -> set[str]:
    # A subclass may declare a field again for another default, which must not make it public.
    fields = (field for base in cls.__mro__ if attrs.has(base) for field in attrs.fields(base))
    return {field.name for field in fields if _PRIVATE in field.metadata}


def _reader(names: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    # `attrgetter` is quick, but gives a tuple only for two names or more.
    if len(names) > 1:
        return attrgetter(*names)
    if names:
        name = names[0]
        return lambda thing: (getattr(thing, name),)
    return lambda thing: ()


def sent_position(thing: Any) -> tuple[int, int]:
    """A thing's x and y in thousandths. Raises BadThing unless both are numbers within reach."""
    try:
        x = round(thing.x * FLOAT_THOUSAND)
        y = round(thing.y * FLOAT_THOUSAND)
        if abs(x) <= FARTHEST_THOUSANDTHS and abs(y) <= FARTHEST_THOUSANDTHS:
            return x, y
    except (TypeError, ValueError, OverflowError, AttributeError):
        pass
    # This is the same again, but slowly enough to name the field.
    return _thousandths(thing, "x"), _thousandths(thing, "y")


def _thousandths(thing: Any, axis: str) -> int:
    value = getattr(thing, axis, None)
    try:
        thousandths: int = round(value * FLOAT_THOUSAND)  # type: ignore[operator]
    except (TypeError, ValueError, OverflowError):
        raise BadThing(thing, axis, f"is {value!r}, and must be a finite number") from None
    if abs(thousandths) > FARTHEST_THOUSANDTHS:
        raise BadThing(thing, axis, f"is {value!r}, and must be within ±{FARTHEST:,}")
    return thousandths


def sent_values(thing: Any, kind: Kind, present: Container[int]) -> list[Any]:
    """A thing's values of `kind.fields`, as clients get them. This may raise BadThing.

    `present` has the `id()` of each thing in the space.
    """
    return [sent_value(thing, name, present) for name in kind.fields] if kind.fields else []


def sent_value(thing: Any, name: str, present: Container[int]) -> Any:
    """The value of one field, as `sent_values` gives it."""
    try:
        return _plain(getattr(thing, name), present)
    except (TypeError, ValueError, AttributeError) as error:
        raise BadThing(thing, name, f"cannot be sent: {error}") from None
    except RecursionError:
        raise BadThing(thing, name, "cannot be sent: it holds itself") from None


def is_immutable(value: object) -> bool:
    """Whether a value is a scalar or an enum's member, or a tuple or frozenset of such values."""
    if type(value) in SCALARS or isinstance(value, enum.Enum):
        return True
    # A subclass with a `__dict__` could hold more than its items.
    if isinstance(value, tuple | frozenset) and not hasattr(value, "__dict__"):
        return all(map(is_immutable, value))
    return False


def without_private(value: Any) -> Any:
    """A view or an event's data, without the private fields of any things that it holds."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, dict):
        return {key: without_private(item) for key, item in value.items()}
    if isinstance(value, enum.Enum):
        return value
    if isinstance(value, _COLLECTIONS):
        return [item if type(item) in SCALARS else without_private(item) for item in value]
    names = _names_within(value)
    if names is None:
        return value
    fields = {name: without_private(getattr(value, name)) for name in names}
    # A Struct may have its own form in JSON, which a copy keeps.
    return msgspec.structs.replace(value, **fields) if isinstance(value, msgspec.Struct) else fields


def _plain(value: Any, present: Container[int]) -> Any:
    """A copy of a value in JSON's types, with its floats rounded to thousandths."""
    kind = type(value)
    if kind is str:
        return value if value.isascii() else _valid_text(value)
    if kind is bool or value is None:
        return value
    if kind is int:
        if abs(value) > _LARGEST_INTEGER:
            raise ValueError("it holds an integer of more than 64 bits")
        return value
    if kind is float:
        if not math.isfinite(value):
            raise ValueError(f"it holds {value}")
        return round(value * THOUSAND) / THOUSAND if abs(value) < LARGEST_ROUNDED else value
    if isinstance(value, enum.Enum):
        return _plain(value.value, present)
    if isinstance(value, list | tuple | deque):
        return [_plain(item, present) for item in value]
    if isinstance(value, set | frozenset):
        # A set's own order differs from one process to the next.
        return sorted((_plain(item, present) for item in value), key=to_json)
    if isinstance(value, Mapping):
        return {_plain_key(key): _plain(item, present) for key, item in value.items()}
    if id(value) in present:
        raise ValueError(
            f"it holds a {kind.__name__} of the space, which would be shown to all who see this. "
            "Begin the field's name with _, or hold space.id_of(thing) instead"
        )
    names = _names_within(value)
    if names is not None:
        return {name: _plain(getattr(value, name), present) for name in names}
    converted = without_numpy(value)
    if converted is value:
        # This is a date, a Decimal or the like, which is written as it would be in a view.
        converted = msgspec.json.decode(to_json(value))
    return _plain(converted, present)


def _valid_text(text: str) -> str:
    """The same text. This raises ValueError for a lone surrogate, which UTF-8 cannot hold."""
    text.encode()
    return text


def _plain_key(key: object) -> str:
    if type(key) is str:
        return _valid_text(key)
    [text] = msgspec.json.decode(to_json({key: None}))
    return str(text)


def _names_within(value: Any) -> Sequence[str] | None:
    """The fields to send of an attrs object, dataclass or Struct, or None for any other value."""
    if attrs.has(type(value)):
        return _public_fields(type(value))
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value) if not field.name.startswith("_")]
    if isinstance(value, msgspec.Struct):
        return [name for name in value.__struct_fields__ if not name.startswith("_")]
    return None
