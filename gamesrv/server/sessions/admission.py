"""The ways of logging in that the operator has left open."""

from collections.abc import Awaitable, Callable

import attrs

from gamesrv.model.identity import SiteUser

#: A site's token may list its user's groups, and web servers commonly allow a header this much.
LOGIN_BYTES = 16 * 1024


@attrs.frozen
class Admission:
    takes_registrations: bool = True
    #: Checks a token from the site's own logins, if it has any.
    verify: Callable[[str], Awaitable[SiteUser]] | None = None
