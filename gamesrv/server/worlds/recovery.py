"""Brings a stored world back: its last checkpoint, and then the tails that followed."""

import attrs
from twisted.logger import Logger

from gamesrv.engine.match import Match
from gamesrv.engine.rules import parse_options
from gamesrv.engine.version import Version
from gamesrv.model.storage import StoredWorld
from gamesrv.server.worlds import announcements
from gamesrv.server.worlds.attendance import await_players
from gamesrv.server.worlds.lineup import arrange
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.profiles import begin
from gamesrv.server.worlds.saver import SavedMatch, SavedWorld
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.world import Hooks, World

_log = Logger(namespace="gamesrv")


class Unrecoverable(Exception):
    """Says why, in words for the world's players."""


def restore(services: Services, stored: StoredWorld, saved: SavedWorld, hooks: Hooks) -> World:
    """This may raise anything, and so leaves no trace outside the world."""
    spec, newest = saved.charter, services.catalog.loaded.get(saved.charter.game)
    if newest and not saved.match and (renewed := spec.under(newest.rules, len(saved.seats))):
        return World(services, stored.id, renewed, newest, hooks)
    if stored.version:
        version = services.catalog.revive(spec.game, *stored.version)
    elif newest and saved.match and saved.match.version == newest.contents.alias:
        # One of gamesrv's own games, or a world of format 0001.
        version = newest
    else:
        change = "has changed" if newest else "is no longer here"
        raise Unrecoverable(f"the game {spec.game} {change}")
    if not saved.match:
        return World(services, stored.id, spec, version, hooks)
    match = _play_on(version, stored, saved.match)
    if newest and not match.state.result and (moved := _move(stored.id, match, version, newest)):
        match, version = moved, newest
    world = World(services, stored.id, spec, version, hooks)
    live = world.host(match, saved.match.players, saved.match.people, saved.match.journal_size)
    live.former = saved.match.former
    live.had_moves = saved.match.has_moves
    if live.stakes:
        live.stakes.recall(bytes(saved.match.snapshot), stored.entries, saved.match.last_resort)
    if saved.match.began is not None:
        live.missed = max(0, services.uptime.seconds() - saved.match.began - match.state.now)
    world.phase = Phase.PAUSED if saved.match.is_under_way else Phase.STARTING
    if match.state.result:
        assert stored.receipt
        world.outcome = announcements.result(
            world.id, live.names, match.state.result, stored.receipt
        )
        live.end()
        world.saver.follow(None)
        world.phase = Phase.OVER
    return world


def _play_on(version: Version, stored: StoredWorld, saved: SavedMatch) -> Match:
    match = Match.restore(version.rules, bytes(saved.snapshot))
    for entry in stored.entries:
        match.apply(entry)
    match.advance(stored.now)
    match.news()
    # Or its first checkpoint would close it for good.
    match.snapshot()
    if saved.is_over != bool(match.state.result):
        raise Unrecoverable(f"the game {version.game} does not play the same way again")
    return match


def _move(world: int, match: Match, old: Version, new: Version) -> Match | None:
    """To newer code with the same pinned version, if the match fits it."""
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
    _log.info(
        "World {world} moves to version {new} of {game}", world=world, new=new.name, game=new.game
    )
    return moved


def seat_players(world: World, saved: SavedWorld) -> None:
    world.matches, world.was_used = saved.matches, bool(saved.matches or saved.seats)
    for one in saved.seats:
        world.seats.add(Seat(*attrs.astuple(one, recurse=False)))
    if not world.live:
        # A newer version of the game may have another table.
        arrange(world.rules, world.seats, world.table_size)
    world.saver.to_move = world.to_move or ()
    await_players(world)
    if world.keeps_seats and not world.live and world.missing <= 0:
        # It was about to begin, and nobody need come back to it.
        begin(world, world.spec.holder)
