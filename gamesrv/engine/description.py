"""What clients and the page are told of a game."""

from typing import Any

from gamesrv.engine.action import describe_action
from gamesrv.engine.pictures import describe_picture
from gamesrv.engine.rules import (
    Rules,
    default_options,
    has_bot,
    help_of,
    name_of,
    overrides,
    page_help_of,
    seats_of,
    space_fields,
)


def describe_game(rules: Rules) -> dict[str, Any]:
    """What the command `games` tells of a game."""
    return {
        "name": name_of(rules),
        "title": rules.display_name,
        "summary": help_of(rules).partition("\n")[0],
        "help": help_of(rules),
        "page_help": page_help_of(rules),
        "seats": list(seats_of(rules)),
        "options": default_options(rules),
        "controls": rules.controls,
        "tick_rate": rules.tick_rate,
        "drop_in": rules.drop_in,
        "fill_with_bots": rules.fill_with_bots,
        "correspondence": rules.by_correspondence,
        "bot": has_bot(rules),
        "screen": overrides(rules, "draw_screen"),
        "space": bool(space_fields(rules)),
        "action": describe_action(rules),
        "picture": describe_picture(rules),
    }
