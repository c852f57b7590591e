"""What anyone may see of a finished match, by command or by HTTP."""

from collections.abc import Callable
from typing import Any, TypeVar

import attrs
import msgspec

from gamesrv.engine.anonymising import retell
from gamesrv.engine.record import Access, CannotReplay, Record, access_of
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.model.storage import Listing
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.bots import Workers

T = TypeVar("T")


def public_record(catalog: Catalog, listing: Listing, record: Record) -> dict[str, Any]:
    access = _access(catalog, record)
    fields = msgspec.to_builtins(attrs.evolve(record, journal=None)) | msgspec.to_builtins(listing)
    del fields["access"], fields["crash"]
    for player in fields["players"]:
        del player["profile"]
    if access != "all":
        fields["seed"] = None
    elif record.journal is not None:
        # Who types in the wrong window does not mean to publish it.
        fields["journal"] = [one for one in record.journal if not one[1].startswith("refused")]
    return dict(fields, replayable=access != "none" and record.journal is not None)


async def run_replay(
    catalog: Catalog, pool: Workers, record: Record, job: Callable[..., T], *args: object
) -> T:
    """`job` gets the record's version, any earlier ones, the record and `args`."""
    if _access(catalog, record) == "none":
        raise CommandError("cannot_replay", "This match's inputs are secret")
    return await _run(catalog, pool, record, job, *args)


async def retell_record(catalog: Catalog, pool: Workers, record: Record) -> Record | None:
    try:
        return await _run(catalog, pool, record, retell)
    except TimeoutError:
        # It would take as long at each try, and the deletion would never be finished.
        return None
    except CommandError as error:
        if error.code != "cannot_replay":
            raise
        return None


async def _run(
    catalog: Catalog, pool: Workers, record: Record, job: Callable[..., T], *args: object
) -> T:
    try:
        *earlier, version = [await catalog.get(record.game, name) for name in record.versions]
        return await pool.run(job, version, earlier, record, *args)
    except (CannotReplay, CommandError) as error:
        if isinstance(error, CommandError) and error.code != "unknown_version":
            raise
        raise CommandError("cannot_replay", str(error)) from None


def _access(catalog: Catalog, record: Record) -> Access:
    if record.access:
        return record.access
    is_public = (game := catalog.loaded.get(record.game)) and access_of(game.rules) == "all"
    return "all" if is_public else "replay"
