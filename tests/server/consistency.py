"""What must hold of a Server whenever it is at rest."""

from collections import Counter

from gamesrv.engine import house_bots
from gamesrv.server.worlds import phases


def check_consistency(server):
    if server.committer.is_stopping:
        return
    sessions, worlds = list(server.sessions.by_id.values()), list(server.worlds.by_id.values())
    assert all(session.is_open for session in sessions)
    assert server.quotas.connections == len(sessions)
    assert {*server.sessions.signers.values()} == {session for session in sessions if session.key}
    online = [session for some in server.logins.online.values() for session in some]
    assert Counter(online) == Counter(session for session in sessions if session.identity)

    inside = [(one, world.id) for world in worlds for one in world.audience.viewers]
    assert Counter(inside) == Counter((one, one.world.id) for one in sessions if one.world)

    seats = [(seat, world.id) for world in worlds for seat in world.seats]
    held = Counter(
        (person, id) for person, ids in server.worlds.services.seats.items() for id in ids
    )
    assert held == Counter({(seat.person, id) for seat, id in seats if seat.person})
    assert server.worlds.services.bots.total == sum(not seat.person for seat, _ in seats)

    queued = {ticket.person for ticket in server.matchmaker.offer()}
    assert queued <= {one.identity for one in sessions if not one.world}
    for world in worlds:
        _check_world(world)


def _check_world(world):
    assert world.phase is not phases.CLOSED
    assert bool(world.live) == (world.phase is not phases.WAITING)
    assert bool(world.outcome) == (world.phase is phases.OVER)
    assert bool(world.live and world.live.is_running) == (world.phase is phases.PLAYING)
    assert world.listing == world.make_listing()
    attended = {seat.session: seat for seat in world.seats if seat.session}
    seated = {one: one.seat for one in world.audience.viewers if one.seat is not None}
    assert {session: seat.number for session, seat in attended.items()} == seated
    direct = [one for one in world.audience.viewers if one.match]
    assert all(one in seated and one.match is world.live for one in direct)
    assert not direct or world.phase in (phases.PLAYING, phases.STARTING)
    for session, seat in attended.items():
        assert session.identity == seat.person and not seat.expiry
    numbers = sorted(seat.number for seat in world.seats)
    if live := world.in_play:
        assert numbers == live.match.game.present and not live.match.state.result
        assert all(live.match.state.players[s.number].name == s.name for s in world.seats)
        assert not house_bots.surplus(live.match)
        assert live.is_running or any(seat.is_awaited for seat in world.seats)
    elif not world.live:
        assert len(set(numbers)) == len(numbers) and set(numbers) <= set(range(world.table_size))
    coming = {seat.next_number for seat in world.seats}
    assert len(coming) == len(numbers) and coming <= set(range(world.table_size))
    assert world.seats.people or not (world.seats or world.live)
