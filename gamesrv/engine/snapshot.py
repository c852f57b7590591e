"""A match's whole state as bytes: the JSON array [game, MatchState].

A bundled game is typed JSON there, as every game was in format 0001. An author's game is a pickle.
"""

import dataclasses
import enum
import re
from collections.abc import Iterator

import attrs
import msgspec
from msgspec.json import decode, encode

from gamesrv.engine.importer import is_bundled, split_name
from gamesrv.engine.pickling import Pickler, Unpickler
from gamesrv.engine.rules import Rules
from gamesrv.game import Game
from gamesrv.game.state import MatchState

MOST_MEGABYTES = 16


class CannotKeep(Exception):
    """Says what is wrong with which field."""

    def __init__(self, field: str, cause: object) -> None:
        super().__init__(f"{field or 'the state'} cannot be stored: {cause}")
        self.field = field


def dump(game: Game, state: MatchState) -> bytes:
    if is_bundled(type(game).__module__):
        return encode((game, state))
    try:
        data = Pickler(type(game), state).dumps(_parts(game, state))
    except Exception as error:
        raise CannotKeep(_culprit(game, state), error) from error
    if len(data) > MOST_MEGABYTES * 2**20:
        raise CannotKeep("", f"it is over {MOST_MEGABYTES} MB")
    timers = tuple(attrs.evolve(timer, args=()) for timer in state.timers)
    return encode((data, attrs.evolve(state, timers=timers)))


def load(rules: Rules, snapshot: bytes) -> tuple[Game, MatchState]:
    raw, state = decode(snapshot, type=tuple[msgspec.Raw, MatchState])
    if memoryview(raw)[0] == ord("{"):
        return _load_typed(rules, raw), state
    game, own_values, args = Unpickler(rules, state, decode(raw, type=bytes)).load()
    game._own_values().update(own_values)
    timers = zip(state.timers, args, strict=True)
    state.timers = tuple(attrs.evolve(timer, args=own) for timer, own in timers)
    return game, state


def round_trip(game: Game, state: MatchState) -> tuple[bytes, Game, MatchState]:
    """Some values can be written but not read, which must never be found out at a restart."""
    snapshot = dump(game, state)
    try:
        return snapshot, *load(type(game), snapshot)
    except Exception as error:
        raise CannotKeep(_culprit(game, state), error) from error


def fits(game: Game, state: MatchState, rules: Rules) -> bool:
    """Whether another version declares every class in this state just as this one does."""
    (pickler := Pickler(type(game), state)).dumps(_parts(game, state))
    find = Unpickler(rules, state, b"").find_class
    own = (cls for cls in pickler.classes if split_name(cls.__module__)[0])
    return all(_shape(cls) == _shape(find(cls.__module__, cls.__qualname__)) for cls in own)


def _parts(game: Game, state: MatchState) -> tuple[object, ...]:
    return game, game._own_values(), [timer.args for timer in state.timers]


def _load_typed(rules: Rules, raw: msgspec.Raw) -> Game:
    # Decoding alone would drop a renamed field, and give its new name the default.
    unknown = decode(raw, type=dict[str, msgspec.Raw]).keys() - attrs.fields_dict(rules)
    if unknown:
        raise ValueError(f"the game no longer has the field {min(unknown)}")
    return decode(raw, type=rules)


def _culprit(game: Game, state: MatchState) -> str:
    rules = type(game)
    fields = {name: getattr(game, name, None) for name in attrs.fields_dict(rules)}
    timers = {f"the timer for {timer.method}": timer.args for timer in state.timers}
    for name, value in (fields | game._own_values() | timers).items():
        try:
            Unpickler(rules, state, Pickler(rules, state).dumps(value)).load()
        except Exception:
            return name
    return ""


def _shape(cls: type) -> list[str]:
    return sorted(re.sub(r"\b_gamesrv_\d+\.", "", line) for line in _declarations(cls))


def _declarations(cls: type) -> Iterator[str]:
    if issubclass(cls, enum.Enum):
        yield from cls.__members__
    elif attrs.has(cls):
        yield from (f"{field.name}: {field.type}" for field in attrs.fields(cls))
    elif dataclasses.is_dataclass(cls):
        yield from (f"{field.name}: {field.type}" for field in dataclasses.fields(cls))
    elif names := getattr(cls, "_fields", getattr(cls, "__struct_fields__", ())):
        yield " ".join(names)
    else:
        # A plain class declares nothing, so go by the names that its constructors use.
        codes = (getattr(vars(base).get("__init__"), "__code__", None) for base in cls.__mro__)
        yield from (name for code in codes if code for name in code.co_names)
