"""What the engine does around a game's own `tick`: controls, steering, and a space's time."""

from gamesrv.engine.rules import space_of
from gamesrv.game import Game, Refused
from gamesrv.game.controls import Controls, change_in
from gamesrv.game.rewinding import MOST_REWIND_SECONDS
from gamesrv.game.seat_controls import SeatControls
from gamesrv.game.state import MatchState
from gamesrv.protocol.steering import MOST_AHEAD_SECONDS

# Besides the round trip, a picture is behind by the time for which a client interpolates, and an
# input waits for its tick. These two allow for that, and for jitter.
_ALLOWED_TICKS = 2
_ALLOWED_SECONDS = 0.1


def controls_of(state: MatchState, seat: int) -> SeatControls:
    """A seat's controls, which are made when they are first needed."""
    if state.controls is None:
        state.controls = {}
    if seat not in state.controls:
        state.controls[seat] = SeatControls()
    return state.controls[seat]


def lag_of(state: MatchState, seat: int) -> float:
    """The round trip to a seat's player in seconds, which is 0 until it has been measured."""
    return state.controls[seat].lag if state.controls and seat in state.controls else 0.0


def take_input(
    controls_type: type[Controls], rate: int, state: MatchState, seat: int, text: str
) -> bool:
    """Give an input to a seat's controls if it is for them, and say whether it was.

    This raises Refused if it is for them but has a mistake. Nothing has changed then.
    """
    try:
        change = change_in(controls_type, text)
    except ValueError as error:
        raise Refused(str(error)) from None
    if change is None:
        return False
    latest = state.ticks + MOST_AHEAD_SECONDS * rate
    controls_of(state, seat).add(change, state.ticks, latest)
    return True


def tick_with_action(game: Game, state: MatchState, *, has_controls: bool) -> None:
    """Run the tick `state.ticks` of a game that has controls or a space."""
    rate = game.tick_rate
    space = space_of(game)
    if space is not None:
        space._begin_tick(rate)
    if has_controls:
        for seat in game.present:
            controls = controls_of(state, seat)
            if space is None:
                controls.begin_tick(state.ticks)
                continue
            space._use_controls(seat, controls, state.ticks, rate)
            if space._rewinding and (behind := _ticks_behind(controls, rate)) is not None:
                space._rewinding.note_picture(seat, behind)
    game.tick()
    # The game may have replaced its space.
    space = space_of(game)
    if space is not None:
        space._end_tick(rate)


def _ticks_behind(controls: SeatControls, rate: int) -> float | None:
    """How far a seat's picture is behind: what its client says, if its lag bears that out."""
    claimed = controls.read.behind
    if claimed is None:
        return None
    measured = (controls.lag + _ALLOWED_SECONDS) * rate + _ALLOWED_TICKS
    return min(claimed, measured, MOST_REWIND_SECONDS * rate)
