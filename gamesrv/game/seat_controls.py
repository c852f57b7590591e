"""The state of one seat's controls: what is held, and the inputs that wait for their moment.

Moments are in ticks, and tick n covers the time from n - 1 to n. Snapshots store these structs, so
keep the names of their fields.
"""

import msgspec

from gamesrv.protocol.steering import Vector, held_travel, stick_travel

# Inputs pile up while a match waits to run. Beyond so many, the oldest no longer waits.
_MOST_WAITING = 64
_AT_REST = (0.0, 0.0)


class Change(msgspec.Struct, omit_defaults=True, gc=False):
    """What one input does to the controls. None leaves a value as it is."""

    stick: Vector | None = None
    aim: float | None = None
    #: The names of buttons. One that is in both of these was tapped.
    pressed: tuple[str, ...] = ()
    released: tuple[str, ...] = ()
    #: The moment from which the change holds.
    at: float = 0.0
    #: The moment that the player's picture showed.
    seen: float | None = None


class Values(msgspec.Struct, frozen=True, gc=False):
    """The values of all of a seat's controls."""

    stick: Vector = _AT_REST
    aim: float = 0.0
    #: The names of the buttons that are down.
    buttons: tuple[str, ...] = ()
    #: By how many ticks the player says that their picture is behind, if they have said.
    behind: float | None = None

    def after(self, change: Change, tick: int) -> "Values":
        """These values with a change, which takes effect in this tick."""
        buttons = self.buttons
        if change.pressed or change.released:
            buttons = tuple(sorted({*buttons, *change.pressed}.difference(change.released)))
        return Values(
            self.stick if change.stick is None else change.stick,
            self.aim if change.aim is None else change.aim,
            buttons,
            self.behind if change.seen is None else tick - change.seen,
        )


class SeatControls(msgspec.Struct, gc=False):
    """One seat's controls in a match."""

    #: The values at the end of the last tick.
    held: Values = Values()
    #: What the game reads in that tick. It differs from `held` after a tap.
    read: Values = Values()
    waiting: list[Change] = []
    #: The round trip to the player in seconds, as the server has measured it.
    lag: float = 0.0

    def add(self, change: Change, now: int, latest: float) -> None:
        """Have a change wait for its moment, which is put between these two ticks and in order."""
        waiting = self.waiting
        earliest = waiting[-1].at if waiting else now
        if not earliest <= change.at <= latest:
            change.at = max(earliest, min(change.at, latest))
        waiting.append(change)
        if len(waiting) > _MOST_WAITING:
            self.held = self.held.after(waiting.pop(0), now)

    def let_go(self) -> None:
        """Release the stick and the buttons, as for a player who has lost their connection."""
        self.held = Values(aim=self.held.aim)
        self.waiting = []

    def coming_travel_with(self, button: str, tick: int) -> Vector:
        """The part of the stick's travel for which a button is held, in a tick yet to begin."""
        turns = []
        presses = [(tick - 1.0, button in self.held.buttons)]
        for change in self.waiting:
            if change.stick is not None:
                turns.append((change.at, change.stick))
            if button in change.pressed or button in change.released:
                presses.append((change.at, button not in change.released))
        return held_travel(self.held.stick, turns, presses, tick - 1, tick)

    def begin_tick(self, tick: int) -> Vector:
        """Take in the changes that fall in this tick, and give the stick's mean position in it."""
        waiting = self.waiting
        before = self.held
        held = before
        turns: list[tuple[float, Vector]] = []
        pressed: tuple[str, ...] = ()
        at_first_press = None
        while waiting and waiting[0].at < tick:
            change = waiting.pop(0)
            is_new_press = change.pressed and not set(change.pressed) <= set(held.buttons)
            held = held.after(change, tick)
            if change.stick is not None:
                turns.append((change.at, change.stick))
            if is_new_press:
                pressed += change.pressed
                at_first_press = at_first_press or held
        self.held = held
        self.read = held
        if at_first_press:
            # A shot goes where the player aimed as they pressed, however soon they moved on.
            buttons = tuple(sorted({*held.buttons, *pressed}))
            self.read = Values(held.stick, at_first_press.aim, buttons, at_first_press.behind)
        return stick_travel(before.stick, turns, tick - 1, tick) if turns else before.stick
