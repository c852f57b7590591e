"""Sends the queued webhooks, signed as Standard Webhooks (standardwebhooks.com) specifies."""

import base64
import hmac
import math
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from msgspec.json import encode
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from gamesrv.alarm import Alarm
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.integrations.endpoint import Endpoint, Refused, RequestFailed
from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import CommandError
from gamesrv.server.records import public_record
from gamesrv.store.webhooks import Queued, SqlWebhooks

ANSWER_SECONDS = 15
AT_ONCE = 16
MOST_QUEUED = 100_000
LONGEST_PAUSE = 3600
#: Web frameworks commonly refuse a body over 100 KB.
JOURNAL_BYTES = 64 * 1024
# The queue is polled, because that also finds what a dead node has left.
_LOOK_SECONDS = 1
_CLAIM_SECONDS = 2 * ANSWER_SECONDS
# The same warning is logged at most once in this time.
_WARNING_SECONDS = 60

#: A webhook's data, and the subjects of the site's users in it, by their names.
_Content = tuple[dict[str, Any], dict[str, str]]


class Webhooks:
    """Works through the queue in rounds, each of which stores how attempts ended and begins more.

    No attempt waits for another, and no round waits for an attempt.
    """

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        queue: SqlWebhooks,
        catalog: Catalog,
        endpoint: Endpoint,
        key: bytes,
    ) -> None:
        self._clock = clock
        self._queue = queue
        self._catalog = catalog
        self._endpoint = endpoint
        self._key = key
        self.backlog = 0
        self.outcomes = Counter(sent=0, failed=0, dropped=0)
        self._alarm = Alarm(clock)
        self._is_stopped = False
        #: Whether the next round first makes every queued webhook due.
        self._must_hurry = False
        #: The ids of the webhooks that are on their way, or whose outcome has yet to be stored.
        self._claimed: set[str] = set()
        #: For those among them whose attempt has ended: when the next is due, if one is needed.
        self._ended: dict[str, float | None] = {}
        #: When each warning was last logged.
        self._warned_at: dict[str, float] = {}

    def start(self, *, is_alone: bool) -> None:
        """Begin the rounds. A server that is alone tries all that is queued at once.

        Any claims are then those of an earlier run, and the URL may have been mended since.
        """
        self._must_hurry = is_alone
        self._begin_round()

    def stop(self) -> None:
        """End the rounds. A webhook that is on its way may be sent again after a restart."""
        self._is_stopped = True
        self._alarm.cancel()

    def _begin_round(self) -> None:
        Deferred.fromCoroutine(self._round())

    async def _round(self) -> None:
        pause = _LOOK_SECONDS
        try:
            # The store logs an outage, and the next round asks again.
            with suppress(CommandError):
                await self._store_outcomes()
                await self._send_due()
                # While the receiver takes webhooks, the next ones follow at once.
                if any(next_due is None for next_due in self._ended.values()):
                    pause = 0
        finally:
            if not self._is_stopped:
                self._alarm.set(pause, self._begin_round)

    async def _store_outcomes(self) -> None:
        # More attempts may end while these are written.
        ended = dict(self._ended)
        if ended:
            await self._queue.settle(ended)
        for id in ended:
            del self._ended[id]
            self._claimed.remove(id)

    async def _send_due(self) -> None:
        if self._must_hurry:
            await self._queue.hurry()
            self._must_hurry = False
        self.backlog, is_due = await self._queue.survey()
        if self.backlog > MOST_QUEUED:
            self.outcomes["dropped"] += await self._queue.drop_oldest(self.backlog - MOST_QUEUED)
            self._warn("The oldest webhooks are dropped, since {cause} wait", f"{MOST_QUEUED:,}")
        room = AT_ONCE - len(self._claimed)
        if not is_due or room == 0:
            return
        for hook in await self._queue.claim(room, _CLAIM_SECONDS):
            # A slow database can make an attempt outlast its claim.
            if hook.id not in self._claimed and not self._is_stopped:
                self._claimed.add(hook.id)
                Deferred.fromCoroutine(self._send(hook))

    async def _send(self, hook: Queued) -> None:
        pause = await self._try(hook)
        if pause is not None:
            self._ended[hook.id] = self._queue.now() + pause
            return
        self._ended[hook.id] = None
        # The alarm is set only between rounds. A round that is running sees this outcome itself.
        if self._alarm.is_set:
            self._alarm.set(0, self._begin_round)

    async def _try(self, hook: Queued) -> float | None:
        """Make one attempt. Gives the pause before the next, or None if no other is needed."""
        try:
            content = await self._content(hook)
            if content:
                await self._post(hook, content)
                self.outcomes["sent"] += 1
            return None
        except Refused as refusal:
            if refusal.status != HTTPStatus.GONE:
                return self._failed(hook, str(refusal), refusal.retry_after)
            self.outcomes["dropped"] += 1
            self._warn("A webhook is dropped, since its receiver answered: {cause}", str(refusal))
            return None
        except (RequestFailed, CommandError) as error:
            return self._failed(hook, str(error))
        except Exception as error:
            # An unknown error's message may quote a secret.
            return self._failed(hook, type(error).__name__)

    def _failed(self, hook: Queued, cause: str, retry_after: float = 0) -> float:
        """Count and log a failed attempt. Gives the pause before the next."""
        self.outcomes["failed"] += 1
        self._warn("A webhook failed, and will be sent again: {cause}", cause)
        # The exponent is capped so that the power cannot overflow.
        backoff = min(LONGEST_PAUSE, 2.0 ** min(hook.attempts, 20))
        jittered = backoff * random.uniform(0.75, 1)
        return max(jittered, min(retry_after, LONGEST_PAUSE))

    async def _content(self, hook: Queued) -> _Content | None:
        """Look up what a webhook says. Gives None if the match or the player is gone."""
        if hook.type == "match.finished":
            return await self._match_content(hook)
        return await self._player_content(hook)

    async def _match_content(self, hook: Queued) -> _Content | None:
        found = await self._queue.finished(hook.data["record"])
        if not found:
            return None
        listing, record, subjects = found
        data = public_record(self._catalog, listing, record)
        if listing.private:
            data["seed"] = None
        if listing.private or len(encode(data["journal"])) > JOURNAL_BYTES:
            data["journal"] = None
        return data, subjects

    async def _player_content(self, hook: Queued) -> _Content | None:
        world = hook.data["world"]
        key = hook.data["player"]
        player = await self._queue.player(world, key)
        if not player:
            return None
        name, subject = player
        data = {
            "world": world,
            "game": hook.data["game"],
            "name": name,
            "player_id": Identity(key, name).player_id,
        }
        subjects = {name: subject} if subject else {}
        return data, subjects

    async def _post(self, hook: Queued, content: _Content) -> None:
        data, subjects = content
        when = datetime.fromtimestamp(hook.queued, UTC)
        now = str(int(self._queue.now()))
        body = encode({"type": hook.type, "timestamp": when, "data": data, "subjects": subjects})
        signature = hmac.digest(self._key, f"{hook.id}.{now}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": hook.id,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        await self._endpoint(body, headers)

    def _warn(self, format: str, cause: str) -> None:
        now = self._clock.seconds()
        if now - self._warned_at.get(format, -math.inf) >= _WARNING_SECONDS:
            self._warned_at[format] = now
            self._log.warn(format, cause=cause)
