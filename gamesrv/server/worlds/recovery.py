"""Brings a stored world back: its last checkpoint, and then the tails that followed."""

from typing import TYPE_CHECKING

import msgspec
from twisted.logger import Logger

from gamesrv.engine.match import Match
from gamesrv.engine.rules import version_of
from gamesrv.model.storage import StoredWorld
from gamesrv.protocol.events import notice
from gamesrv.server.worlds import announcements
from gamesrv.server.worlds.absence import await_return, keep_seat
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.saver import SavedMatch, SavedWorld
from gamesrv.server.worlds.seat import Seat
from gamesrv.server.worlds.world import World

if TYPE_CHECKING:
    from gamesrv.server.server import Server

_log = Logger()


class _Unrecoverable(Exception):
    pass


def recover(server: "Server", stored: StoredWorld) -> None:
    """A world that cannot come back is closed, and its players hear why when they log in."""
    saved = None
    try:
        saved = msgspec.json.decode(stored.state, type=SavedWorld)
        _revive(server, stored, saved)
    except Exception as error:
        _log.warn("World {world} cannot be recovered: {error}", world=stored.id, error=error)
        cause = error if isinstance(error, _Unrecoverable) else "it could not be recovered"
        is_cut_short = saved and saved.match and not saved.match.is_over
        end = "ended unrated" if is_cut_short else "closed"
        message = notice(f"World {stored.id} {end} when the server restarted: {cause}")
        for seat in saved.seats if saved else ():
            if seat.person:
                server.logins.mail.setdefault(seat.person, []).append(message)
        server.committer.discard(stored.id)


def _revive(server: "Server", stored: StoredWorld, saved: SavedWorld) -> None:
    if saved.charter.game not in server.games:
        raise _Unrecoverable(f"the game {saved.charter.game} is no longer here")
    world = World(server, stored.id, saved.charter)
    world.matches = saved.matches
    if saved.match:
        _revive_match(world, stored, saved.match)
    server.remember(world)
    for one in saved.seats:
        world.seats.add(Seat(one.person, one.bot, one.is_filler, one.number, one.holder))
    if not world.outcome and (world.is_under_way or world.is_queued):
        await_return(world)
        world.seats.set_ready(world.is_under_way)
    else:
        for seat in world.seats.people:
            keep_seat(world, seat)
    world.log.changed()
    world.tidy()


def _revive_match(world: World, stored: StoredWorld, saved: SavedMatch) -> None:
    if saved.version != version_of(world.rules):
        raise _Unrecoverable(f"the game {world.charter.game} has changed")
    match = Match.restore(world.rules, bytes(saved.snapshot))
    for entry in stored.entries:
        match.apply(entry)
    match.advance(stored.now)
    match.news()
    if saved.is_over != bool(match.state.result):
        raise _Unrecoverable(f"the game {world.charter.game} does not play the same way again")
    world.live = Live(world, match, saved.players, saved.people)
    world.live.is_under_way = saved.is_under_way
    world.log.journal_size = saved.journal_size
    if match.state.result:
        assert stored.receipt
        names = [player.name for player in match.state.players]
        world.outcome = announcements.result(world.id, names, match.state.result, stored.receipt)
