"""What a simulated person does, whichever server and transport carry it."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from gamesrv.load.counts import Counts
from gamesrv.protocol.requests import Message, decode_message
from gamesrv.protocol.things_reader import Scene, WholeScene

#: Takes an input and the time.
Play = Callable[[str, float], None]


def view_in(message: Message) -> Any:
    """The view that a state or a frame holds. In a game with a space, that includes the things."""
    if "things" in message:
        return {key: message[key] for key in ("data", "things", "followed", "space")}
    return message["data"]


class Player:
    """Sends inputs at random. Knowing no rules, it takes any change as the answer to them."""

    def __init__(self, counts: Counts, play: Play, inputs: Sequence[str] = ()) -> None:
        self.counts = counts
        self._play = play
        self._inputs = inputs
        self.seat: int | None = None
        #: The player's name, as games show it.
        self.name = ""
        self._view: Any = None
        self._updated_at = 0.0
        #: When the input that awaits its answer was sent, or 0.
        self._asked_at = 0.0

    def act(self, now: float) -> None:
        self._send(random.choice(self._inputs), now)

    def see_tick(self, tick: float, now: float) -> None:
        """Take the tick of a state or a frame, which only a player who stamps its inputs needs."""

    def see_frame(self, line: bytes, now: float) -> None:
        self.see(view_in(decode_message(line)), now)

    def make_scene(self) -> Scene:
        """Make what turns a space's updates into the frames that `see_things` takes."""
        return WholeScene()

    def see_things(self, frame: Message, now: float) -> None:
        self.see(view_in(frame), now)

    def see(self, view: Any, now: float) -> None:
        if view != self._view:
            if self._view is not None:
                self._count_update(now)
                self._count_answer(now)
            self._view = view

    def refused(self, message: str) -> None:
        self.counts.refusals[message] += 1
        self._asked_at = 0.0

    def forget_times(self) -> None:
        """Forget the last update and input, so that a pause counts as no gap or delay."""
        self._updated_at = 0.0
        self._asked_at = 0.0

    def _send(self, text: str, now: float) -> None:
        self.counts.inputs += 1
        if not self._asked_at:
            self._asked_at = now
        self._play(text, now)

    def _count_update(self, now: float) -> None:
        counts = self.counts
        counts.updates += 1
        if self._updated_at:
            counts.gaps.append(now - self._updated_at)
        self._updated_at = now

    def _count_answer(self, now: float) -> None:
        if self._asked_at:
            self.counts.delays.append(now - self._asked_at)
            self._asked_at = 0.0


MakePlayer = Callable[[Counts, Play], Player]
