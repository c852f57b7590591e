"""The guests of this process by name, and those who have lately left or registered."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gamesrv.model.identity import Identity
from gamesrv.model.look_alikes import look_key
from gamesrv.model.quotas import ClientAddress

# Enough for an admin to find one who has shouted and gone.
_REMEMBERED = 1000


class Guests:
    def __init__(self) -> None:
        #: Guests by how their names look, with one entry for each session.
        self._by_look: dict[str, list[Identity]] = {}
        #: The guests who have lately left or registered, oldest first, and where they came from.
        self.gone: deque[tuple[Identity, ClientAddress]] = deque(maxlen=_REMEMBERED)
        #: By key: how many sessions each guest has here, and registrations under way.
        self.present: Counter[str] = Counter()
        #: Each is given the key of a guest who has entered or left `present`.
        self.on_change: list[Callable[[str], None]] = []

    def add(self, guest: Identity) -> None:
        self._by_look.setdefault(look_key(guest.name), []).append(guest)
        self._count(guest, 1)

    def remove(self, guest: Identity) -> None:
        key = look_key(guest.name)
        alike = self._by_look[key]
        alike.remove(guest)
        if not alike:
            del self._by_look[key]
        self._count(guest, -1)

    @contextmanager
    def registering(self, guest: Identity | None) -> Iterator[None]:
        """Count a guest as present, since their account is made even if they disconnect now."""
        if not guest:
            yield
            return
        self._count(guest, 1)
        try:
            yield
        finally:
            self._count(guest, -1)

    def _count(self, guest: Identity, change: int) -> None:
        was_present = guest.key in self.present
        self.present[guest.key] += change
        if not self.present[guest.key]:
            del self.present[guest.key]
        if was_present != (guest.key in self.present):
            for observer in self.on_change:
                observer(guest.key)

    def erase(self, person: Identity) -> None:
        """Forget that a person was ever a guest here."""
        others = [(guest, origin) for guest, origin in self.gone if guest != person]
        self.gone = deque(others, maxlen=_REMEMBERED)

    def has_namesake(self, guest: Identity) -> bool:
        """Whether another guest here has a name that looks like this one's."""
        return any(one != guest for one in self._by_look.get(look_key(guest.name), ()))
