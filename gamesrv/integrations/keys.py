"""The public keys with which a site signs its tokens."""

import json
import math
from contextlib import suppress

import jwt
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from gamesrv.integrations.endpoint import Endpoint, RequestFailed
from gamesrv.protocol.errors import CommandError
from gamesrv.server.shared_fetch import SharedFetch

FETCH_SECONDS = 5
#: The least time between fetches, however many tokens name a key that the site does not have.
PAUSE_SECONDS = 10
#: Keys that are older than this are fetched again.
FRESH_SECONDS = 600
#: While the site cannot be reached, its last keys hold so long.
STALE_SECONDS = 24 * 3600


class KeySet:
    """A cache of the site's JSON Web Key Set, which is fetched only when a login needs it."""

    _log = Logger()

    def __init__(self, clock: IReactorTime, endpoint: Endpoint) -> None:
        self._clock = clock
        self._endpoint = endpoint
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = -math.inf
        self._tried_at = -math.inf
        self._fetching = SharedFetch(self._fetch)

    async def find(self, key_id: object) -> list[jwt.PyJWK]:
        """Gives the keys with this id, or all the keys for None."""
        now = self._clock.seconds()
        needs_fetch = not self._known(key_id) or now - self._fetched_at >= FRESH_SECONDS
        if needs_fetch and now - self._tried_at >= PAUSE_SECONDS:
            await self._fetching.get()
        keys = self._known(key_id)
        is_site_down = self._tried_at > self._fetched_at
        if is_site_down and (not keys or now - self._fetched_at >= STALE_SECONDS):
            raise CommandError(
                "unavailable", "The site's keys cannot be had; try again in a moment"
            )
        return keys

    def _known(self, key_id: object) -> list[jwt.PyJWK]:
        return [key for key in self._keys if key_id is None or key.key_id == key_id]

    async def _fetch(self) -> None:
        try:
            answer = await self._endpoint(None, {"Accept": "application/json"})
            self._keys = _parse(answer)
        except RequestFailed as error:
            self._log.warn("Cannot fetch jwt.keys_url: {cause}", cause=str(error))
            self._tried_at = self._clock.seconds()
        except Exception:
            # The logins that wait go on with the keys that are known.
            self._log.failure("Fetching jwt.keys_url failed")
        else:
            self._fetched_at = self._clock.seconds()
            self._tried_at = self._fetched_at
            if not self._keys:
                self._log.warn("jwt.keys_url has no public key for signatures; no token can log in")


def _parse(answer: bytes) -> list[jwt.PyJWK]:
    """Gives the usable keys of a key set. A set without any means that all are withdrawn."""
    try:
        entries = json.loads(answer)["keys"]
    except (ValueError, LookupError, TypeError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise RequestFailed("the answer is not a JSON Web Key Set")
    keys = []
    for entry in entries:
        # One key of an unknown kind, or a broken one, must not spoil the rest.
        with suppress(Exception):
            # Anyone could sign with a shared secret ("oct") or a private key ("d") once published.
            is_public = entry["kty"] != "oct" and "d" not in entry
            if is_public and entry.get("use", "sig") == "sig":
                keys.append(jwt.PyJWK(entry))
    return keys
