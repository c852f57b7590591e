"""A timer that is safe to set and to cancel in any state."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class Alarm:
    """One delayed call at most, which may be set again or cancelled at any time."""

    __slots__ = ("_call", "_clock")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._call: IDelayedCall | None = None

    @property
    def is_set(self) -> bool:
        return self._call is not None and self._call.active()

    @property
    def seconds_left(self) -> float | None:
        if not (self._call and self._call.active()):
            return None
        return round(max(0, self._call.getTime() - self._clock.seconds()), 1)

    def set(self, seconds: float, function: Callable[..., object], *args: object) -> None:
        self.cancel()
        self._call = self._clock.callLater(max(0, seconds), function, *args)

    def cancel(self) -> None:
        if self._call and self._call.active():
            self._call.cancel()
        self._call = None
