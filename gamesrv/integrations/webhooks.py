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
# Looking, rather than being told, also finds what a dead node has left.
_LOOK_SECONDS = 1
_CLAIM_SECONDS = 2 * ANSWER_SECONDS
_LOG_EVERY = 60


class Webhooks:
    """Each webhook is sent by itself. Rounds store how attempts ended, and begin new ones."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        queue: SqlWebhooks,
        catalog: Catalog,
        endpoint: Endpoint,
        key: bytes,
    ) -> None:
        self._clock, self._queue, self._catalog = clock, queue, catalog
        self._endpoint, self._key = endpoint, key
        self.backlog = 0
        self.outcomes = Counter(sent=0, failed=0, dropped=0)
        self._alarm, self._is_stopped = Alarm(clock), False
        self._must_hurry = False
        #: The ids of those that are on their way, or whose outcome has yet to be stored.
        self._claimed: set[str] = set()
        #: For those among them whose attempt has ended: when the next is due, if one is needed.
        self._ended: dict[str, float | None] = {}
        self._logged: dict[str, float] = {}

    def start(self, *, is_alone: bool) -> None:
        # Claims can then only be those of an earlier run, and the address may have been mended.
        self._must_hurry = is_alone
        self._begin_round()

    def stop(self) -> None:
        """What is on its way may be sent again by the next run."""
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
                # While the receiver takes them, the next ones follow at once.
                if None in self._ended.values():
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
        if not (is_due and room):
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
        """Gives the pause before its next attempt, if it needs one."""
        try:
            if content := await self._content(hook):
                await self._post(hook, *content)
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
            # Its words may quote a secret.
            return self._failed(hook, type(error).__name__)

    def _failed(self, hook: Queued, cause: str, retry_after: float = 0) -> float:
        """Count and log a failed attempt. Gives the pause before the next."""
        self.outcomes["failed"] += 1
        self._warn("A webhook failed, and will be sent again: {cause}", cause)
        doubled = min(LONGEST_PAUSE, 2.0 ** min(hook.attempts, 20))
        return max(doubled * random.uniform(0.75, 1), min(retry_after, LONGEST_PAUSE))

    async def _content(self, hook: Queued) -> tuple[dict[str, Any], dict[str, str]] | None:
        """Its data and its subjects, unless what it tells of is gone."""
        if hook.type == "match.finished":
            if not (found := await self._queue.finished(hook.data["record"])):
                return None
            listing, record, subjects = found
            data = public_record(self._catalog, listing, record)
            if listing.private:
                data["seed"] = None
            if listing.private or len(encode(data["journal"])) > JOURNAL_BYTES:
                data["journal"] = None
            return data, subjects
        world, key = hook.data["world"], hook.data["player"]
        if not (player := await self._queue.player(world, key)):
            return None
        name, subject = player
        data = {"world": world, "game": hook.data["game"], "name": name}
        return data | {"player_id": Identity(key, name).player_id}, {
            name: subject
        } if subject else {}

    async def _post(self, hook: Queued, data: dict[str, Any], subjects: dict[str, str]) -> None:
        when, now = datetime.fromtimestamp(hook.queued, UTC), str(int(self._queue.now()))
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
        if now - self._logged.get(format, -math.inf) >= _LOG_EVERY:
            self._logged[format] = now
            self._log.warn(format, cause=cause)
