"""A match's whole state as bytes: the JSON array [game, MatchState].

A bundled game is typed JSON there, as every game was in format 0001. An author's game is a pickle.
"""

import dataclasses
import enum
import re
from collections.abc import Iterator
from types import CodeType

import attrs
import msgspec
from msgspec.json import decode, encode

from gamesrv.engine.importer import is_bundled, package_of
from gamesrv.engine.rules import Rules, space_of
from gamesrv.engine.state.pickling import Pickler, Unpickler, loads
from gamesrv.engine.state.space_pickling import SpacePickler
from gamesrv.game import Game
from gamesrv.game.state import MatchState

MOST_MEGABYTES = 16


class CannotKeep(Exception):
    """A state cannot be stored. The message gives the cause, and the field if it is known."""

    def __init__(self, field: str, cause: object) -> None:
        super().__init__(f"{field or 'the state'} cannot be stored: {cause}")
        self.field = field


def dump(game: Game, state: MatchState) -> bytes:
    if is_bundled(type(game).__module__):
        return encode((game, state))
    data, _ = _pickle(game, state)
    # The timers' arguments and the profiles are in the pickle, so the JSON leaves them out.
    timers = tuple(attrs.evolve(timer, args=()) for timer in state.timers)
    bare = state.without_profiles() if game.profile_type else state
    return encode((data, attrs.evolve(bare, timers=timers)))


def load(rules: Rules, snapshot: bytes, *, is_trial: bool = False) -> tuple[Game, MatchState]:
    raw, state = decode(snapshot, type=tuple[msgspec.Raw, MatchState])
    # Typed JSON is an object, while a pickle is a string in base64.
    if memoryview(raw)[0] == ord("{"):
        return _load_typed(rules, raw), state
    data = decode(raw, type=bytes)
    game, own_values, timer_args, *profiles = loads(rules, state, data, is_trial=is_trial)
    game._own_values().update(own_values)
    for player, profile in zip(state.players, profiles, strict=False):
        player.profile = profile
    timers = zip(state.timers, timer_args, strict=True)
    state.timers = tuple(attrs.evolve(timer, args=args) for timer, args in timers)
    return game, state


def verified(game: Game, state: MatchState) -> bytes:
    """A snapshot that has been read back once. Raises CannotKeep if it cannot be.

    Some values can be written but not read, and a restart is too late to find that out.
    """
    snapshot = dump(game, state)
    try:
        load(type(game), snapshot, is_trial=True)
    except Exception as error:
        raise CannotKeep(_culprit(game, state), error) from error
    return snapshot


def holds_shared_values(game: Game, state: MatchState) -> bool:
    """Whether the state holds a list or the like of its module's, as after `self.deck = DECK`."""
    _, pickler = _pickle(game, state)
    return not all(constant.is_unique for constant in pickler.constants)


def misfits(game: Game, state: MatchState, rules: Rules) -> Iterator[str]:
    """Name each class, constant and lambda in this state that differs under other rules."""
    _, pickler = _pickle(game, state)
    new = Unpickler(rules, state, b"")
    for cls in pickler.classes:
        if not package_of(cls.__module__):
            # A library's class is the same for both versions.
            continue
        differences = _shape(cls) ^ _shape(new.find_class(cls.__module__, cls.__qualname__))
        if differences:
            yield f"{cls.__qualname__} ({min(differences)})"
    for old in pickler.constants:
        if old.is_unique and new.constant(old.path, old.mark).mark != old.mark:
            yield old.name
    for function in pickler.functions:
        if _behaviour(function.__code__) != _behaviour(new.counterpart(function)):
            yield function.__qualname__


def _behaviour(code: CodeType) -> tuple[object, ...]:
    """What a function's code does, apart from where it stands in its file."""
    return code.co_code, code.co_consts, code.co_names


def _pickle(game: Game, state: MatchState) -> tuple[bytes, Pickler]:
    """Pickle an author's game. The pickler, which is returned too, knows what it has met."""
    rules = type(game)
    space = space_of(game)
    pickler = Pickler(rules, state) if space is None else SpacePickler(rules, state, space)
    timer_args = [timer.args for timer in state.timers]
    try:
        data = pickler.dumps((game, game._own_values(), timer_args, *_profiles(game, state)))
    except Exception as error:
        raise CannotKeep(_culprit(game, state), error) from error
    if len(data) > MOST_MEGABYTES * 2**20:
        raise _too_large(game, state)
    return data, pickler


def _profiles(game: Game, state: MatchState) -> list[object]:
    """The players' profiles, which are pickled with the game because it may refer to them."""
    return [player.profile for player in state.players] if game.profile_type else []


def _load_typed(rules: Rules, raw: msgspec.Raw) -> Game:
    # Decoding alone would drop a renamed field, and give its new name the default.
    unknown = decode(raw, type=dict[str, msgspec.Raw]).keys() - attrs.fields_dict(rules)
    if unknown:
        raise ValueError(f"the game no longer has the field {min(unknown)}")
    return decode(raw, type=rules)


def _parts(game: Game, state: MatchState) -> dict[str, object]:
    """All that is stored, by the names under which an author knows it."""
    fields = {name: getattr(game, name, None) for name in attrs.fields_dict(type(game))}
    timers = {f"the timer for {timer.method}": timer.args for timer in state.timers}
    return fields | game._own_values() | timers | {"a profile": _profiles(game, state)}


def _culprit(game: Game, state: MatchState) -> str:
    """The name of the first part of a state that cannot be stored and read by itself, or ""."""
    rules = type(game)
    for name, value in _parts(game, state).items():
        try:
            loads(rules, state, Pickler(rules, state).dumps(value))
        except Exception:
            return name
    return ""


def _too_large(game: Game, state: MatchState) -> CannotKeep:
    """The error for a state that is over the limit, which names its largest part."""
    parts = _parts(game, state)
    largest = max(parts, key=lambda name: len(Pickler(type(game), state).dumps(parts[name])))
    return CannotKeep(largest, f"with it, the state is over {MOST_MEGABYTES} MB")


def _shape(cls: type) -> set[str]:
    """What a class declares, without the names of versions' packages, which always differ."""
    return {re.sub(r"\b_gamesrv_\d+\.", "", line) for line in _declarations(cls)}


def _declarations(cls: type) -> Iterator[str]:
    if issubclass(cls, enum.Enum):
        yield from cls.__members__
    elif attrs.has(cls):
        yield from (f"{field.name}: {field.type}" for field in attrs.fields(cls))
    elif dataclasses.is_dataclass(cls):
        yield from (f"{field.name}: {field.type}" for field in dataclasses.fields(cls))
    elif names := getattr(cls, "_fields", getattr(cls, "__struct_fields__", ())):
        # A named tuple or a struct is stored by position, so the order of its fields counts.
        yield " ".join(names)
    else:
        # A plain class declares nothing, so go by the names that its constructors use.
        for base in cls.__mro__:
            code = getattr(vars(base).get("__init__"), "__code__", None)
            if code:
                yield from code.co_names
