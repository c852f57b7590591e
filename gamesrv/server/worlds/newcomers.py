"""Reserves a seat for a newcomer, once the store has said whatever their game needs to know."""

from contextlib import suppress

from gamesrv.engine.rules import Rules, name_of
from gamesrv.game import Refused
from gamesrv.model.identity import Identity
from gamesrv.model.storage import LastingSeat, Profile
from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.events import refusal
from gamesrv.protocol.sentences import reason_for
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.abandoned import abandon
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.local import Answer, LocalWorld
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seats.seating import Seat, people_in
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.storage.profiles import is_outdated
from gamesrv.server.worlds.world import World

# A lasting seat stays in the database, and so counts as a record of this size does.
_SEAT_KILOBYTES = 4


def seat_newcomer(here: LocalWorld, session: Session) -> Answer:
    """Reserve a seat for the session's person. Gives whether they have one."""
    world = here.world
    if world.has_room and world.tenure.has_lasting_seats:
        return _take_lasting_seat(here, session)
    if world.has_room and world.rules.profile_type:
        return _seat_with_profile(here, session)
    return _seat(here, session, None)


def _too_many_seats(services: Services) -> CommandError:
    most = services.limits.correspondence_seats
    problem = f"You have {most} seats by correspondence, which is the most"
    return CommandError(
        "limit_reached", problem, {"what": "seats", "most": most}, hint="; see: seats"
    )


def _require_no_other_seat(rules: Rules, held: list[LastingSeat]) -> None:
    """Refuse a second lasting seat in a game with profiles.

    A profile is in one match at a time, so whichever match began second would take the seat away.
    """
    for seat in held:
        if rules.profile_type and seat.game == name_of(rules):
            raise CommandError(
                "profile_in_use",
                f"Your {seat.game} profile is needed for your seat in world {seat.world}, and can "
                "be in only one match at a time",
                {"world": seat.world},
            )


async def require_lasting_seat(services: Services, session: Session, rules: Rules) -> None:
    """Refuse a search that could not end in a seat. The queue claims the seat later."""
    held = await services.journals.lasting_seats(session.who)
    _require_no_other_seat(rules, held)
    if len(held) >= services.limits.correspondence_seats:
        raise _too_many_seats(services)
    _charge_for_seat(services, session)


def _charge_for_seat(services: Services, session: Session) -> None:
    _, address = session.holder
    services.quotas.charge(address, "record_kilobytes", _SEAT_KILOBYTES)


async def claim_lasting_seat(world: World, person: Identity) -> None:
    """Have the store count a seat here against a person's limit. Raises CommandError if not."""
    services = world.services
    if world.rules.profile_type:
        held = await services.journals.lasting_seats(person)
        _require_no_other_seat(world.rules, [seat for seat in held if seat.world != world.id])
    most = services.limits.correspondence_seats
    if not await services.journals.claim_seat(person, world.id, most):
        raise _too_many_seats(services)


async def _take_lasting_seat(here: LocalWorld, session: Session) -> bool:
    """Seat them once the store has counted the seat against their limit."""
    world = here.world
    services = world.services
    person = session.who
    await claim_lasting_seat(world, person)
    _charge_for_seat(services, session)
    try:
        await _drop_absentees(here.lifecycle)
        return await _seat_with_profile(here, session)
    finally:
        if not world.seats.of(person):
            # If this fails, the claim runs out by itself.
            with suppress(CommandError):
                await services.journals.release_seat(person, world.id)


async def _drop_absentees(lifecycle: Lifecycle) -> None:
    """Free the seats of those who will never return, so that no newcomer is matched with them."""
    world = lifecycle.world
    away = [person.key for person in people_in(world.seats.unattended)]
    if not away:
        return
    # While the other nodes cannot be asked, everyone keeps their seat.
    with suppress(CommandError):
        absentees = await world.services.absentees_among(away)
        if world.phase is not Phase.CLOSED and not world.services.committer.is_stopping:
            world.guard.run(abandon, lifecycle, absentees)


async def _seat_with_profile(here: LocalWorld, session: Session) -> bool:
    """Seat them once their profile has been handed over, or at once if the game has none."""
    world = here.world
    committer = world.services.committer
    claimed: list[Profile] = []
    while world.phase is not Phase.CLOSED:
        latest = claimed[-1] if claimed else None
        if not world.rules.profile_type or (latest and not is_outdated(latest, committer.batch)):
            return bool(world.guard.run(_seat, here, session, latest))
        world.claim_profiles([session.who], claimed.extend)
        await committer.saved()
    raise unknown_world(world.id)


def _seat(here: LocalWorld, session: Session, stored: Profile | None) -> bool:
    world = here.world
    if world.seats.of(session.who):
        # Another of their connections was quicker.
        return True
    # This holds any refusal until the reply has been sent.
    world.saver.played()
    try:
        if not world.has_room:
            raise Refused(world.rules.full_text)
        profile = None
        if stored and world.rules.profile_type:
            profile = world.unpack_profile(stored, session.who.name)
    except Refused as refused:
        world.audience.tell(refusal(reason_for(refused)), [session])
        return False
    is_admitted = here.admit(Seat(session.who, is_reserved=True), session, profile)
    here.lifecycle.review()
    return is_admitted
