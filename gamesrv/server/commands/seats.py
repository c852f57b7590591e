"""The seats that a person holds, and returning to them."""

from contextlib import suppress

from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Result, notice
from gamesrv.server.commands.registry import Call
from gamesrv.server.node import SeatsOf
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.announcements import missed
from gamesrv.server.worlds.verbs import Join


async def catch_up(call: Call, person: Identity) -> tuple[list[int], list[Result]]:
    """The worlds in which they hold a seat, and the results that came while they were away."""
    server = call.server
    held = await server.peers.within_reach(SeatsOf(person))
    kept = {id: text for _, own in held for id, text in own.items()}
    seats, results = {id for ids, _ in held for id in ids}, []
    # The login stands without these, and they are there for the next.
    with suppress(CommandError):
        # Only the database knows of a world that is between nodes.
        seats.update(await server.store.journals.seats_of(person) if server.peers.cluster else ())
        results = [missed(one) for one in await server.store.records.take_missed(person)]
    for text in (*kept.values(), *(result.text for result in results)):
        # After the reply.
        server.clock.callLater(0, call.session.notify, notice(text))
    waiting = sorted(seats - kept.keys())
    server.clock.callLater(0, _mention_seats, call.session, waiting)
    return waiting, results


def _mention_seats(session: Session, worlds: list[int]) -> None:
    for id in worlds:
        if not (session.is_json or (session.world and session.world.id == id)):
            session.notify(notice(f"You hold a seat in world {id}; to return, use: join {id}"))


async def return_to_seat(call: Call, seats: list[int]) -> None:
    server, session = call.server, call.session
    if len(seats) == 1 and session.has_channel and not server.committer.write_error:
        # The login stands, whatever has become of the seat.
        try:
            found = await server.worlds.find(seats[0])
            if session.is_open:
                await found.do(session, Join())
                await server.committer.saved()
        except CommandError as error:
            is_lost = error.code == "unavailable" and session.is_open and not session.world
            if is_lost and server.peers.cluster:
                server.peers.cluster.follow(session, seats[0])
