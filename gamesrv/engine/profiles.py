"""Converts profiles between the plain data that is stored and the instances that a game changes."""

import copy
import dataclasses
from collections.abc import Iterator
from typing import Any

import attrs
import msgspec
from msgspec.json import decode, encode

from gamesrv.engine.rules import Rules

MOST_BYTES = 16 * 1024


def load_profile(rules: Rules, data: object) -> Any:
    """A new instance of a game's `profile_type`, from plain data or from another instance.

    Any field that `data` lacks gets its default. A game without profiles gets None.
    """
    if not rules.profile_type:
        return None
    profile: object = decode(encode(data or {}), type=rules.profile_type)
    # A field's default may be a list that all instances share.
    return copy.deepcopy(profile)


def dump_profile(rules: Rules, profile: object) -> bytes:
    """A profile as the JSON that is stored.

    This raises ValueError unless the profile would be read back unchanged, since its owner could
    otherwise never play again.
    """
    assert rules.profile_type
    name = rules.profile_type.__name__
    if type(profile) is not rules.profile_type:
        raise ValueError(f"A profile must be a {name}, not a {type(profile).__name__}")
    try:
        data = encode(profile)
        changed = _differing_fields(profile, decode(data, type=type(profile)))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"A {name} cannot be stored: {error}") from None
    if changed:
        raise ValueError(f"{name}.{changed[0]} would come back changed; give it its exact type")
    if len(data) > MOST_BYTES:
        raise ValueError(f"A {name} has {len(data):,} bytes, and the most is {MOST_BYTES:,}")
    return data


def _differing_fields(profile: object, other: object) -> list[str]:
    # Equal bytes are the usual case, and much quicker to see. A set's order alone may differ.
    if msgspec.msgpack.encode(profile) == msgspec.msgpack.encode(other):
        return []
    ours = _plain(profile)
    theirs = _plain(other)
    return [field for field in ours if ours[field] != theirs[field]]


def _plain(profile: object) -> dict[str, Any]:
    """A profile's fields as plain data. Unlike JSON, this tells the key 1 from the key "1"."""
    packed = msgspec.msgpack.encode(profile, order="deterministic")
    return msgspec.msgpack.decode(packed, type=dict[str, Any])


def undeclared(stored: object, loaded: object) -> Iterator[tuple[str, ...]]:
    """The paths of the stored fields that their classes no longer have."""
    if isinstance(stored, dict) and (attrs.has(type(loaded)) or dataclasses.is_dataclass(loaded)):
        for name, value in stored.items():
            if hasattr(loaded, name):
                for path in undeclared(value, getattr(loaded, name)):
                    yield (name, *path)
            else:
                yield (name,)
    elif isinstance(stored, dict) and isinstance(loaded, dict):
        yield from undeclared(list(stored.values()), list(loaded.values()))
    elif isinstance(stored, list) and isinstance(loaded, list | tuple):
        for stored_item, loaded_item in zip(stored, loaded, strict=False):
            yield from undeclared(stored_item, loaded_item)
