"""Reads a stored world back: its last checkpoint, and then the tails that followed."""

import attrs
from twisted.logger import Logger

from gamesrv.engine.match import Match
from gamesrv.engine.rules import parse_options
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.model.storage import StoredWorld
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.storage.saved import SavedMatch, SavedWorld

_log = Logger(namespace="gamesrv")


class Unrecoverable(Exception):
    """Says why a world cannot come back, in words for its players."""


@attrs.frozen
class Recovered:
    """What a stored world goes on with. The version may be newer than the stored one."""

    spec: WorldSpec
    version: Version
    match: Match | None = None


def read_back(catalog: Catalog, stored: StoredWorld, saved: SavedWorld) -> Recovered:
    """Load a stored world's game and replay its match. This may raise anything."""
    spec = saved.charter
    newest = catalog.loaded.get(spec.game)
    if newest and not saved.match and (renewed := spec.under(newest.rules, len(saved.seats))):
        return Recovered(renewed, newest)
    version = _stored_version(catalog, stored, saved)
    if not saved.match:
        return Recovered(spec, version)
    match = _replay(version, stored, saved.match)
    if newest and not match.state.result and (moved := _upgrade(stored.id, match, version, newest)):
        return Recovered(spec, newest, moved)
    return Recovered(spec, version, match)


def _stored_version(catalog: Catalog, stored: StoredWorld, saved: SavedWorld) -> Version:
    game = saved.charter.game
    if stored.version:
        return catalog.revive(game, *stored.version)
    # One of gamesrv's own games, or a world of format 0001.
    newest = catalog.loaded.get(game)
    if not newest:
        raise Unrecoverable(f"the game {game} is no longer here")
    if not (saved.match and saved.match.version == newest.contents.alias):
        raise Unrecoverable(f"the game {game} has changed")
    return newest


def _replay(version: Version, stored: StoredWorld, saved: SavedMatch) -> Match:
    match = Match.restore(version.rules, bytes(saved.snapshot))
    for entry in stored.entries:
        match.apply(entry)
    match.advance(stored.now)
    # The players have been told all this once already.
    match.news()
    # If the match cannot be saved again, its first checkpoint would close the world for good.
    match.snapshot()
    if saved.is_over != bool(match.state.result):
        raise Unrecoverable(f"the game {version.game} does not play the same way again")
    return match


def _upgrade(world: int, match: Match, old: Version, new: Version) -> Match | None:
    """The match under newer code with the same pinned version, if it fits that."""
    if new == old or not (new.contents.is_pinned and new.contents.alias == old.contents.alias):
        return None
    try:
        moved = match.upgraded(new.rules)
        parse_options(new.rules, attrs.asdict(moved.game.options))
        for seat in moved.game.present:
            moved.view(seat)
    except BaseException as error:
        format = "World {world} stays with version {old} of {game}: {error}"
        _log.warn(format, world=world, old=old.name, game=old.game, error=error)
        return None
    format = "World {world} moves to version {new} of {game}"
    _log.info(format, world=world, new=new.name, game=new.game)
    return moved
