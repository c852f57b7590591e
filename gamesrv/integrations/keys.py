"""The public keys with which a site signs its tokens."""

import json
import math
from contextlib import suppress
from typing import Any

import jwt
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from gamesrv.integrations.endpoint import Endpoint, RequestFailed
from gamesrv.protocol.errors import CommandError

FETCH_SECONDS = 5
#: Between fetches, however many tokens name a key that the site does not have.
PAUSE_SECONDS = 10
FRESH_SECONDS = 600
#: While the site cannot be reached, its last keys hold so long.
STALE_SECONDS = 24 * 3600


class KeySet:
    _log = Logger()

    def __init__(self, clock: IReactorTime, endpoint: Endpoint) -> None:
        self._clock, self._endpoint = clock, endpoint
        self._keys: list[jwt.PyJWK] = []
        self._fetched = self._tried = -math.inf
        self._waiting: list[Deferred[None]] = []

    async def find(self, id: object) -> list[jwt.PyJWK]:
        """Those with this id, or all of them for None."""

        def known() -> list[jwt.PyJWK]:
            return [key for key in self._keys if id in (None, key.key_id)]

        now = self._clock.seconds()
        is_wanted = not known() or now - self._fetched >= FRESH_SECONDS
        if is_wanted and now - self._tried >= PAUSE_SECONDS:
            self._waiting.append(done := Deferred[None]())
            if len(self._waiting) == 1:
                Deferred.fromCoroutine(self._fetch())
            await done
        is_down = self._tried > self._fetched
        if is_down and (not known() or now - self._fetched >= STALE_SECONDS):
            raise CommandError(
                "unavailable", "The site's keys cannot be had; try again in a moment"
            )
        return known()

    async def _fetch(self) -> None:
        try:
            self._keys = _parse(await self._endpoint(None, {"Accept": "application/json"}))
        except RequestFailed as error:
            self._log.warn("Cannot fetch jwt.keys_url: {cause}", cause=str(error))
            self._tried = self._clock.seconds()
        else:
            self._tried = self._fetched = self._clock.seconds()
            if not self._keys:
                self._log.warn("jwt.keys_url has no public key for signatures; no token can log in")
        finally:
            waiting, self._waiting = self._waiting, []
            for done in waiting:
                done.callback(None)


def _parse(answer: bytes) -> list[jwt.PyJWK]:
    """The usable keys of a key set. One with none is an answer too: the site has withdrawn all."""
    listed: Any = None
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        listed = json.loads(answer)["keys"]
    if not isinstance(listed, list):
        raise RequestFailed("the answer is not a JSON Web Key Set")
    keys = []
    for one in listed:
        # One key of an unknown kind, or a broken one, must not spoil the rest.
        with suppress(Exception):
            # Anyone could sign with a published secret.
            is_public = one["kty"] != "oct" and "d" not in one
            if is_public and one.get("use", "sig") == "sig":
                keys.append(jwt.PyJWK(one))
    return keys
