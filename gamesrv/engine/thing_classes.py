"""Finds the classes whose instances a game may put in its space."""

import attrs

from gamesrv.action.looks import Part
from gamesrv.engine.rules import Rules, once_per_game, own_modules, space_fields


@once_per_game
def thing_classes(rules: Rules) -> list[type]:
    """The classes of things that a game's modules define or import, if the game has a space."""
    if not space_fields(rules):
        return []
    members = (member for owner in (*own_modules(rules), rules) for member in vars(owner).values())
    classes = (member for member in members if isinstance(member, type) and attrs.has(member))
    return [cls for cls in dict.fromkeys(classes) if _is_thing(cls)]


def _is_thing(cls: type) -> bool:
    # The parts of a look have an x and a y too, and an author imports them.
    return {"x", "y"} <= attrs.fields_dict(cls).keys() and not issubclass(cls, Part)
