"""Brings a stored world back: its last checkpoint, and then the tails that followed."""

from gamesrv.engine.match import Match
from gamesrv.engine.rules import version_of
from gamesrv.model.storage import StoredWorld
from gamesrv.server.worlds import announcements, phases
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.saver import SavedMatch, SavedWorld
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World


class Unrecoverable(Exception):
    """Says why, in words for the world's players."""


def restore_match(world: World, stored: StoredWorld, saved: SavedMatch) -> None:
    """This may raise, and so leaves no trace outside the world."""
    if saved.version != version_of(world.rules):
        raise Unrecoverable(f"the game {world.spec.game} has changed")
    match = Match.restore(world.rules, bytes(saved.snapshot))
    for entry in stored.entries:
        match.apply(entry)
    match.advance(stored.now)
    match.news()
    if saved.is_over != bool(match.state.result):
        raise Unrecoverable(f"the game {world.spec.game} does not play the same way again")
    world.live = Live(world, match, saved.players, saved.people)
    if match.state.result:
        assert stored.receipt
        names = [player.name for player in match.state.players]
        world.outcome = announcements.result(world.id, names, match.state.result, stored.receipt)
        world.live.end()
        world.phase = Phase.OVER
    else:
        world.saver.follow(match, saved.journal_size)
        world.phase = Phase.PAUSED if saved.is_under_way else Phase.STARTING


def await_players(world: World, saved: SavedWorld) -> None:
    world.matches = saved.matches
    for one in saved.seats:
        world.seats.add(Seat(one.person, one.bot, one.is_filler, one.number, one.holder))
    if world.is_under_way:
        world.pause()
        world.seats.set_ready(True)
    elif world.is_queued and world.phase is not Phase.OVER:
        world.wait(phases.NO_SHOW_AFTER_RESTART, world.call_off)
    else:
        for seat in world.seats.people:
            world.keep_seat(seat)
    world.changed()
    world.tidy()
