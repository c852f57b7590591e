"""What admins have ordered, and the words for it. Times are Unix seconds."""

import math
import re
import time
from typing import Any, Literal

import attrs

from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import Code, CommandError

Kind = Literal["ban", "mute"]

_SECONDS = {"week": 7 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_UNITS = {unit[0]: seconds for unit, seconds in _SECONDS.items()}


@attrs.frozen
class Subject:
    """A person or a network."""

    #: An Identity's key, or a network with its prefix length.
    key: str
    name: str

    @property
    def is_network(self) -> bool:
        return "/" in self.key

    @property
    def full_name(self) -> str:
        """The name with a mark that tells it from other guests of the same name."""
        return f"{self.name} #{Identity(self.key, self.name).player_id[:6]}"


@attrs.frozen
class Sanction:
    kind: Kind
    subject: Subject
    until: float | None
    reason: str

    @property
    def holds(self) -> bool:
        return self.until is None or self.until > time.time()

    @property
    def text(self) -> str:
        """As in "banned for 2 hours: spam"."""
        term = "" if self.until is None else f" for {spelled(self.until - time.time())}"
        reason = self.reason and f": {self.reason}"
        return f"{'banned' if self.kind == 'ban' else 'muted'}{term}{reason}"

    @property
    def fields(self) -> dict[str, Any]:
        """What `text` says, for programs. `seconds` is the time left, or None for ever."""
        seconds = None if self.until is None else math.ceil(self.until - time.time())
        return {"seconds": seconds, "reason": self.reason, "by_address": self.subject.is_network}

    @property
    def refusal(self) -> CommandError:
        who = "Your address is" if self.subject.is_network else "You are"
        code: Code = "banned" if self.kind == "ban" else "muted"
        return CommandError(code, f"{who} {self.text}", self.fields)


@attrs.frozen
class Orders:
    """All that is in force."""

    #: Rises with each change.
    number: int = 0
    sanctions: list[Sanction] = attrs.Factory(list)
    #: If an admin has overruled the setting.
    guests: str = ""
    notice: str = ""


@attrs.frozen
class Deed:
    """What an admin does, or the operator, who has no account."""

    account: int | None
    command: str
    subject: Subject | None = None
    detail: str = ""


@attrs.frozen
class AuditLine:
    date: str
    admin: str
    command: str
    subject: str
    detail: str


def end_of(term: str) -> float | None:
    if term.lower() == "forever":
        return None
    if not (found := re.fullmatch(r"([1-9][0-9]{0,3})([wdhms])", term.lower())):
        problem = f"Invalid time {term}; after the name, write one such as 30m, 12h, 7d or forever"
        raise CommandError("invalid_number", problem)
    return time.time() + int(found[1]) * _UNITS[found[2]]


def spelled(seconds: float) -> str:
    """Rounded up, so that whoever waits that long has waited enough."""
    unit = next((one for one in ("day", "hour", "minute") if seconds > 2 * _SECONDS[one]), "second")
    count = max(1, math.ceil(seconds / _SECONDS[unit]))
    for larger, size in _SECONDS.items():
        if not (count * _SECONDS[unit]) % size:
            unit, count = larger, count * _SECONDS[unit] // size
            break
    return f"{count} {unit}{'s' * (count != 1)}"
