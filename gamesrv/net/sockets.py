"""Listening sockets, with the options that Twisted's own do not offer."""

import resource
import socket
from contextlib import ExitStack, suppress

import ifaddr

_BACKLOG = 4096
_UDP_BUFFER = 4 * 2**20
# Accepted sockets inherit these. A peer that vanishes is found within two minutes.
_TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    # Or megabytes of stale frames would queue for a slow reader before any was skipped.
    "TCP_NOTSENT_LOWAT": 16384,
    "TCP_KEEPIDLE": 60,
    "TCP_KEEPINTVL": 10,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 90_000,
}


class CannotListen(Exception):
    """Says where, and why not."""


def bind(interface: str, port: int, kind: socket.SocketKind) -> socket.socket:
    try:
        with ExitStack() as on_failure:
            family = socket.AF_INET6 if ":" in interface else socket.AF_INET
            sock = on_failure.enter_context(socket.socket(family, kind))
            _set_options(sock)
            # This keeps the zone of an address such as fe80::1%eth0.
            sock.bind(socket.getaddrinfo(interface, port, family, kind)[0][4])
            if kind == socket.SOCK_STREAM:
                sock.listen(_BACKLOG)
            on_failure.pop_all()
    except OSError as error:
        protocol = "TCP" if kind == socket.SOCK_STREAM else "UDP"
        raise CannotListen(
            f"Cannot listen on {interface}, {protocol} port {port}: {error.strerror}"
        ) from None
    return sock


def exists(interface: str) -> bool:
    """Whether this machine has the address, as it has no ::1 where IPv6 is off."""
    try:
        bind(interface, 0, socket.SOCK_DGRAM).close()
    except CannotListen:
        return False
    return True


def _set_options(sock: socket.socket) -> None:
    sock.setblocking(False)
    if sock.family == socket.AF_INET6:
        # Otherwise :: would collide with 0.0.0.0.
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    if sock.type == socket.SOCK_DGRAM:
        for option in socket.SO_RCVBUF, socket.SO_SNDBUF:
            # Linux caps the size; other systems refuse one that is too large.
            with suppress(OSError):
                sock.setsockopt(socket.SOL_SOCKET, option, _UDP_BUFFER)
        return
    # Telnet sends one byte of its ^C as urgent data, which would otherwise go missing.
    for option in socket.SO_REUSEADDR, socket.SO_KEEPALIVE, socket.SO_OOBINLINE:
        sock.setsockopt(socket.SOL_SOCKET, option, 1)
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def raise_descriptor_limit(wanted: int) -> int:
    """Gives how many of those can be had."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    while soft != resource.RLIM_INFINITY and allowed > soft:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        except (ValueError, OSError):
            # macOS has a ceiling that the hard limit does not show.
            allowed = max(soft, allowed * 3 // 4)
        else:
            break
    return allowed


def lan_address() -> str:
    """This machine's address as others on its network would use it."""
    addresses = (one.ip for adapter in ifaddr.get_adapters() for one in adapter.ips)
    usable = (a for a in addresses if isinstance(a, str) and not a.startswith(("127.", "169.254.")))
    return next(usable, socket.gethostname())
