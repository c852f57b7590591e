"""Sends the queued webhooks, signed as Standard Webhooks (standardwebhooks.com) specifies."""

import base64
import hmac
import math
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from msgspec.json import encode
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from gamesrv.engine.catalog import Catalog
from gamesrv.model.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.own_site.endpoint import Endpoint, RequestFailed
from gamesrv.protocol.errors import CommandError
from gamesrv.server.records import public_record
from gamesrv.store.webhooks import Queued, SqlWebhooks

ANSWER_SECONDS = 15
AT_ONCE = 8
MOST_QUEUED = 100_000
LONGEST_PAUSE = 3600
#: Web frameworks commonly refuse a body over 100 KB.
JOURNAL_BYTES = 64 * 1024
# Looking, rather than being told, also finds what a dead node has left.
_LOOK_SECONDS = 1
_CLAIM_SECONDS = 2 * ANSWER_SECONDS
_LOG_EVERY = 60


class Webhooks:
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
        is_flowing = False
        try:
            # The store logs an outage, and the next round asks again.
            with suppress(CommandError):
                is_flowing = await self._send_due()
        finally:
            if not self._is_stopped:
                self._alarm.set(0 if is_flowing else _LOOK_SECONDS, self._begin_round)

    async def _send_due(self) -> bool:
        """Gives whether the receiver took any."""
        if self._must_hurry:
            await self._queue.hurry()
            self._must_hurry = False
        self.backlog, is_due = await self._queue.survey()
        if self.backlog > MOST_QUEUED:
            self.outcomes["dropped"] += await self._queue.drop_oldest(self.backlog - MOST_QUEUED)
            self._warn("The oldest webhooks are dropped, since {cause} wait", f"{MOST_QUEUED:,}")
        claimed = await self._queue.claim(AT_ONCE, _CLAIM_SECONDS) if is_due else []
        if not claimed:
            return False
        pauses = await gatherResults([Deferred.fromCoroutine(self._try(one)) for one in claimed])
        if not self._is_stopped:
            await self._queue.settle({one.id: p for one, p in zip(claimed, pauses, strict=True)})
        return None in pauses

    async def _try(self, hook: Queued) -> float | None:
        """Gives the pause before its next attempt, if it needs one."""
        try:
            if content := await self._content(hook):
                await self._post(hook, *content)
                self.outcomes["sent"] += 1
            return None
        except Exception as error:
            is_plain = isinstance(error, RequestFailed | CommandError)
            cause = str(error) if is_plain else type(error).__name__
            self._warn("A webhook failed, and will be sent again: {cause}", cause)
        self.outcomes["failed"] += 1
        return min(LONGEST_PAUSE, 2.0 ** min(hook.attempts, 20)) * random.uniform(0.75, 1)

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
