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
    """Make a test for whether an address lies in this network."""
    parsed = ip_network(network)
    one_customer = 32 if parsed.version == 4 else 64
    if parsed.prefixlen == one_customer:
        # This is the usual case, and comparing text spares parsing every session's address.
        return lambda origin: origin.network == network
    return lambda origin: ip_address(origin.host) in parsed


def _admins_notice(text: str) -> EncodedEvent:
    return notice(Sentence("admin_notice", f"Notice: {text}", {"text": text}))


class Moderator:
    def __init__(self, sessions: SessionRegistry, logins: Logins, store: Moderation) -> None:
        self._sessions = sessions
        self._logins = logins
        self._store = store
        self._as_configured = sessions.admission
        self.orders = Orders()
        self._by_key: dict[tuple[Kind, str], Sanction] = {}
        #: The IP versions and prefix lengths of the networks that are under a sanction.
        self._prefixes: set[tuple[int, int]] = set()

    async def refresh(self) -> None:
        if orders := await self._store.orders_after(self.orders.number):
            self.enforce(orders)

    async def follow_rewordings(self) -> None:
        """Poll the store for as long as the orders hold text that an admin wrote.

        The operator may at any time delete an account that the notice or a reason names.
        """
        while True:
            await deferLater(self._sessions.clock, _POLL_SECONDS)
            if self.orders.notice or any(sanction.reason for sanction in self.orders.sanctions):
                # The store logs an outage, and the next poll asks again.
                with suppress(CommandError):
                    await self.refresh()

    def enforce(self, orders: Orders) -> None:
        """Adopt newer orders, and carry out whatever is new in them."""
        if orders.number <= self.orders.number:
            return
        old_notice = self.orders.notice
        old_by_key = self._by_key
        self.orders = orders
        sanctions = orders.sanctions
        self._by_key = {(sanction.kind, sanction.subject.key): sanction for sanction in sanctions}
        subjects = (sanction.subject for sanction in sanctions)
        networks = (ip_network(subject.key) for subject in subjects if subject.is_network)
        self._prefixes = {(network.version, network.prefixlen) for network in networks}
        usual = self._as_configured
        wanted = attrs.evolve(usual, guests=orders.guests or usual.guests)
        # The settings may have changed since the order, and somebody must be able to log in.
        self._sessions.admit_by(wanted if wanted.ways_in else usual)
        if orders.notice and orders.notice != old_notice:
            everyone = (session for session in self._sessions.by_id.values() if session.identity)
            self._sessions.broadcast(everyone, _admins_notice(orders.notice))
        for key, sanction in self._by_key.items():
            old = old_by_key.get(key)
            if not old or old.until != sanction.until:
                self._carry_out(sanction)

    def _carry_out(self, sanction: Sanction) -> None:
        subject = sanction.subject
        why = sanction.refusal.sentence
        if subject.is_network:
            is_hit = within(subject.key)
            everyone = self._sessions.by_id.values()
            hit = [
                session for session in everyone if is_hit(session.origin) and not session.is_admin
            ]
            people = {session.identity for session in hit if session.identity}
        else:
            person = Identity(subject.key, subject.name)
            people = {person}
            hit = self._logins.online.get(person, [])
        if sanction.kind == "mute":
            self._sessions.broadcast((session for session in hit if session.identity), notice(why))
            return
        for person in people:
            self._logins.expel(person, why)

    def greet(self, session: Session) -> None:
        if self.orders.notice:
            session.notify(_admins_notice(self.orders.notice))

    def against(
        self, kind: Kind, person: Identity | None, origin: ClientAddress | None
    ) -> Sanction | None:
        """The sanction of this kind that holds against a person, or else against an address."""
        keys = [person.key] if person else []
        if origin:
            keys.extend(self._networks_of(origin))
        for key in keys:
            sanction = self._by_key.get((kind, key))
            if sanction and sanction.holds:
                return sanction
        return None

    def _networks_of(self, origin: ClientAddress) -> Iterator[str]:
        """The networks around an address, in each size that some sanction has."""
        for version, length in self._prefixes:
            address = ip_address(origin.host)
            if address.version == version:
                yield str(ip_network((address, length), strict=False))

    def require_welcome(
        self, person: Identity | None, origin: ClientAddress, *, is_admin: bool
    ) -> None:
        """Refuse someone who is banned. An address's ban spares admins, lest all be shut out."""
        if ban := self.against("ban", person, None if is_admin else origin):
            raise ban.refusal

    def require_voice(self, session: Session) -> None:
        """Refuse someone who may not chat. An address's mute spares admins."""
        origin = None if session.is_admin else session.origin
        if mute := self.against("mute", session.who, origin):
            raise mute.refusal
        if not session.who.account and self._sessions.admission.guests != "allowed":
            problem = "Guests may not chat here; that takes an account"
            raise CommandError("muted", problem, {"cause": "guests_silent"})
