"""A clock of ticks that follows an unsteady estimate, by running a little faster or slower."""

# A difference from the estimate shrinks to about a third in this time.
_CATCH_UP_SECONDS = 0.5
# A clock that is further from the estimate is set to it.
_MOST_DRIFT_SECONDS = 0.25


class SteadyClock:
    def __init__(self) -> None:
        #: The tick and the time of the last reading.
        self._last: tuple[float, float] | None = None

    def reset(self) -> None:
        """Make the next reading the estimate itself."""
        self._last = None

    def read(self, estimate: float, rate: int, now: float) -> float:
        """Give the tick, given the one that it should be now and the ticks in a second."""
        last_tick, last_time = self._last or (estimate, now)
        seconds = now - last_time
        run_on = last_tick + rate * seconds
        if seconds < 0:
            return run_on
        drift = estimate - run_on
        is_far_off = abs(drift) > _MOST_DRIFT_SECONDS * rate
        share = 1 if is_far_off else min(1, seconds / _CATCH_UP_SECONDS)
        tick = run_on + drift * share
        self._last = (tick, now)
        return tick
