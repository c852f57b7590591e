"""Enforces rates and counts, for one session or for one address."""

import functools
import math
from collections import Counter
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.model.limits import Limits, Rate
from gamesrv.protocol.errors import CommandError

Network = IPv4Network | IPv6Network

_FEWEST_TO_PRUNE = 1024


@functools.cache
def _step_and_depth(rate: Rate) -> tuple[float, float]:
    """In seconds: how long one token takes to return, and how long all but one take."""
    # Subtracting a little less than 1 keeps rounding from eating the last token.
    return 1 / rate.per_second, (rate.burst - 0.999) / rate.per_second


class TokenBucket:
    """A rate limiter. Its only changing state is the time at which it will be full again."""

    __slots__ = ("_depth", "_step", "full_at")

    def __init__(self, rate: Rate, *, is_enforced: bool = True) -> None:
        self._step, depth = _step_and_depth(rate)
        self._depth = depth if is_enforced else math.inf
        self.full_at = 0.0

    def take(self, now: float) -> float:
        """Take a token and return 0, or return the seconds until there is one."""
        start = self.full_at if self.full_at > now else now
        wait = start - now - self._depth
        if wait > 0:
            # This adds back the thousandth of a token that the depth allows for rounding.
            return wait + self._step / 1000
        self.full_at = start + self._step
        return 0

    def overdraw(self, now: float, amount: float) -> None:
        """Take so many tokens, even if the bucket has fewer."""
        self.full_at = max(self.full_at, now) + amount * self._step


@attrs.frozen
class ClientAddress:
    """Where a client connects from."""

    host: str
    #: What its limits are counted under. One IPv6 customer has a whole /64.
    group: str
    is_local: bool
    is_trusted: bool

    @property
    def network(self) -> str:
        """The group, always written with a prefix length."""
        return self.group if "/" in self.group else f"{self.group}/32"

    def bucket(self, rate: Rate) -> TokenBucket:
        """A new bucket for one session from here. That of a trusted address never runs out."""
        return TokenBucket(rate, is_enforced=not self.is_trusted)


#: A user's key and an address, either of which may be left out of the count.
Holder = tuple[str | None, str | None]
NOBODY: Holder = (None, None)


class Tally:
    """How many of something there are: in all, per user and per address."""

    def __init__(self, what: str, in_all: int, per_user: int, per_address: int) -> None:
        self._what = what
        self._in_all = in_all
        self._per_user = per_user
        self._per_address = per_address
        #: By user's key and by address.
        self._held: Counter[str] = Counter()
        self.total = 0

    def require(self, holder: Holder, count: int = 1) -> None:
        """Raise CommandError unless this holder may have so many more."""
        if not count:
            return
        if self.total + count > self._in_all:
            raise CommandError("server_full", f"No more {self._what} fit here; try again later")
        user, address = holder
        if user and self._held[user] + count > self._per_user:
            raise self._limit_reached(self._per_user, count, by_address=False)
        if address and self._held[address] + count > self._per_address:
            raise self._limit_reached(self._per_address, count, by_address=True)

    def allows(self, holder: Holder, count: int = 1) -> bool:
        """Whether this holder may have so many more."""
        try:
            self.require(holder, count)
        except CommandError:
            return False
        return True

    def _limit_reached(self, most: int, count: int, *, by_address: bool) -> CommandError:
        who = "Your address" if by_address else "You"
        problem = f"{who} may have {most} {self._what}; end one first"
        fields = {"what": self._what, "most": most, "by_address": by_address}
        if count > 1:
            # Whoever asks for several at once may have none yet.
            problem = f"That takes {count} {self._what}, and {who.lower()} may have {most} in all"
            fields["needed"] = count
        return CommandError("limit_reached", problem, fields)

    def add(self, holder: Holder, count: int) -> None:
        """Count so many more for this holder, or with a negative count, so many fewer."""
        self.total += count
        for key in holder:
            if not key:
                continue
            self._held[key] += count
            if not self._held[key]:
                del self._held[key]


def too_fast(what: str, wait: float) -> CommandError:
    seconds = int(wait) + 1
    problem = f"Too many {what}; try again in {seconds} s"
    return CommandError("rate_limited", problem, {"what": what, "seconds": seconds})


class Quotas:
    """The rate limits and the connection counts of every address."""

    def __init__(self, clock: IReactorTime, limits: Limits, trusted: Sequence[Network]) -> None:
        self._clock = clock
        self._limits = limits
        self._trusted = trusted
        #: By address and by the name of the limit.
        self._buckets: dict[tuple[str, str], TokenBucket] = {}
        self._prune_at = _FEWEST_TO_PRUNE
        self._connections: Counter[str] = Counter()
        self.connections = 0
        #: Requests turned away, by error code.
        self.refusals: Counter[str] = Counter()

    def origin(self, host: str) -> ClientAddress:
        """Describe a client's IP address, which may have an IPv6 zone or be a mapped IPv4 one."""
        without_zone, _, _ = host.partition("%")
        address = ip_address(without_zone)
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        group = address if address.version == 4 else ip_network((address, 64), strict=False)
        is_trusted = any(address in network for network in self._trusted)
        return ClientAddress(str(address), str(group), address.is_loopback, is_trusted)

    def spend(self, origin: ClientAddress, limit: str) -> None:
        """Count one against an address's rate, named as in Limits."""
        wait = self._bucket(origin.group, limit).take(self._clock.seconds())
        if wait and not origin.is_trusted:
            raise too_fast(f"{limit.replace('_', ' ')} from your address", wait)

    def charge(self, address: str | None, limit: str, amount: float) -> None:
        """Count what has been used already. An address that overdraws must wait that long."""
        if address:
            self._bucket(address, limit).overdraw(self._clock.seconds(), amount)

    def afford(self, address: str | None, limit: str, amount: float) -> bool:
        """Count an amount unless the address has overdrawn this rate. Gives whether it counted."""
        if not address:
            return True
        if self._bucket(address, limit).take(self._clock.seconds()):
            return False
        # `take` has counted one of them.
        self.charge(address, limit, amount - 1)
        return True

    def _bucket(self, address: str, limit: str) -> TokenBucket:
        if (address, limit) not in self._buckets:
            self._prune(self._clock.seconds())
            self._buckets[address, limit] = TokenBucket(getattr(self._limits, limit))
        return self._buckets[address, limit]

    def connect(self, origin: ClientAddress) -> None:
        if self.connections >= self._limits.connections:
            raise CommandError("server_full", "The server is full; try again later")
        crowded = self._connections[origin.group] >= self._limits.connections_per_address
        if crowded and not origin.is_trusted:
            raise CommandError("too_many_connections", "Too many connections from your address")
        self.spend(origin, "connects")
        self._connections[origin.group] += 1
        self.connections += 1

    def disconnect(self, origin: ClientAddress) -> None:
        self.connections -= 1
        self._connections[origin.group] -= 1
        if not self._connections[origin.group]:
            del self._connections[origin.group]

    def _prune(self, now: float) -> None:
        """Once there are many buckets, forget the full ones, which are the same as new ones."""
        if len(self._buckets) >= self._prune_at:
            self._buckets = {
                key: bucket for key, bucket in self._buckets.items() if bucket.full_at > now
            }
            self._prune_at = max(_FEWEST_TO_PRUNE, 2 * len(self._buckets))
