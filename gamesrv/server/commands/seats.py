"""The seats that a person holds, and returning to them."""

from collections.abc import Sequence
from contextlib import suppress

from gamesrv.model.identity import Identity
from gamesrv.model.storage import LastingSeat
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Result, notice
from gamesrv.protocol.messages import EncodedEvent, Reply
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.commands.registry import Call, Needs, command, listed
from gamesrv.server.node import SeatsOf
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.output.announcements import had_result, missed
from gamesrv.server.worlds.verbs import Join


@command("seats", Needs.LOGIN, spends="lookups")
async def seats(call: Call) -> Reply:
    """List your matches by correspondence, and where it is your move."""
    await call.server.committer.saved()
    held = await call.server.store.journals.lasting_seats(call.session.who)
    text = listed([_line(seat) for seat in held], "You have no match by correspondence")
    return Reply(text, {"seats": held})


def _line(seat: LastingSeat) -> str:
    whose = "your move" if seat.yours else "waiting"
    return f"world {seat.world};{seat.game};{whose};{', '.join(seat.others)}"


async def catch_up(call: Call, person: Identity) -> tuple[list[int], list[Result]]:
    """Tell someone who has logged in what awaits them.

    Gives the worlds in which they hold a seat, and the results that came while they were away.
    """
    server = call.server
    seats: set[int] = set()
    unrecovered: dict[int, str] = {}
    for ids, explanations in await server.peers.within_reach(SeatsOf(person)):
        seats.update(ids)
        unrecovered.update(explanations)
    news = [Sentence("world_kept", text, {"world": id}) for id, text in unrecovered.items()]
    results = []
    lasting = await _lasting_seats(call, person)
    # If the store is out of reach, the login stands, and the results wait for the next one.
    with suppress(CommandError):
        if server.peers.cluster:
            # Only the database knows of a world that is between nodes.
            seats.update(await server.store.journals.seats_of(person))
        for past in await server.store.records.take_missed(person):
            told = missed(past)
            results.append(told)
            said = had_result(
                told.text, past.world, past.game, past.names, past.result, past.receipt
            )
            news.append(Sentence(said.code, said.text, {**said.fields, "you": person.name}))
    # The delays put the news and the reminders after the reply.
    for sentence in news:
        server.clock.callLater(0, call.session.notify, notice(sentence))
    lasting_ids = {seat.world for seat in lasting}
    usable = (seats | lasting_ids) - unrecovered.keys()
    server.clock.callLater(0, _mention, call.session, sorted(usable - lasting_ids), lasting)
    return sorted(usable), results


async def _lasting_seats(call: Call, person: Identity) -> list[LastingSeat]:
    with suppress(CommandError):
        if call.server.worlds.sleepers.may_exist:
            return await call.server.store.journals.lasting_seats(person)
    return []


def _mention(session: Session, worlds: list[int], lasting: Sequence[LastingSeat]) -> None:
    """Remind someone at a terminal of their seats. A program has them in its login's reply."""
    if session.is_json:
        return
    for id in worlds:
        if not (session.world and session.world.id == id):
            text = f"You hold a seat in world {id}; to return, use: join {id}"
            session.notify(EncodedEvent(b"", text))
    if lasting:
        counts = f"{sum(seat.yours for seat in lasting)} of your {len(lasting)}"
        text = f"It is your move in {counts} matches by correspondence; see: seats"
        session.notify(EncodedEvent(b"", text))


async def return_to_seat(call: Call, held: list[int]) -> None:
    """Put the session back in its person's only seat, or in the only one that is not lasting."""
    server = call.server
    session = call.session
    if not session.has_channel or server.committer.write_error:
        return
    if len(held) > 1:
        lasting = await _lasting_seats(call, session.who)
        held = list(set(held) - {seat.world for seat in lasting})
    if len(held) != 1:
        return
    # The login stands, whatever has become of the seat.
    try:
        found = await server.worlds.find(held[0])
        if session.is_open:
            await found.do(session, Join())
            await server.committer.saved()
    except CommandError as error:
        is_lost = error.code == "unavailable" and session.is_open and not session.world
        if is_lost and server.peers.cluster:
            server.peers.cluster.follow(session, held[0])
