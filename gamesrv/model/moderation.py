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
#: The seconds in each unit, by its first letter.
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
    """A ban or a mute. If `until` is None, it holds for ever."""

    kind: Kind
    subject: Subject
    until: float | None
    reason: str

    @property
    def holds(self) -> bool:
        return self.until is None or self.until > time.time()

    @property
    def text(self) -> str:
        """The sanction in words, as in "banned for 2 hours: spam"."""
        text = "banned" if self.kind == "ban" else "muted"
        if self.until is not None:
            text += f" for {spelled(self.until - time.time())}"
        if self.reason:
            text += f": {self.reason}"
        return text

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
    """All that admins have ordered and that is in force."""

    #: Rises with each change.
    number: int = 0
    sanctions: list[Sanction] = attrs.Factory(list)
    #: What guests may do, if an admin has overruled the setting.
    guests: str = ""
    notice: str = ""


@attrs.frozen
class Deed:
    """An act of moderation, for the audit log."""

    #: The admin's account, or None for the operator's command line.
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
    """When a sanction that begins now ends, for a term such as "12h". "forever" gives None."""
    if term.lower() == "forever":
        return None
    found = re.fullmatch(r"([1-9][0-9]{0,3})([wdhms])", term.lower())
    if not found:
        problem = f"Invalid time {term}; after the name, write one such as 30m, 12h, 7d or forever"
        raise CommandError("invalid_number", problem)
    count, unit = found.groups()
    return time.time() + int(count) * _UNITS[unit]


def spelled(seconds: float) -> str:
    """A time in words, rounded up, so that whoever waits that long has waited enough."""
    # The time is rounded to the largest of these units of which it has more than two.
    units = (_SECONDS["day"], _SECONDS["hour"], _SECONDS["minute"])
    step = next((size for size in units if seconds > 2 * size), 1)
    rounded = max(1, math.ceil(seconds / step)) * step
    # The largest unit that fits exactly turns "60 minutes" into "1 hour".
    unit = next(unit for unit, size in _SECONDS.items() if rounded % size == 0)
    count = rounded // _SECONDS[unit]
    return f"1 {unit}" if count == 1 else f"{count} {unit}s"
