"""The ways of logging in that the operator has left open."""

from collections.abc import Awaitable, Callable

import attrs

from gamesrv.model.identity import SiteUser
from gamesrv.protocol.errors import CommandError

#: A site's token may list its user's groups, and web servers commonly allow a header this much.
LOGIN_BYTES = 16 * 1024


@attrs.frozen
class Admission:
    takes_registrations: bool = True
    #: Checks a token from the site's own logins, if it has any.
    verify: Callable[[str], Awaitable[SiteUser]] | None = None
    takes_passwords: bool = True
    #: Allowed, silent or off.
    guests: str = "allowed"

    @property
    def closed(self) -> set[str]:
        """The commands that are of no use here."""
        is_open = {
            "register": self.takes_passwords and self.takes_registrations,
            "auth": self.takes_passwords,
            "password": self.takes_passwords,
            "guest": self.guests != "off",
            "login": self.verify is not None,
        }
        return {verb for verb in is_open if not is_open[verb]}

    @property
    def ways_in(self) -> list[str]:
        """The commands by which people may log in here, the easiest first."""
        return [verb for verb in ("guest", "register", "auth", "login") if verb not in self.closed]

    def require(self, verb: str) -> None:
        """Raise CommandError, naming the other ways in, if this command is closed."""
        if verb not in self.closed:
            return
        instead = f"use: {' or '.join(self.ways_in)}"
        if verb == "register" and self.takes_passwords:
            raise CommandError(
                "registration_closed", "Ask the operator for an account", hint=f", or {instead}"
            )
        what = {"guest": "guests", "login": "site's tokens"}.get(verb, "passwords")
        raise CommandError("login_closed", f"This server takes no {what}", hint=f"; {instead}")
