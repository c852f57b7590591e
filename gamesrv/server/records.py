"""What anyone may see of a finished match, by command or by HTTP."""

from collections.abc import Callable
from typing import Any, TypeVar

import attrs
import msgspec

from gamesrv.engine.anonymising import retell
from gamesrv.engine.record import Access, CannotReplay, Record, access_of
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.model.replays import versions_of
from gamesrv.model.storage import Listing
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.reasons import coded_reason
from gamesrv.server.worlds.bots import Workers

T = TypeVar("T")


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


async def run_replay(
    catalog: Catalog, pool: Workers, record: Record, job: Callable[..., T], *args: object
) -> T:
    """Run `job(version, earlier, record, *args)` in a worker, unless the match is secret."""
    if _access(catalog, record) == "none":
        raise CommandError("cannot_replay", "This match's inputs are secret")
    return await _run(catalog, pool, record, job, *args)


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
        version, earlier = await versions_of(catalog, record)
        if record.is_packed:
            outline = await pool.run(_with_only_upgrades, version, record)
            version, earlier = await versions_of(catalog, outline)
        return await pool.run(job, version, earlier, record, *args)
    except CannotReplay as error:
        raise CommandError("cannot_replay", str(error)) from None


def _with_only_upgrades(version: Version, record: Record) -> Record:
    """A worker's job: cut a long journal down to the entries that name earlier versions."""
    whole = record.unpacked()
    upgrades = [entry for entry in whole.journal or () if entry[1] == "upgrade"]
    return attrs.evolve(whole, journal=upgrades)


def _access(catalog: Catalog, record: Record) -> Access:
    if record.access:
        return record.access
    # A record of format 0001 does not say, so the game's newest version decides.
    newest = catalog.loaded.get(record.game)
    if newest and access_of(newest.rules) == "all":
        return "all"
    return "replay"
