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
#: The name of a site's user whose own name cannot be shown.
DEFAULT_NAME = "player"
#: Ends a guest's name. No account can pose as a guest, as its name has no space or bracket.
GUEST_MARK = "(guest)"
# Letters and marks that draw nothing, and so would let one name pass for another.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


@attrs.frozen
class Identity:
    """A guest, or the owner of an account. Two identities are equal if their keys are."""

    key: str
    name: str = attrs.field(eq=False)
    #: The account's id, or None for a guest.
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
        """This guest under their own name, and then with ever longer numbers added to it.

        The numbers come from the guest's key, so they are the same each time.
        """
        yield self
        bare_name = self.name.split()[0]
        digits = f"{int(self.player_id, 16):012}"
        for count in range(2, 13):
            name = numbered(bare_name, digits[-count:])
            yield attrs.evolve(self, name=f"{name} {GUEST_MARK}")


@attrs.frozen
class SiteUser:
    """Someone for whom a site with its own logins vouches."""

    #: The site's own id for them.
    subject: str
    #: Their name as the site spells it, or "" if it gives none.
    name: str

    @property
    def plain_name(self) -> str:
        """The valid name that is nearest to theirs at the site, or "" if there is none."""
        text = unicodedata.normalize("NFC", self.name[: 8 * NAME_LENGTH])
        words = ["".join(filter(_is_plain, word)) for word in text.split()]
        joined = "_".join(word for word in words if word)
        # A name may not begin with a combining mark.
        kept = "".join(dropwhile(_is_mark, joined))
        name = unicodedata.normalize("NFC", kept)[:NAME_LENGTH]
        # Where a command asks for a player's name, "-" means the one who asks.
        return "" if name_key(name) == "-" else name


def token_digest(token: str) -> bytes:
    """What the database and other nodes know a token by. Nobody can log in with it."""
    return hashlib.sha256(token.lower().encode()).digest()


def name_key(name: str) -> str:
    """A key that is the same for every case and Unicode form of a name."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    # Folding can leave a text that is no longer in normal form.
    return unicodedata.normalize("NFKC", folded)


def reads_as_address(name: str) -> bool:
    """Whether a name reads as an IPv4 address. Its account would catch that address's bans."""
    return bool(re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){3}", name_key(name)))


def numbered(name: str, digits: str) -> str:
    """A name with a dash and digits added, shortened first if it would be too long."""
    suffix = f"-{digits}"
    return name[: NAME_LENGTH - len(suffix)] + suffix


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
    """Whether a text has only visible letters, marks, digits, dots, dashes and underscores."""
    for character in name_key(text):
        if unicodedata.category(character)[0] not in "LMN" and character not in "_-.":
            return False
    return not _INVISIBLE.search(text)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def valid_password(password: str) -> str:
    if len(password) < PASSWORD_LENGTH:
        raise CommandError("weak_password", f"A password has {PASSWORD_LENGTH} characters or more")
    return password
