"""A view's text, moves and screen, for a client that asks for drawings."""

from collections.abc import Sequence
from typing import Any

from gamesrv.engine.picture_text import picture_text
from gamesrv.engine.pictures import looks_by_kind
from gamesrv.engine.rules import Rules, once_per_game, overrides
from gamesrv.engine.screen_checks import blame_screen
from gamesrv.game.screen_text import text_of


@once_per_game
def _overrides_draw_and_moves(rules: Rules) -> tuple[bool, bool]:
    return overrides(rules, "draw"), overrides(rules, "moves")


@once_per_game
def _is_drawn_from_looks(rules: Rules) -> bool:
    has_own_text = overrides(rules, "draw") or overrides(rules, "draw_screen")
    return bool(looks_by_kind(rules)) and not has_own_text


def draw(rules: Rules, view: Any) -> str:
    """What `draw` gives for a view, or a rough picture if the game has only looks to go by."""
    return picture_text(rules, view) if _is_drawn_from_looks(rules) else rules.draw(view)


def drawing_of(rules: Rules, view: Any, *, is_seated: bool) -> dict[str, Any]:
    """A view's text, its moves, and its screen if the game has one. A watcher gets no moves.

    The text and the moves are what `draw` and `moves` would give, but the screen is built only
    once.
    """
    try:
        screen = rules.draw_screen(view)
        if screen is None:
            text = draw(rules, view)
            return {"text": text, "moves": list(rules.moves(view)) if is_seated else []}
        overrides_draw, overrides_moves = _overrides_draw_and_moves(rules)
        moves: Sequence[str] = rules._moves_on(screen)
        text = rules.draw(view) if overrides_draw else text_of(screen, moves)
        if overrides_moves and is_seated:
            moves = list(rules.moves(view))
        return {"text": text, "moves": moves if is_seated else [], "screen": screen}
    except Exception as error:
        blame_screen(rules, view, error)
        raise


def text_for(rules: Rules, view: Any) -> str:
    """What `draw` gives for a view. If a bad screen makes it fail, the error says which part."""
    try:
        return draw(rules, view).rstrip("\n")
    except Exception as error:
        blame_screen(rules, view, error)
        raise


def moves_for(rules: Rules, view: Any) -> Sequence[str]:
    """What `moves` gives for a view. If a bad screen makes it fail, the error says which part."""
    try:
        return rules.moves(view)
    except Exception as error:
        blame_screen(rules, view, error)
        raise
