"""Who is asking, and whether they came by a name and from a page that are ours."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

import attrs
from twisted.web.http_headers import Headers

from gamesrv.protocol.errors import CommandError
from gamesrv.settings import Settings

#: Stands for a client that a proxy hides. It is not local, so it may send no plain password.
HIDDEN = "0.0.0.0"
_FORWARDING = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP")
# A Host header has an IPv6 address in brackets, or a name or IPv4 address, and perhaps a port.
_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+?)\.?)(?::[0-9]{1,5})?")


@attrs.frozen
class HttpPeer:
    host: str
    is_encrypted: bool


def header(headers: Headers, name: str) -> str:
    """Give all the values of a header, joined by commas as HTTP joins them."""
    return b",".join(headers.getRawHeaders(name.encode(), [])).decode("latin-1")


def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Parse an IP address without its zone, or give None. A mapped IPv4 address becomes IPv4."""
    without_zone, _, _ = text.strip().partition("%")
    try:
        address = ip_address(without_zone)
    except ValueError:
        return None
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


class Doorkeeper:
    """Checks a request's Host and Origin headers, and finds the client behind trusted proxies."""

    def __init__(self, settings: Settings, *, takes_any_name: bool = False) -> None:
        self._takes_any_name = takes_any_name
        public = urlsplit((settings.public_url or "").lower())
        self._names = {"localhost", public.hostname, *(name.lower() for name in settings.host)}
        self._origins = set(settings.origins)
        if public.netloc:
            self._origins.add(f"{public.scheme}://{public.netloc}")
        self._proxies = settings.proxies
        self._is_lan = settings.lan

    def is_proxy(self, host: str) -> bool:
        address = _address(host)
        return address is not None and any(address in network for network in self._proxies)

    def admit(self, peer: str, headers: Headers, *, is_tls: bool) -> HttpPeer:
        """Give who is really asking, or refuse a request that came by a name that is not ours."""
        name = self._our_name(headers)
        is_encrypted = is_tls or self._is_lan
        is_forwarded = any(map(headers.hasHeader, _FORWARDING))
        if is_forwarded and self.is_proxy(peer):
            schemes = header(headers, "X-Forwarded-Proto").split(",")
            scheme = schemes[-1].strip().lower()
            return HttpPeer(self._client_behind(headers), is_encrypted or scheme == "https")
        # Some proxies add no header, but pass on the outside name that they were asked for.
        is_hidden = _is_loopback(peer) and (is_forwarded or not _is_loopback(name))
        return HttpPeer(HIDDEN if is_hidden else peer, is_encrypted)

    def require_our_page(self, headers: Headers) -> None:
        """Refuse a WebSocket that a foreign page opens.

        A browser names the page in the Origin header. A program need not send one.
        """
        origin = header(headers, "Origin").lower()
        host = header(headers, "Host").lower()
        if origin and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            raise CommandError("forbidden_origin", "That site may not connect; see --origin")

    def _our_name(self, headers: Headers) -> str:
        """Give the name that the server was asked by, or refuse one that it does not go by."""
        # Browsers always send a Host header, but load balancers' checks may not.
        parsed = _HOST.fullmatch(header(headers, "Host").lower() or "localhost")
        name = (parsed["ipv6"] or parsed["name"]) if parsed else ""
        if self._takes_any_name or name in self._names or _address(name):
            return name
        raise CommandError(
            "forbidden_host", "This server does not go by that name; its operator can add --host"
        )

    def _client_behind(self, headers: Headers) -> str:
        # Each proxy appends its peer, so whatever precedes the last stranger may be forged.
        hops = header(headers, "X-Forwarded-For").split(",")
        strangers = (hop for hop in reversed(hops) if not self.is_proxy(hop))
        client = next(strangers, hops[-1])
        return str(_address(client) or HIDDEN)
