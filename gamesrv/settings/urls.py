"""The web addresses that an operator gives. A bad one raises ValueError, with its cause."""

import re
from ipaddress import IPv6Address
from urllib.parse import urlsplit

import idna

DEFAULT_PORTS = {"http": 80, "https": 443}
_SAMPLE = "https://games.example.org"
# The host is not quoted, because an address may be a secret.
_BAD_HOST = "its host is neither a valid name nor an IP address"


def ascii_host(host: str) -> str:
    """A host's name or IP address, as the resolver and TLS take it. A name may have underscores."""
    try:
        if ":" in host:
            return str(IPv6Address(host))
        if not host.isascii():
            return idna.encode(host, uts46=True).decode("ascii")
    except ValueError:
        raise ValueError(_BAD_HOST) from None
    labels = host.removesuffix(".").split(".")
    if not all(re.fullmatch(r"[\w-]{1,63}", label) for label in labels):
        raise ValueError(_BAD_HOST)
    return host


def check_public_url(text: str) -> None:
    url = urlsplit(text)
    has_more = url.path.strip("/") or url.query or url.fragment
    if url.scheme not in DEFAULT_PORTS or not url.hostname or has_more or url.port == 0:
        raise ValueError(f"{text} is not of the form {_SAMPLE}")


def parse_origin(text: str) -> str:
    """A site's origin, spelled as a browser spells it in the header Origin."""
    if "*" in text:
        raise ValueError(f"{text} has a wildcard; name each site, as in {_SAMPLE}")
    if "," in text:
        raise ValueError(f"{text} is a list; repeat the option for each site")
    url = urlsplit(text.strip().lower())
    if "null" in (url.path, url.scheme) or url.scheme == "file":
        raise ValueError(f"any site can pose as {text}; serve the page, as http://localhost:8000")
    host = url.hostname
    if url.scheme not in DEFAULT_PORTS or not host:
        raise ValueError(f"{text} must begin with http:// or https://, and then name a host")
    if not host.isascii():
        raise ValueError(f"write the host of {text} in its xn-- form, as browsers send it")
    if ":" in host:
        host = f"[{IPv6Address(host)}]"
    if not re.fullmatch(r"[\w.-]+|\[[\da-f:]+\]", host) or "@" in url.netloc or url.port == 0:
        raise ValueError(f"{text} is not of the form {_SAMPLE}")
    port = "" if url.port in (None, DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    origin = f"{url.scheme}://{host}{port}"
    if url.path.strip("/") or url.query or url.fragment:
        raise ValueError(
            f"an origin is a whole site, with no path; to allow all of it, write {origin}"
        )
    return origin


def check_link(text: str) -> None:
    """Allow only web and mail links, since others, such as javascript:, would run in the page."""
    if not (text.isprintable() and re.fullmatch(r"(?i)https?://[^\s/]\S*|mailto:\S+", text)):
        raise ValueError(f"{text} must begin with https://, http:// or mailto:, and have no spaces")
