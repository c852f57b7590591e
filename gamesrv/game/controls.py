"""`Controls`, with which an action game declares a stick, an aim and buttons.

Their values travel as an ordinary input, such as `move=1,0 aim=1.57 fire=1`.
"""

import math
import re
from collections.abc import Mapping
from typing import Any, ClassVar, Self, overload

from gamesrv.game.chance import Random
from gamesrv.game.seat_controls import Change, Values
from gamesrv.protocol.steering import Vector, limited

_MOST_BUTTONS = 8
_LARGEST_NUMBER = 1e12
# A game may square a stick's position and divide by that, so a position nearer to 0 counts as 0.
_LEAST_PUSH = 1e-6
#: An input may carry these two words beside the controls, so no control may have their names.
_STAMPS = "at", "seen"
_WAYS = {
    "up": (0.0, -1.0),
    "down": (0.0, 1.0),
    "left": (-1.0, 0.0),
    "right": (1.0, 0.0),
    "stop": (0.0, 0.0),
}
_DECIMAL = r"(-?[0-9]{1,9}(?:\.[0-9]+)?)"
_SWITCHES = {"1": True, "on": True, "true": True, "0": False, "off": False, "false": False}


class _Declared:
    """One control in a subclass of `Controls`."""

    name: str
    #: What the control takes, in words for a player.
    takes: ClassVar[str]

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def read(self, text: str, change: Change) -> None:
        """Note a new value in a change. Raises ValueError or KeyError if the text is no value."""
        raise NotImplementedError

    def written(self, value: Any) -> str:
        """A value as the text that `read` takes."""
        raise NotImplementedError


class Stick(_Declared):
    """A direction to move in. It reads as (x, y), which is (0, 0) at rest and at most 1 long."""

    takes = "up, down, left, right, stop, or two numbers such as 0.5,-1"

    @overload
    def __get__(self, controls: None, owner: type) -> Self: ...
    @overload
    def __get__(self, controls: "Controls", owner: type) -> Vector: ...
    def __get__(self, controls: "Controls | None", owner: type) -> Self | Vector:
        return self if controls is None else controls._values.stick

    def read(self, text: str, change: Change) -> None:
        x, comma, y = text.partition(",")
        change.stick = limited(_push(x), _push(y)) if comma else _WAYS[text]

    def written(self, value: Any) -> str:
        x, y = limited(*map(float, value))
        return f"{round(x, 2):g},{round(y, 2):g}"


class Aim(_Declared):
    """A direction to point in. It reads as an angle in radians, such as `math.atan2(dy, dx)`."""

    takes = "up, down, left, right, or an angle in radians such as 1.57"

    @overload
    def __get__(self, controls: None, owner: type) -> Self: ...
    @overload
    def __get__(self, controls: "Controls", owner: type) -> float: ...
    def __get__(self, controls: "Controls | None", owner: type) -> Self | float:
        return self if controls is None else controls._values.aim

    def read(self, text: str, change: Change) -> None:
        if text in _WAYS and text != "stop":
            x, y = _WAYS[text]
            change.aim = math.atan2(y, x)
        else:
            change.aim = math.remainder(_number(text), math.tau)

    def written(self, value: Any) -> str:
        return f"{round(math.remainder(value, math.tau), 3):g}"


class Button(_Declared):
    """A button, which reads as True while it is held, and for one tick if it was only tapped.

    Each key is a character, a name as in the DOM's `KeyboardEvent.key`, "Click" or "RightClick".
    """

    takes = "1 to hold it, or 0 to let go. To tap it, send its name alone"

    def __init__(self, label: str, *keys: str) -> None:
        if not (keys and all(isinstance(text, str) and text for text in (label, *keys))):
            raise TypeError('A Button takes a label and its keys, as in Button("Fire", "Click")')
        if "Space" in keys:
            raise TypeError('The key of the space bar is " ", and not "Space"')
        for key in keys:
            if key in ("Alt", "Control", "Meta"):
                raise TypeError(
                    f"{key} cannot be a Button's key, since browsers keep it for shortcuts"
                )
            if len(key) > 1 and not key[0].isupper():
                raise TypeError(f'The name of a key has a capital, as "Shift" has, but not {key!r}')
        self.label = label
        self.keys = keys

    @overload
    def __get__(self, controls: None, owner: type) -> Self: ...
    @overload
    def __get__(self, controls: "Controls", owner: type) -> bool: ...
    def __get__(self, controls: "Controls | None", owner: type) -> Self | bool:
        return self if controls is None else self.name in controls._values.buttons

    def read(self, text: str, change: Change) -> None:
        if _SWITCHES[text]:
            change.pressed += (self.name,)
            if change.released:
                change.released = tuple(name for name in change.released if name != self.name)
        else:
            change.released += (self.name,)

    def written(self, value: Any) -> str:
        return "1" if value else "0"


