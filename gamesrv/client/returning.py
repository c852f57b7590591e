"""Takes a new connection back to where the client was when the last one broke."""

from collections.abc import Callable

from gamesrv.client.errors import RequestFailed
from gamesrv.client.session import Session
from gamesrv.client.tasks import Steps
from gamesrv.protocol.requests import Message
from gamesrv.protocol.situation import Situation


def go_back(
    session: Session, situation: Situation, seats: list[int], deliver: Callable[[Message], None]
) -> Steps[None]:
    """Return to the situation's world or queue, or deliver the news that its place is gone.

    `seats` has the worlds where a seat waits.
    """
    if game := situation.queue:
        matched = yield from _missed_match(session, game, seats)
        if matched:
            deliver(matched)
    world = situation.world_id
    try:
        if request := situation.way_back(seats):
            yield from session.request(*request)
            return
    except RequestFailed as error:
        if error.is_passing:
            raise
    if world:
        text = f"Your place in world {world} is gone"
        deliver({"event": "closed", "world": world, "text": text})


def _missed_match(session: Session, game: str, seats: list[int]) -> Steps[Message | None]:
    """The `matched` event that was lost, if the queue gave a seat as the connection broke."""
    if not seats:
        return None
    # Seats by correspondence can wait, and asking about them would wake their worlds.
    reply = yield from session.request("seats")
    lasting = {seat["world"] for seat in reply["seats"]}
    for id in sorted(set(seats) - lasting):
        try:
            reply = yield from session.request("world", str(id))
        except RequestFailed as error:
            if error.is_passing:
                raise
            continue
        world = reply["world"]
        is_awaited = world["phase"] in ("waiting", "starting") and not world["creator"]
        if world["game"] == game and is_awaited:
            return {"event": "matched", "world": id, "game": game, "text": ""}
    return None
