"""Listening sockets, with the options that Twisted's own do not offer."""

import socket
import sys
from contextlib import ExitStack, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

_BACKLOG = 4096
_UDP_BUFFER = 4 * 2**20
# Accepted sockets inherit these. A peer that vanishes is found within two minutes.
_TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    # Without this, megabytes of stale frames would queue for a slow reader before any was skipped.
    "TCP_NOTSENT_LOWAT": 16384,
    # The same option, by its names on Linux or Windows, and on macOS.
    "TCP_KEEPIDLE": 60,
    "TCP_KEEPALIVE": 60,
    "TCP_KEEPINTVL": 10,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 90_000,
}


class CannotListen(Exception):
    """A port or a certificate cannot be used. The message tells the operator which, and why."""


def bind(
    interface: str, port: int, kind: socket.SocketKind, *, shares_port: bool = False
) -> socket.socket:
    try:
        with ExitStack() as on_failure:
            family = socket.AF_INET6 if ":" in interface else socket.AF_INET
            sock = on_failure.enter_context(socket.socket(family, kind))
            _set_options(sock)
            if shares_port:
                _share_port(sock, True)
            # This keeps the zone of an address such as fe80::1%eth0.
            _, _, _, _, address = socket.getaddrinfo(interface, port, family, kind)[0]
            sock.bind(address)
            if kind == socket.SOCK_STREAM:
                sock.listen(_BACKLOG)
            on_failure.pop_all()
    except OSError as error:
        protocol = "TCP" if kind == socket.SOCK_STREAM else "UDP"
        raise CannotListen(
            f"Cannot listen on {interface}, {protocol} port {port}: {error.strerror}"
        ) from None
    return sock


def bind_datagrams(interface: str, port: int) -> list[socket.socket]:
    """Bind a UDP socket. For "all interfaces", bind one more for each of the machine's addresses.

    An answer must come from the address that was asked, which takes a socket on that address.
    The socket on all interfaces serves the addresses that the machine gets later.
    """
    sockets = [bind(interface, port, socket.SOCK_DGRAM)]
    if ip_address(interface).is_unspecified:
        _share_port(sockets[0], True)
        for address in _own_addresses():
            if address.version == ip_address(interface).version:
                with suppress(CannotListen):
                    sockets.append(bind(str(address), port, socket.SOCK_DGRAM, shares_port=True))
        # While the port is shared, another program could bind it and take the datagrams.
        for sock in sockets:
            _share_port(sock, False)
    return sockets


def _share_port(sock: socket.socket, is_shared: bool) -> None:
    # Windows needs no such option, and with it, would let a second server bind.
    if sys.platform != "win32":
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, is_shared)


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
    # This lets a server start again at once, while its old connections linger.
    _share_port(sock, True)
    # Telnet sends one byte of its ^C as urgent data, which would otherwise go missing.
    for option in socket.SO_KEEPALIVE, socket.SO_OOBINLINE:
        sock.setsockopt(socket.SOL_SOCKET, option, 1)
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def raise_descriptor_limit(wanted: int) -> int:
    """Raise the process's limit on open descriptors. Gives how many of those wanted it may have."""
    if sys.platform == "win32":
        return wanted
    import resource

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
    for address in _own_addresses():
        if address.version == 4 and not address.is_loopback:
            return str(address)
    return socket.gethostname()


def _own_addresses() -> list[IPv4Address | IPv6Address]:
    addresses = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            # An IPv6 address comes in a tuple, with its flow and its scope.
            text = entry.ip if isinstance(entry.ip, str) else entry.ip[0]
            addresses.append(ip_address(text))
    return [address for address in addresses if not address.is_link_local]
