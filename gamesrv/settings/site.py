"""The tables [jwt] and [webhook]. An address may hold a secret too, so no error shows a value."""

import base64
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

import attrs

from gamesrv.settings.urls import ascii_host

# RFC 7518 asks for a key as long as the hash, and Standard Webhooks for 24 bytes.
_JWT_SECRET_BYTES = 32
_WEBHOOK_SECRET_BYTES = 24


@attrs.frozen(repr=False)
class Jwt:
    """How to check the tokens by which a site vouches for its users."""

    secret: str | None = None
    keys_url: str | None = None
    audience: str | None = None
    issuer: str | None = None
    #: The claim that holds a user's name. Dots lead into nested claims.
    name_claim: str = "name"

    @property
    def is_on(self) -> bool:
        """Whether the operator has set anything in this table."""
        return self != Jwt()

    def check(self) -> None:
        if not self.is_on:
            return
        if (self.secret is None) == (self.keys_url is None):
            raise ValueError("give either secret or keys_url")
        if self.secret is not None and len(self.secret.encode()) < _JWT_SECRET_BYTES:
            raise ValueError(f"secret needs {_JWT_SECRET_BYTES} bytes or more")
        if self.keys_url is not None:
            url = _parse("keys_url", self.keys_url)
            if url.scheme != "https" and not _is_loopback(str(url.hostname)):
                raise ValueError("keys_url needs https://, unless it is on this machine")
        if not self.audience:
            raise ValueError("audience is needed, so that tokens meant for others are refused")
        if self.issuer == "":
            raise ValueError("issuer is empty; name it, or leave it out")
        if not self.name_claim:
            raise ValueError("name_claim is empty; name a claim, or leave it out")


@attrs.frozen(repr=False)
class Webhook:
    """Where to send webhooks, and the secret that signs them."""

    url: str | None = None
    secret: str | None = None

    @property
    def key(self) -> bytes:
        """The signing key that the secret encodes. Raises ValueError if the secret is unfit."""
        return _decode_secret(self.secret or "")

    def check(self) -> None:
        is_unset = self.url is None and self.secret is None
        if is_unset:
            return
        _parse("url", self.url or "")
        _decode_secret(self.secret or "")


def _decode_secret(secret: str) -> bytes:
    text = secret.strip()
    # The secret may come with or without base64's padding to a multiple of four.
    unpadded = text.removeprefix("whsec_").rstrip("=")
    padding = "=" * (-len(unpadded) % 4)
    try:
        key = base64.b64decode(unpadded + padding, validate=True)
    except ValueError:
        key = b""
    if not text.startswith("whsec_") or len(key) < _WEBHOOK_SECRET_BYTES:
        raise ValueError(
            f"secret must be whsec_ and then {_WEBHOOK_SECRET_BYTES} random bytes or more in "
            "base64, as from: echo whsec_$(openssl rand -base64 32)"
        )
    return key


def _parse(name: str, text: str) -> SplitResult:
    try:
        url = urlsplit(text)
        is_sound = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not text.isprintable() or " " in text:
        raise ValueError(f"{name} must be of the form https://example.org/path, with no spaces")
    if "@" in url.netloc:
        raise ValueError(f"{name} cannot hold a user or a password")
    try:
        ascii_host(str(url.hostname))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return url


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
