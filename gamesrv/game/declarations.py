"""Completes a game's class as it is defined, before attrs reads it."""

import inspect
import re
import sys
from typing import Any

import attrs

if sys.version_info >= (3, 14):
    import annotationlib


def as_title(name: str) -> str:
    """A name as words for people: "Tic tac toe" for TicTacToe or tic_tac_toe."""
    words = re.split(r"[_-]+|(?<=[a-z])(?=[A-Z0-9])", name)
    title = " ".join(words).strip().capitalize()
    return title or name


def fill_in_names(cls: Any) -> None:
    """Gives a game the names and help that it does not declare.

    A subclass of a game is another game, so it inherits none of them.
    """
    declared = vars(cls)
    if declared.get("display_name", "") == "":
        cls.display_name = as_title(str(declared.get("name") or cls.__name__))
    if not declared.get("name"):
        cls.name = cls.__name__.casefold()
    if declared.get("page_help", "") == "":
        cls.page_help = cls.__doc__ or str(cls.name).casefold()


def take_options_by_keyword(cls: Any) -> None:
    """Lets `options: MyOptions` follow fields with defaults, which attrs would otherwise refuse."""
    # To give a class slots, attrs defines it a second time, with its fields already settled.
    if "__attrs_attrs__" in vars(cls):
        return
    if "options" in _annotations_of(cls) and "options" not in vars(cls):
        cls.options = attrs.field(kw_only=True)


def _annotations_of(cls: type) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        # An annotation may name a class that is not defined yet.
        return annotationlib.get_annotations(cls, format=annotationlib.Format.FORWARDREF)
    return inspect.get_annotations(cls)


class FewestSeats:
    """The default of `default_players`. It follows `seats`, which a subclass may change."""

    def __get__(self, game: object, owner: Any) -> Any:
        return min(owner.seats, default=0) if isinstance(owner.seats, range) else owner.seats
