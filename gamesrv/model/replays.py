"""Finds the versions that a record's replay needs, for the server and for the operator."""

from gamesrv.engine.record import CannotReplay, Record
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.protocol.errors import CommandError


async def versions_of(catalog: Catalog, record: Record) -> tuple[Version, list[Version]]:
    """The version that a match ended under, and any earlier ones in order.

    Raises CannotReplay if one of them is no longer stored.
    """
    *earlier, last = await versions_named(catalog, record.game, record.versions)
    return last, earlier


async def versions_named(catalog: Catalog, game: str, names: list[str]) -> list[Version]:
    """These versions of a game. Raises CannotReplay if one of them is no longer stored."""
    try:
        return [await catalog.get(game, name) for name in names]
    except CommandError as error:
        if error.code != "unknown_version":
            raise
        raise CannotReplay(str(error)) from None
