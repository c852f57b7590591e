"""Listening sockets, with the options that Twisted's own do not offer."""

import errno
import os
import resource
import socket
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress

import ifaddr

_BACKLOG = 4096
_UDP_BUFFER = 4 * 2**20
# Accepted sockets inherit these. A peer that vanishes is found within two minutes.
_TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    "TCP_KEEPIDLE": 60,
    "TCP_KEEPINTVL": 10,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 90_000,
}


class CannotListen(Exception):
    """Says where, and why not."""


def bind_all(
    interfaces: Sequence[str],
    port: int,
    kind: socket.SocketKind,
    exits: ExitStack,
    *,
    optional_ipv6: bool,
) -> Iterator[socket.socket]:
    for interface in interfaces:
        try:
            yield _bind(interface, port, kind, exits)
        except OSError as error:
            is_off = error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)
            if not (optional_ipv6 and ":" in interface and is_off):
                protocol = "TCP" if kind == socket.SOCK_STREAM else "UDP"
                cause = os.strerror(error.errno or 0)
                raise CannotListen(
                    f"Cannot listen on {interface}, {protocol} port {port}: {cause}"
                ) from None


def _bind(interface: str, port: int, kind: socket.SocketKind, exits: ExitStack) -> socket.socket:
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    sock = exits.enter_context(socket.socket(family, kind))
    sock.setblocking(False)
    if family == socket.AF_INET6:
        # Otherwise :: would collide with 0.0.0.0.
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    if kind == socket.SOCK_DGRAM:
        for option in socket.SO_RCVBUF, socket.SO_SNDBUF:
            sock.setsockopt(socket.SOL_SOCKET, option, _UDP_BUFFER)
        sock.bind((interface, port))
        return sock
    # Telnet sends one byte of its ^C as urgent data, which would otherwise go missing.
    for option in socket.SO_REUSEADDR, socket.SO_KEEPALIVE, socket.SO_OOBINLINE:
        sock.setsockopt(socket.SOL_SOCKET, option, 1)
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    sock.bind((interface, port))
    sock.listen(_BACKLOG)
    return sock


def raise_descriptor_limit(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))


def lan_address() -> str:
    """This machine's address as others on its network would use it."""
    addresses = (one.ip for adapter in ifaddr.get_adapters() for one in adapter.ips)
    usable = (a for a in addresses if isinstance(a, str) and not a.startswith(("127.", "169.254.")))
    return next(usable, socket.gethostname())
