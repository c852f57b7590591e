"""What anyone may see of a finished match, by command or by HTTP."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

import attrs
import msgspec
from twisted.internet.defer import DeferredSemaphore

from gamesrv.engine.anonymising import retell
from gamesrv.engine.record import Access, CannotReplay, Record, access_of
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.model.identity import Identity
from gamesrv.model.replays import versions_named
from gamesrv.model.storage import Listing, Records
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.reasons import coded_reason
from gamesrv.server.worlds.bots import Workers

T = TypeVar("T")

# The workers run one of a game's replays at a time, and another beside each of three slow ones.
REPLAYS_AT_ONCE = 4


def public_listing(listing: Listing) -> dict[str, Any]:
    """A line of history for JSON. A reason that the server gave comes with its code and fields."""
    keys: dict[str, Any] = msgspec.to_builtins(listing)
    reason = coded_reason(listing.result.reason, listing.names)
    if reason.code:
        keys["result"]["code"] = reason.code
    if reason.fields:
        keys["result"]["fields"] = reason.fields
    return keys


def public_record(catalog: Catalog, listing: Listing, record: Record) -> dict[str, Any]:
    """A record's fields for JSON, without profiles or anything that its game keeps secret."""
    access = _access(catalog, record)
    fields = msgspec.to_builtins(attrs.evolve(record, journal=None)) | public_listing(listing)
    del fields["access"], fields["crash"]
    for player in fields["players"]:
        del player["profile"]
    if access != "all":
        fields["seed"] = None
    elif record.journal is not None:
        # A refused input may have been typed in the wrong window, so it is not published.
        fields["journal"] = [
            (now, kind, seat, text)
            for now, kind, seat, text in record.journal
            if not kind.startswith("refused")
        ]
    has_journal = record.journal is not None or record.is_packed
    return dict(fields, replayable=access != "none" and has_journal)


class Replays:
    """Replays stored matches in workers.

    A replay waits for its turn before it reads its record, which may have many megabytes. Each
    game has its own turns, so that no game's replays wait behind another's.
    """

    def __init__(self, catalog: Catalog, records: Records, pool: Workers) -> None:
        self._catalog = catalog
        self._records = records
        self._pool = pool
        self._turns: defaultdict[str, DeferredSemaphore] = defaultdict(
            lambda: DeferredSemaphore(REPLAYS_AT_ONCE)
        )

    async def run(
        self, id: int, reader: Identity | None, job: Callable[..., T], *args: object
    ) -> T:
        """Run `job(version, earlier, record, *args)` in a worker, unless the match is secret."""
        game = await self._records.game_of(id, reader)
        async with self._turns[game]:
            _, record = await self._records.get(id, reader)
            if _access(self._catalog, record) == "none":
                raise CommandError("cannot_replay", "This match's inputs are secret")
            return await _run(self._catalog, self._pool, record, job, *args)


async def retell_record(catalog: Catalog, pool: Workers, record: Record) -> Record | None:
    """Replay a record in a worker for a new reason and summary. None if it does not replay."""
    try:
        return await _run(catalog, pool, record, retell)
    except TimeoutError:
        # The replay would take as long at each try, and the deletion would never be finished.
        return None
    except CommandError as error:
        if error.code != "cannot_replay":
            raise
        return None


async def _run(
    catalog: Catalog, pool: Workers, record: Record, job: Callable[..., T], *args: object
) -> T:
    try:
        if record.is_packed:
            [last] = await versions_named(catalog, record.game, [record.version])
            names = await pool.run(_unpack_versions, last, record)
        else:
            names = record.versions
        *earlier, version = await versions_named(catalog, record.game, names)
        return await pool.run(job, version, earlier, record, *args)
    except CannotReplay as error:
        raise CommandError("cannot_replay", str(error)) from None


def _unpack_versions(version: Version, record: Record) -> list[str]:
    """A worker's job: name the versions of a record whose journal is packed."""
    return record.unpacked().versions


def _access(catalog: Catalog, record: Record) -> Access:
    if record.access:
        return record.access
    # A record of format 0001 does not say, so the game's newest version decides.
    newest = catalog.loaded.get(record.game)
    if newest and access_of(newest.rules) == "all":
        return "all"
    return "replay"
