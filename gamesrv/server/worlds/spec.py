"""What is fixed about a world when it is made."""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Sequence
from typing import Any

import attrs
import msgspec

from gamesrv.engine.rules import (
    Rules,
    default_options,
    has_bot,
    name_of,
    parse_options,
    seats_for,
    seats_of,
    why_no_bot,
)
from gamesrv.game import Refused
from gamesrv.game.chance import fresh_seed
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.sentences import reason_for


@attrs.frozen
class WorldSpec:
    """A world's game, options and maker. It is stored, so add fields only with defaults."""

    game: str
    options: dict[str, Any]
    #: None for a world that the queue made.
    creator: Identity | None = None
    #: Whose limits the world counts against.
    holder: Holder = NOBODY
    #: The password's salt and digest.
    password: tuple[bytes, bytes] | None = None
    seed: str | None = attrs.field(default=None, repr=False)
    is_rated: bool = False
    #: The names of the options that were asked for, or None if all count as that. The others
    #: take their defaults from each new version of the game.
    chosen: list[str] | None = None

    @property
    def is_private(self) -> bool:
        return self.password is not None

    def under(self, rules: Rules, seated: int) -> "WorldSpec | None":
        """The spec for another version of its game, or None if its options or seats do not fit."""
        chosen = set(self.options if self.chosen is None else self.chosen)
        chosen.add("players")
        given = {
            key: self.options[key]
            for key in default_options(rules)
            if key in chosen and key in self.options
        }
        try:
            options = parse_options(rules, given)
        except Refused:
            return None
        if seated > seats_of(rules)[-1] or _lacks_bot(rules, options.players):
            return None
        return attrs.evolve(self, options=msgspec.to_builtins(options))

    def admits(self, password: str) -> bool:
        if not self.password:
            return True
        salt, digest = self.password
        return hmac.compare_digest(digest, _digest(password, salt))

    def seed_for(self, match: int) -> str:
        """The seed of the world's match with this number. The first has the number 1."""
        if self.seed is None:
            return fresh_seed()
        return self.seed if match == 1 else f"{self.seed}/{match}"


def parse_spec(
    rules: Rules, settings: Sequence[str], creator: Identity, holder: Holder
) -> WorldSpec:
    """Make a spec from the key=value arguments of `run`. Raises CommandError."""
    given: dict[str, str] = {}
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if not key or not value:
            raise CommandError("invalid_option", f"Write the option {setting} as key=value")
        if key.lower() in given:
            raise CommandError("invalid_option", f"The option {key} is given twice")
        given[key.lower()] = value
    password = given.pop("password", None)
    seed = given.pop("seed", None)
    salt = secrets.token_bytes(16)
    try:
        options = parse_options(rules, given)
    except Refused as refused:
        why = reason_for(refused)
        raise CommandError("invalid_option", why.text, why.fields) from None
    if _lacks_bot(rules, options.players):
        problem = f"{why_no_bot(rules)}; ask for more players"
        raise CommandError("invalid_option", problem, {"cause": "no_bot"})
    return WorldSpec(
        game=name_of(rules),
        options=msgspec.to_builtins(options),
        creator=creator,
        holder=holder,
        password=(salt, _digest(password, salt)) if password else None,
        seed=seed,
        chosen=list(given),
    )


def _lacks_bot(rules: Rules, people: int) -> bool:
    """Whether so few people need bots beside them, and the game has none."""
    return seats_for(rules, people) > people and not has_bot(rules)


def _digest(password: str, salt: bytes) -> bytes:
    return hashlib.blake2b(unicodedata.normalize("NFKC", password).encode(), key=salt).digest()
