"""Reserves a seat for a newcomer, once the store has said whatever their game needs to know."""

from collections.abc import Coroutine
from typing import Any

from gamesrv.game import Refused
from gamesrv.model.storage import Profile
from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.events import refusal
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import profiles
from gamesrv.server.worlds.attendance import review
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.services import Services

# A seat by correspondence stays in the database, and so counts as a record of this size does.
_SEAT_KILOBYTES = 4


def seat_newcomer(here: LocalWorld, session: Session) -> bool | Coroutine[Any, Any, bool]:
    """Whether they have a seat."""
    rules = here.world.rules
    if here.world.has_room and (rules.profile_type or rules.by_correspondence):
        return _ask_the_store(here, session)
    return _seat(here, session, None)


async def require_lasting_seat(services: Services, session: Session) -> None:
    most = services.limits.correspondence_seats
    if len(await services.journals.lasting_seats(session.who)) >= most:
        problem = f"You have {most} seats by correspondence, which is the most; see: seats"
        raise CommandError("limit_reached", problem)
    services.quotas.charge(session.holder[1], "record_kilobytes", _SEAT_KILOBYTES)


async def _ask_the_store(here: LocalWorld, session: Session) -> bool:
    world, found = here.world, list[Profile]()
    if world.rules.by_correspondence:
        await require_lasting_seat(world.services, session)
    while world.phase is not Phase.CLOSED:
        if not world.rules.profile_type or (found and not profiles.is_outdated(world, found[-1])):
            return bool(world.guard.run(_seat, here, session, found[-1] if found else None))
        profiles.claim(world, [session.who], found.extend)
        await world.services.committer.saved()
    raise unknown_world(world.id)


def _seat(here: LocalWorld, session: Session, stored: Profile | None) -> bool:
    world = here.world
    if world.seats.of(session.who):
        # Another of their connections was quicker.
        return True
    # So that a refusal follows the reply.
    world.saver.played()
    try:
        if not world.has_room:
            raise Refused(world.rules.full_text)
        profile = None
        if stored and world.rules.profile_type:
            profile = profiles.unpack(world, stored, session.who.name)
    except Refused as refused:
        world.audience.tell(refusal(str(refused)), [session])
        return False
    is_admitted = here.admit(Seat(session.who, is_reserved=True), session, profile)
    review(world)
    return is_admitted
