"""Enforces admins' orders on the sessions of this process."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from ipaddress import ip_address, ip_network

import attrs
from twisted.internet.task import deferLater

from gamesrv.model.identity import Identity
from gamesrv.model.moderation import Kind, Orders, Sanction
from gamesrv.model.quotas import ClientAddress
from gamesrv.model.storage import Moderation
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import notice
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.sessions.logins import Logins
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Session

_POLL_SECONDS = 2


def within(network: str) -> Callable[[ClientAddress], bool]:
    """Mostly it is one origin's own, which spares reading every session's address."""
    parsed = ip_network(network)
    if parsed.prefixlen == (32 if parsed.version == 4 else 64):
        return lambda origin: origin.network == network
    return lambda origin: ip_address(origin.host) in parsed


def _admins_notice(text: str) -> EncodedEvent:
    return notice(Sentence("admin_notice", f"Notice: {text}", {"text": text}))


class Moderator:
    def __init__(self, sessions: SessionRegistry, logins: Logins, store: Moderation) -> None:
        self._sessions, self._logins, self._store = sessions, logins, store
        self._as_configured = sessions.admission
        self.orders = Orders()
        self._by_key: dict[tuple[Kind, str], Sanction] = {}
        #: The IP versions and prefix lengths of the networks among them.
        self._prefixes: set[tuple[int, int]] = set()

    async def refresh(self) -> None:
        if orders := await self._store.orders_after(self.orders.number):
            self.enforce(orders)

    async def follow_rewordings(self) -> None:
        """The operator may delete an account that the notice or a reason names, at any time."""
        while True:
            await deferLater(self._sessions.clock, _POLL_SECONDS)
            if self.orders.notice or any(one.reason for one in self.orders.sanctions):
                # The store logs an outage, and the next poll asks again.
                with suppress(CommandError):
                    await self.refresh()

    def enforce(self, orders: Orders) -> None:
        if orders.number <= self.orders.number:
            return
        before, known, self.orders = self.orders, self._by_key, orders
        self._by_key = {(one.kind, one.subject.key): one for one in orders.sanctions}
        networks = (ip_network(o.subject.key) for o in orders.sanctions if o.subject.is_network)
        self._prefixes = {(one.version, one.prefixlen) for one in networks}
        usual = self._as_configured
        wanted = attrs.evolve(usual, guests=orders.guests or usual.guests)
        # The settings may have changed since, and somebody must be able to log in.
        self._sessions.admission = wanted if wanted.ways_in else usual
        if orders.notice and orders.notice != before.notice:
            everyone = (one for one in self._sessions.by_id.values() if one.identity)
            self._sessions.broadcast(everyone, _admins_notice(orders.notice))
        for key, one in self._by_key.items():
            if not (old := known.get(key)) or old.until != one.until:
                self._carry_out(one)

    def _carry_out(self, sanction: Sanction) -> None:
        subject = sanction.subject
        why = sanction.refusal.sentence
        if subject.is_network:
            is_hit = within(subject.key)
            everyone = self._sessions.by_id.values()
            hit = [one for one in everyone if is_hit(one.origin) and not one.is_admin]
            people = {one.identity for one in hit if one.identity}
        else:
            person = Identity(subject.key, subject.name)
            people, hit = {person}, self._logins.online.get(person, [])
        if sanction.kind == "mute":
            self._sessions.broadcast((one for one in hit if one.identity), notice(why))
            return
        for person in people:
            self._logins.expel(person, why)

    def greet(self, session: Session) -> None:
        if self.orders.notice:
            session.notify(_admins_notice(self.orders.notice))

    def against(
        self, kind: Kind, person: Identity | None, origin: ClientAddress | None
    ) -> Sanction | None:
        keys = [person.key] if person else []
        keys += self._networks_of(origin) if origin else ()
        found = (self._by_key.get((kind, key)) for key in keys)
        return next((one for one in found if one and one.holds), None)

    def _networks_of(self, origin: ClientAddress) -> Iterator[str]:
        for version, length in self._prefixes:
            if (address := ip_address(origin.host)).version == version:
                yield str(ip_network((address, length), strict=False))

    def require_welcome(
        self, person: Identity | None, origin: ClientAddress, *, is_admin: bool
    ) -> None:
        """What is done to an address spares admins, or one could shut them all out."""
        if ban := self.against("ban", person, None if is_admin else origin):
            raise ban.refusal

    def require_voice(self, session: Session) -> None:
        if mute := self.against("mute", session.who, None if session.is_admin else session.origin):
            raise mute.refusal
        if not session.who.account and self._sessions.admission.guests != "allowed":
            problem = "Guests may not chat here; that takes an account"
            raise CommandError("muted", problem, {"cause": "guests_silent"})
