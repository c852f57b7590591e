"""What is fixed about a world when it is made."""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Sequence
from typing import Any

import attrs
import msgspec

from gamesrv.engine.rules import Rules, has_bot, name_of, parse_options, seats_for
from gamesrv.game import Refused
from gamesrv.game.chance import fresh_seed
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.protocol.errors import CommandError


@attrs.frozen
class WorldSpec:
    game: str
    options: dict[str, Any]
    #: None for a world that the queue made.
    creator: Identity | None = None
    holder: Holder = NOBODY
    #: A salt and a digest.
    password: tuple[bytes, bytes] | None = None
    seed: str | None = attrs.field(default=None, repr=False)
    is_rated: bool = False

    @property
    def is_from_queue(self) -> bool:
        return self.creator is None

    @property
    def is_private(self) -> bool:
        return self.password is not None

    def admits(self, password: str) -> bool:
        if not self.password:
            return True
        salt, digest = self.password
        return hmac.compare_digest(digest, _digest(password, salt))

    def seed_for(self, match: int) -> str:
        if self.seed is None:
            return fresh_seed()
        return self.seed if match == 1 else f"{self.seed}/{match}"


def parse_spec(
    rules: Rules, settings: Sequence[str], creator: Identity, holder: Holder
) -> WorldSpec:
    """From the key=value arguments of `run`."""
    given: dict[str, str] = {}
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if not key or not value:
            raise CommandError("invalid_option", f"Write the option {setting} as key=value")
        if key.lower() in given:
            raise CommandError("invalid_option", f"The option {key} is given twice")
        given[key.lower()] = value
    password, seed, salt = (
        given.pop("password", None),
        given.pop("seed", None),
        secrets.token_bytes(16),
    )
    try:
        options = parse_options(rules, given)
    except Refused as refused:
        raise CommandError("invalid_option", str(refused)) from None
    if seats_for(rules, options.players) > options.players and not has_bot(rules):
        raise CommandError("invalid_option", f"{name_of(rules)} has no bot; ask for more players")
    lock = (salt, _digest(password, salt)) if password else None
    return WorldSpec(name_of(rules), msgspec.to_builtins(options), creator, holder, lock, seed)


def _digest(password: str, salt: bytes) -> bytes:
    return hashlib.blake2b(unicodedata.normalize("NFKC", password).encode(), key=salt).digest()
