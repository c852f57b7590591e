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
    READY = auto()  # Enough people are ready. The world's tenure says how many that is.
    CUT_OFF = auto()  # A player's node is out of reach.
    RESULT = auto()
    CLEAR = auto()  # The seats have changed, so any match is dropped without a result.
    CLOSE = auto()


WAITING = Phase.WAITING
STARTING = Phase.STARTING
PLAYING = Phase.PLAYING
PAUSED = Phase.PAUSED
OVER = Phase.OVER
CLOSED = Phase.CLOSED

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
    #: The field of Limits that gives its length.
    limit: str
    #: A world's deadline ends when the world leaves these. A seat's ends when its person is back.
    phases: tuple[Phase, ...] = ()
    #: Nobody can return during an outage, so such a wait begins again after one.
    spares_outages: bool = False


#: A world with nobody in it closes.
EMPTY = Deadline("empty_world_time", (WAITING,))
#: A match whose picked players have not got it under way is called off.
NO_SHOW = Deadline("queued_match_time", (WAITING, STARTING), spares_outages=True)
#: This takes the place of NO_SHOW after the server's own trouble, and blames nobody.
NO_RETURN = Deadline("recovery_time", (WAITING, STARTING), spares_outages=True)
#: Whoever holds up a start that someone else is ready for loses their seat.
IDLE = Deadline("waiting_seat_time", (STARTING,), spares_outages=True)
#: A paused match stops waiting for those who are not back.
RETURN = Deadline("recovery_time", (PAUSED,), spares_outages=True)
#: A paused match stops waiting for those who are back but not ready.
RESUME = Deadline("resume_time", (PAUSED,), spares_outages=True)
#: Those who have not come back since a pause give up together.
LAPSE = Deadline("recovery_time", (PAUSED, PLAYING), spares_outages=True)
#: A world that keeps its seats, and has nobody in it, leaves memory.
SLEEP = Deadline("sleep_time", (WAITING, PLAYING))
#: An unattended seat is given up.
SEAT = Deadline("seat_time", spares_outages=True)
#: An unattended seat is given up, while its match has yet to get under way.
SEAT_BEFORE_PLAY = Deadline("waiting_seat_time", spares_outages=True)


def after(phase: Phase, trigger: Trigger) -> Phase:
    sources, target = TRANSITIONS[trigger]
    assert phase in sources, f"{trigger} cannot happen in the phase {phase}"
    return target
