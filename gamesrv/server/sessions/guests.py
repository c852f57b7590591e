"""The guests of this process by name, and those who have lately left or registered."""

from collections import deque

from gamesrv.model.identity import Identity
from gamesrv.model.look_alikes import look_key
from gamesrv.model.quotas import Origin

# Enough for an admin to find one who has shouted and gone.
_REMEMBERED = 1000


class Guests:
    def __init__(self) -> None:
        #: One entry for each session.
        self._by_look: dict[str, list[Identity]] = {}
        #: Oldest first.
        self.gone: deque[tuple[Identity, Origin]] = deque(maxlen=_REMEMBERED)

    def add(self, guest: Identity) -> None:
        self._by_look.setdefault(look_key(guest.name), []).append(guest)

    def remove(self, guest: Identity) -> None:
        (alike := self._by_look[key := look_key(guest.name)]).remove(guest)
        if not alike:
            del self._by_look[key]

    def erase(self, person: Identity) -> None:
        self.gone = deque((one for one in self.gone if one[0] != person), _REMEMBERED)

    def has_namesake(self, guest: Identity) -> bool:
        return any(one != guest for one in self._by_look.get(look_key(guest.name), ()))
