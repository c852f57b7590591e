"""A view's text, moves and screen, for a client that asks for drawings."""

from collections.abc import Sequence
from typing import Any

from gamesrv.engine.rules import Rules, once_per_game, overrides
from gamesrv.engine.screen_checks import blame_screen
from gamesrv.game.screen_text import text_of


@once_per_game
def _draws_and_lists_moves(rules: Rules) -> tuple[bool, bool]:
    return overrides(rules, "draw"), overrides(rules, "moves")


def drawing_of(rules: Rules, view: Any, *, is_seated: bool) -> dict[str, Any]:
    """What `draw` and `moves` would give, but with the screen built only once."""
    try:
        if (screen := rules.draw_screen(view)) is None:
            return {"text": rules.draw(view), "moves": list(rules.moves(view)) if is_seated else []}
        draws, lists_moves = _draws_and_lists_moves(rules)
        moves: Sequence[str] = rules._moves_on(screen)
        text = rules.draw(view) if draws else text_of(screen, moves)
        if lists_moves and is_seated:
            moves = list(rules.moves(view))
        return {"text": text, "moves": moves if is_seated else [], "screen": screen}
    except Exception as error:
        blame_screen(rules, view, error)
        raise


def text_for(rules: Rules, view: Any) -> str:
    try:
        return rules.draw(view).rstrip("\n")
    except Exception as error:
        blame_screen(rules, view, error)
        raise


def moves_for(rules: Rules, view: Any) -> Sequence[str]:
    try:
        return rules.moves(view)
    except Exception as error:
        blame_screen(rules, view, error)
        raise
