"""Who someone is, and what they may be called."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterator
from itertools import dropwhile
from typing import Literal

import attrs

from gamesrv.protocol.errors import CommandError

#: What has ended an account's older sessions. "password" also stands for a guest's registering.
Change = Literal["password", "banned", "unbanned", "deleted"]

NAME_LENGTH = 32
PASSWORD_LENGTH = 7
#: For a site's user who has no name that may be shown.
DEFAULT_NAME = "player"
# No account's name has a space or a bracket.
GUEST_MARK = "(guest)"
# Letters and marks that draw nothing, and so would let one name pass for another.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


@attrs.frozen
class Identity:
    key: str
    name: str = attrs.field(eq=False)
    account: int | None = attrs.field(default=None, eq=False)
    #: Rises when the account's password changes or it is banned, which ends older sessions.
    revision: int = attrs.field(default=0, eq=False)

    @property
    def player_id(self) -> str:
        """What games know the person by."""
        return hashlib.sha256(self.key.encode()).hexdigest()[:16]

    @classmethod
    def new_guest(cls, name: str) -> "Identity":
        return cls(f"guest:{secrets.token_hex(12)}", f"{valid_name(name)} {GUEST_MARK}")

    def variants(self) -> Iterator["Identity"]:
        """A guest under their own name, and then under others that are the same each time."""
        yield self
        wanted, digits = self.name.split()[0], f"{int(self.player_id, 16):012}"
        for count in range(2, 13):
            yield attrs.evolve(self, name=f"{numbered(wanted, digits[-count:])} {GUEST_MARK}")


@attrs.frozen
class SiteUser:
    """Someone for whom a site with its own logins vouches."""

    subject: str
    #: As the site spells it, if it does.
    name: str

    @property
    def plain_name(self) -> str:
        """The nearest that is a valid name here, or "" if there is none."""
        text = unicodedata.normalize("NFC", self.name[: 8 * NAME_LENGTH])
        words = ("".join(filter(_is_plain, word)) for word in text.split())
        kept = "".join(dropwhile(_is_mark, "_".join(filter(None, words))))
        name = unicodedata.normalize("NFC", kept)[:NAME_LENGTH]
        return "" if name_key(name) == "-" else name


def token_digest(token: str) -> bytes:
    """What the database and other nodes know a token by. Nobody can log in with it."""
    return hashlib.sha256(token.lower().encode()).digest()


def name_key(name: str) -> str:
    """The same for every case and Unicode form of a name."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def reads_as_address(name: str) -> bool:
    """An account of such a name would catch the bans that are meant for the address."""
    return bool(re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){3}", name_key(name)))


def numbered(name: str, digits: str) -> str:
    return f"{name[: NAME_LENGTH - len(digits) - 1]}-{digits}"


def valid_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= NAME_LENGTH:
        raise CommandError("invalid_name", f"A name has 1 to {NAME_LENGTH} characters")
    if not _is_plain(name) or _is_mark(name[0]):
        raise CommandError(
            "invalid_name", "A name may hold only letters, digits, dots, dashes and underscores"
        )
    return name


def _is_plain(text: str) -> bool:
    is_lettered = all(unicodedata.category(c)[0] in "LMN" or c in "_-." for c in name_key(text))
    return is_lettered and not _INVISIBLE.search(text)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def valid_password(password: str) -> str:
    if len(password) < PASSWORD_LENGTH:
        raise CommandError("weak_password", f"A password has {PASSWORD_LENGTH} characters or more")
    return password
