"""What clients are told of an action game: its controls, and what its things are like."""

from typing import Any

from gamesrv.engine.pictures import describe_blends, looks_by_kind
from gamesrv.engine.rules import Rules, once_per_game
from gamesrv.engine.thing_classes import thing_classes
from gamesrv.game.controls import describe_controls
from gamesrv.game.solids import solid_of


@once_per_game
def describe_action(rules: Rules) -> dict[str, Any] | None:
    """What a client needs for controls, prediction and interpolation, or None if nothing."""
    solids = {cls.__name__: solid.sizes for cls in thing_classes(rules) if (solid := solid_of(cls))}
    controls = describe_controls(rules.controls_type) if rules.controls_type else None
    if not (controls or solids or looks_by_kind(rules)):
        return None
    extrapolated = [cls for cls in thing_classes(rules) if getattr(cls, "extrapolated", False)]
    return {
        "controls": controls,
        "solids": solids,
        "blends": describe_blends(rules),
        "extrapolated": [cls.__name__ for cls in extrapolated],
    }