class Controls:
    """A game's controls. Subclass it, and name the subclass as the game's `controls_type`.

        class Pad(Controls):
            move = Stick()
            aim = Aim()
            fire = Button("Fire", "Click")

    `Game.controls_at` gives an instance with a seat's present values. A bot or a test makes its
    own, as in `Pad(move=(1, 0), fire=True)`, and plays it. Whatever that leaves out is at rest.
    """

    __slots__ = ("_values",)
    _values: Values
    #: The controls, by their names in lower case.
    _declared: ClassVar[Mapping[str, _Declared]] = {}
    #: Matches an input in which a client library turns the aim and changes nothing else.
    _aim_alone: ClassVar[re.Pattern[str] | None] = None

    def __init_subclass__(cls) -> None:
        members = {name: getattr(cls, name) for base in cls.__mro__[::-1] for name in vars(base)}
        for name, member in members.items():
            if member is Stick or member is Aim or member is Button:
                raise TypeError(f"A control needs its brackets, as in {name} = {member.__name__}()")
        declared = [member for member in members.values() if isinstance(member, _Declared)]
        cls._declared = {control.name.lower(): control for control in declared}
        if len(cls._declared) < len(declared) or any(name in cls._declared for name in _STAMPS):
            raise TypeError("Each control needs a name of its own, other than at and seen")
        for kind, most in (Stick, 1), (Aim, 1), (Button, _MOST_BUTTONS):
            if sum(isinstance(control, kind) for control in declared) > most:
                raise TypeError(f"Controls have at most {most} of the kind {kind.__name__}")
        if aim := describe_controls(cls)["aim"]:
            cls._aim_alone = re.compile(f"{aim}={_DECIMAL} at={_DECIMAL} seen={_DECIMAL}")

    def __init__(self, **values: Any) -> None:
        change = Change()
        for name, value in values.items():
            control = self._declared.get(name.lower())
            if control is None:
                names = ", ".join(one.name for one in self._declared.values())
                raise TypeError(f"{type(self).__name__} has no control called {name}, only {names}")
            try:
                control.read(control.written(value), change)
            except (TypeError, ValueError):
                raise ValueError(f"{name} cannot be {value!r}") from None
        self._values = Values().after(change, tick=0)

    def __str__(self) -> str:
        """The input that gives a seat these values."""
        controls = self._declared.values()
        return " ".join(f"{one.name}={one.written(getattr(self, one.name))}" for one in controls)

    def __repr__(self) -> str:
        names = (control.name for control in self._declared.values())
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({values})"

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        names = (control.name for control in self._declared.values())
        return all(getattr(self, name) == getattr(other, name) for name in names)


def with_values(cls: type[Controls], values: Values) -> Controls:
    """An instance of a game's controls that reads as these values."""
    controls = object.__new__(cls)
    controls._values = values
    return controls


def change_in(cls: type[Controls], text: str) -> Change | None:
    """What an input does to the controls, or None if it is not for them.

    This raises ValueError, in words for a player, if it is for them but has a mistake.
    """
    # Most inputs come from a moving mouse, and reading one at a stroke takes half the time.
    if cls._aim_alone and (found := cls._aim_alone.fullmatch(text)):
        aim, at, seen = found.groups()
        return Change(aim=math.remainder(float(aim), math.tau), at=float(at), seen=float(seen))
    declared = cls._declared
    text = text.lower()
    first, equals, _ = text.partition("=")
    control = declared.get(first)
    if not control:
        return None
    if not equals:
        is_tap = isinstance(control, Button)
        return Change(pressed=(control.name,), released=(control.name,)) if is_tap else None
    change = Change()
    try:
        for word in text.split():
            name, _, value = word.partition("=")
            control = declared.get(name)
            if control:
                control.read(value, change)
            elif name == "at":
                change.at = _number(value)
            elif name == "seen":
                change.seen = _number(value)
            else:
                raise KeyError(name)
    except (ValueError, KeyError):
        if control:
            raise ValueError(f"{control.name} takes {control.takes}") from None
        raise ValueError(not_understood(cls)) from None
    return change


def simple_inputs(cls: type[Controls]) -> list[str]:
    """The inputs that need no numbers: each direction of the stick and the aim, and each tap."""
    inputs = []
    for control in cls._declared.values():
        if isinstance(control, Button):
            inputs.append(control.name)
        else:
            ways = [way for way in _WAYS if way != "stop" or isinstance(control, Stick)]
            inputs += (f"{control.name}={way}" for way in ways)
    return inputs


def random_input(cls: type[Controls], chance: Random) -> str:
    """An input that gives every control a random value."""
    values: dict[str, Any] = {}
    for control in cls._declared.values():
        if isinstance(control, Stick):
            values[control.name] = 2 * chance.fraction() - 1, 2 * chance.fraction() - 1
        elif isinstance(control, Aim):
            values[control.name] = chance.fraction() * math.tau
        else:
            values[control.name] = chance.choice((True, False))
    return str(cls(**values))


def how_to_send(cls: type[Controls]) -> str:
    """A line that tells a person at a terminal how to use the controls."""
    return f"Send {', '.join(simple_inputs(cls))}"


def not_understood(cls: type[Controls]) -> str:
    """What to answer an input that names no control."""
    return f"That names no control of this game. {how_to_send(cls)}"


def describe_controls(cls: type[Controls]) -> dict[str, Any]:
    """What a client is told of a game's controls."""
    controls = cls._declared.values()
    buttons = [control for control in controls if isinstance(control, Button)]
    return {
        "stick": next((one.name for one in controls if isinstance(one, Stick)), None),
        "aim": next((one.name for one in controls if isinstance(one, Aim)), None),
        "buttons": [{"name": one.name, "label": one.label, "keys": one.keys} for one in buttons],
    }


def _number(text: str) -> float:
    number = float(text)
    # A NaN fails the comparison too.
    if not -_LARGEST_NUMBER <= number <= _LARGEST_NUMBER:
        raise ValueError(f"{text} is too large")
    return number


def _push(text: str) -> float:
    """A stick's position along one axis."""
    number = _number(text)
    return number if abs(number) >= _LEAST_PUSH else 0.0
