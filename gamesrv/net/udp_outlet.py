"""Writes to UDP addresses, and puts each one's waiting ack in front of its next datagram."""

from collections.abc import Mapping

import attrs

from gamesrv.net.held_acks import HeldAck
from gamesrv.net.udp_socket import Address
from gamesrv.protocol.signed import MOST_BYTES
from gamesrv.server.sessions.session import Fan, Sink


@attrs.define(eq=False, weakref_slot=False)
class UdpOutlet:
    """The way to one address."""

    _send: Sink
    held_ack: HeldAck | None = None

    def write(self, datagram: bytes) -> None:
        if self.held_ack:
            ack = self.held_ack.take()
            if len(ack) + len(datagram) <= MOST_BYTES:
                datagram = ack + datagram
            else:
                self._send(ack)
        self._send(datagram)


@attrs.frozen
class AckCarryingSender:
    """Stands in for a socket's sender, for clients whose acks wait for a frame."""

    _sender: Fan
    _outlets: Mapping[Address, UdpOutlet] = attrs.field(eq=False)

    def __call__(self, *addresses: Address) -> Sink:
        outlets = tuple(self._outlets[address] for address in addresses)
        if len(outlets) == 1:
            return outlets[0].write
        return _Group(self._sender(*addresses), outlets).send


@attrs.define(weakref_slot=False)
class _Group:
    """Several addresses that get the same datagrams. While no ack waits, one call reaches all."""

    _to_all: Sink
    _outlets: tuple[UdpOutlet, ...]

    def send(self, datagram: bytes) -> None:
        for outlet in self._outlets:
            if outlet.held_ack:
                self._send_to_each(datagram)
                return
        self._to_all(datagram)

    def _send_to_each(self, datagram: bytes) -> None:
        for outlet in self._outlets:
            outlet.write(datagram)
