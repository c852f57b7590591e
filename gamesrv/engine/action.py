"""What clients are told of an action game: its controls, and what its things are like."""

from typing import Any

import attrs

from gamesrv.engine.rules import Rules, once_per_game, own_modules, space_fields
from gamesrv.game.controls import describe_controls
from gamesrv.game.solids import solid_of


@once_per_game
def thing_classes(rules: Rules) -> list[type]:
    """The classes of things that a game's modules define or import, if the game has a space."""
    if not space_fields(rules):
        return []
    members = (member for owner in (*own_modules(rules), rules) for member in vars(owner).values())
    classes = (member for member in members if isinstance(member, type) and attrs.has(member))
    return [cls for cls in dict.fromkeys(classes) if {"x", "y"} <= attrs.fields_dict(cls).keys()]


@once_per_game
def describe_action(rules: Rules) -> dict[str, Any] | None:
    """What a client needs for controls, prediction and interpolation, or None if nothing."""
    solids = {cls.__name__: solid.sizes for cls in thing_classes(rules) if (solid := solid_of(cls))}
    controls = describe_controls(rules.controls_type) if rules.controls_type else None
    if not (controls or solids):
        return None
    return {"controls": controls, "solids": solids, "blends": {}}
