"""A world's life: its phases, what moves it between them, and how long it waits in each."""

from enum import Enum, StrEnum, auto

import attrs


class Phase(StrEnum):
    WAITING = auto()  # Seats are free, and there is no match.
    STARTING = auto()  # A match takes input, but its time stands still.
    PLAYING = auto()  # Its time runs, and leaving is giving up.
    PAUSED = auto()  # Its time waits for those whom the server's own trouble has cut off.
    OVER = auto()  # It has a result.
    CLOSED = auto()


class Trigger(Enum):
    BEGIN = auto()  # The seats are filled, or everyone wants a rematch.
    # Every person is there and ready, or in a drop-in game, one is. Without ticks, it is also
    # enough that two have moved.
    READY = auto()
    CUT_OFF = auto()  # A player's node is out of reach.
    RESULT = auto()
    CLEAR = auto()  # The seats have changed, so any match is dropped without a result.
    CLOSE = auto()


WAITING, STARTING, PLAYING, PAUSED, OVER, CLOSED = Phase

#: What happens, in which phases it can, and where it leads. A new world is WAITING. A recovered
#: one is as it was saved, but PAUSED rather than PLAYING.
TRANSITIONS: dict[Trigger, tuple[set[Phase], Phase]] = {
    Trigger.BEGIN: ({WAITING, OVER}, STARTING),
    Trigger.READY: ({STARTING, PAUSED}, PLAYING),
    Trigger.CUT_OFF: ({PLAYING, PAUSED}, PAUSED),
    Trigger.RESULT: ({STARTING, PLAYING, PAUSED}, OVER),
    Trigger.CLEAR: ({WAITING, STARTING, PLAYING, PAUSED, OVER}, WAITING),
    Trigger.CLOSE: ({WAITING, STARTING, PLAYING, PAUSED, OVER}, CLOSED),
}


@attrs.frozen(eq=False)
class Deadline:
    #: Its length, named as in Limits.
    limit: str
    #: A world's deadline ends when the world leaves these. A seat's ends when its person is back.
    phases: tuple[Phase, ...] = ()
    #: Nobody can return during an outage, so such a wait begins again after one.
    spares_outages: bool = False


EMPTY = Deadline("empty_world_time", (WAITING,))  # The world closes.
NO_SHOW = Deadline("queued_match_time", (WAITING, STARTING), True)  # The match is called off.
NO_RETURN = Deadline("recovery_time", (WAITING, STARTING), True)  # The same, at nobody's fault.
IDLE = Deadline("waiting_seat_time", (STARTING,), True)  # Whoever holds it up loses their seat.
RETURN = Deadline("recovery_time", (PAUSED,), True)  # The match waits no more for the absent.
RESUME = Deadline("resume_time", (PAUSED,), True)  # Nor for those who are back but not ready.
LAPSE = Deadline("recovery_time", (PAUSED, PLAYING), True)  # The absent give up together.
SLEEP = Deadline("sleep_time", (WAITING, PLAYING))  # By correspondence: it leaves memory.
SEAT = Deadline("seat_time", spares_outages=True)  # Its person gives up.
SEAT_BEFORE_PLAY = Deadline("waiting_seat_time", spares_outages=True)  # The same.


def after(phase: Phase, trigger: Trigger) -> Phase:
    sources, target = TRANSITIONS[trigger]
    assert phase in sources, f"{trigger} cannot happen in the phase {phase}"
    return target
