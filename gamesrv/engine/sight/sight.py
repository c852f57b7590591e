"""Finds a game's space, and adds its things to the game's views."""

import inspect
from typing import Any

import attrs

from gamesrv.engine.rules import line_of, overrides, source_of, space_fields, space_of
from gamesrv.engine.sight.whole import WholeThings
from gamesrv.engine.thing_classes import thing_classes
from gamesrv.game import Game, Space
from gamesrv.game.controls import describe_controls
from gamesrv.game.encoding import to_json
from gamesrv.game.state import MOST_BYTES, Parts
from gamesrv.game.things import BadThing, kinds_of, sent_position, sent_values


class SpaceMistake(ValueError):
    """A mistake in a space, whose message begins with the author's file and line."""


class TooMuch(SpaceMistake):
    """A seat sees more things than can be sent. That fails only the sessions that ask for them."""


def blamed(error: BadThing) -> ValueError:
    """The same error with the file and line of its field, for when no game code is running."""
    declaring = (cls for cls in error.cls.__mro__ if error.field in inspect.get_annotations(cls))
    cls = next(declaring, error.cls)
    try:
        return SpaceMistake(f"{source_of(cls)}, line {line_of(cls, error.field)}: {error}")
    except OSError:
        # A class from `attrs.make_class` has no source.
        return error


def _check_extrapolated(cls: type) -> None:
    """Raise if a class of things has an `extrapolated` that is not simply True or False."""
    value = getattr(cls, "extrapolated", False)
    if "extrapolated" in attrs.fields_dict(cls):
        problem = "is a field, so leave its type out"
    elif not isinstance(value, bool):
        problem = f"is True or False, not {value!r}"
    else:
        return
    where = f"{source_of(cls)}, line {line_of(cls, 'extrapolated')}"
    raise SpaceMistake(f"{where}: {cls.__name__}.extrapolated {problem}")


class Sight:
    """What the seats of one match see of its space."""

    __slots__ = ("_game", "_moment", "_parts", "_void", "_whole")

    def __init__(self, game: Game) -> None:
        self._game = game
        #: Stands in while the field holds None.
        self._void = Space(1, 1)
        self._whole: WholeThings | None = None
        #: What has been encoded of one moment of the match, and that moment.
        self._parts: Parts = {}
        self._moment: object = None

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy of the match finds its things anew, when it is first looked at.
        return Sight, (self._game,)

    @property
    def space(self) -> Space:
        space = space_of(self._game)
        return self._void if space is None else space

    def parts_at(self, moment: object) -> Parts:
        """The same `parts` for as long as the moment is the same."""
        if moment != self._moment:
            self._moment = moment
            self._parts = {}
        return self._parts

    def forget_parts(self) -> None:
        self._moment = None
        self._parts = {}

    def view(self, seat: int | None, data: bytes, parts: Parts) -> bytes:
        """The JSON object of a seat's view, with `data`, `things`, `followed` and `space`."""
        space = self.space
        if not (self._whole and self._whole.space is space):
            self._whole = WholeThings(space)
        try:
            things = self._whole.json(seat, parts)
        except BadThing as error:
            raise blamed(error) from None
        if len(data) + len(things) > MOST_BYTES:
            raise self.too_much(len(data) + len(things))
        followed = space._followed.get(seat)
        key = None if followed is None else str(followed)
        members = data, things, to_json(key), space._described_for(seat)
        return b'{"data":%b,"things":%b,"followed":%b,"space":%b}' % members

    def too_much(self, size: int) -> ValueError:
        """The error for a seat whose things have so many bytes."""
        return TooMuch(
            f"{self._where()}: a seat sees too many things. "
            f"They have {size:,} bytes, and the most is {MOST_BYTES:,}. "
            "Give the Space a sight, or a shorter one"
        )

    def _where(self) -> str:
        """The file and line of the field that holds the space."""
        rules = type(self._game)
        return f"{source_of(rules)}, line {line_of(rules, space_fields(rules)[0])}"

    def check(self) -> None:
        """Raise if any thing could not be sent, even one that nobody sees now.

        It also raises if the game lacks something that its use of the space needs.
        """
        rules = type(self._game)
        has_only_frame = overrides(rules, "frame") and not overrides(rules, "view")
        if has_only_frame and self._game.frame() is None:
            raise SpaceMistake(
                f"{source_of(rules)}, line {line_of(rules, 'frame')}: frame gives None, so states, "
                "bots and replays would have no data. Have it always give the data, or add a view"
            )
        space = self.space
        if space._expiries and not rules.tick_rate:
            raise SpaceMistake(f"{self._where()}: add() with seconds needs the game to have ticks")
        if space._steering:
            self._check_steering()
        for cls in thing_classes(rules):
            _check_extrapolated(cls)
        try:
            for thing in space:
                sent_position(thing)
                sent_values(thing, kinds_of(type(thing)).own, space._ids)
        except BadThing as error:
            raise blamed(error) from None

    def _check_steering(self) -> None:
        """Raise if the game steers a thing by a control that it does not have."""
        controls_type = self._game.controls_type
        if not controls_type:
            raise SpaceMistake(f"{self._where()}: steer() needs the game to have a controls_type")
        controls = describe_controls(controls_type)
        buttons = [button["name"] for button in controls["buttons"]]
        for steering in self.space._steering.values():
            if steering.aim and not controls["aim"]:
                problem = f"steer() with aim needs {controls_type.__name__} to have an Aim()"
                raise SpaceMistake(f"{self._where()}: {problem}")
            if steering.sprint and steering.sprint[0] not in buttons:
                raise SpaceMistake(
                    f"{self._where()}: steer() with sprint needs {controls_type.__name__} to have "
                    f"a Button called {steering.sprint[0]}. It has {', '.join(buttons) or 'none'}"
                )
