"""Brings people's profiles into a world. Each is in one match at a time, on whichever node."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.json import decode

from gamesrv.engine.profiles import dump_profile, load_profile, undeclared
from gamesrv.engine.rules import Rules
from gamesrv.game import Refused
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder
from gamesrv.model.storage import Profile
from gamesrv.server.worlds.attendance import vacate
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World


def in_use(profile: Profile, rules: Rules) -> str:
    """Tells a profile's owner which match has it, and until when."""
    if rules.drop_in:
        until = "as soon as you leave that match"
    else:
        until = "when that match has ended, even if you leave it sooner"
    return (
        f"Your {profile.game} profile is in the match of world {profile.world}, and can be in only "
        f"one at a time. It is free {until}"
    )


def claim(world: World, people: Sequence[Identity], then: Callable[[list[Profile]], None]) -> None:
    """`then` must put them in a match at once, since the next checkpoint lets go of any others."""

    def claimed(found: list[Profile]) -> None:
        if world.phase is not Phase.CLOSED:
            world.saver.changed()
        then(found)

    wanted = [Profile(world.spec.game, person.key, world.id) for person in people]
    world.services.committer.claim(wanted, claimed)


def is_outdated(world: World, profile: Profile) -> bool:
    """Whether a match has changed it since it was read."""
    changed = world.services.committer.batch.profiles
    return any((one.game, one.person) == (profile.game, profile.person) for one in changed)


def unpack(world: World, profile: Profile, name: str) -> Any:
    """As plain data with every field. Raises Refused, in words for its owner."""
    if profile.world != world.id:
        raise Refused(in_use(profile, world.rules))
    try:
        loaded = load_profile(world.rules, stored := decode(profile.data or b"{}"))
        for path in undeclared(stored, loaded):
            if len(path) > 1:
                raise ValueError(f"Its field {'.'.join(path)} is no longer declared")
            format = (
                "Profiles of {game} have a field that it no longer declares. It is kept: {name}"
            )
            world.services.log_failure.note(format, game=profile.game, name=path[0])
        return decode(dump_profile(world.rules, loaded))
    except Exception:
        format = "The profile of {person} does not fit the game {game}"
        world.services.log_failure(format, game=profile.game, person=name)
        raise Refused(
            "Your profile does not fit this version of the game. It is kept as it is; tell whoever "
            "runs this server"
        ) from None


def begin(world: World, holder: Holder) -> None:
    """Begin a match: now, or in a game with profiles, once the store has handed them over."""
    world.take_newest()
    if not world.rules.profile_type:
        world.begin(holder, {})
        return
    seats, matches = world.seats.people, world.matches

    def claimed(found: list[Profile]) -> None:
        if world.matches == matches and not world.services.committer.is_stopping:
            world.guard.run(_begin_with, world, holder, dict(zip(seats, found, strict=True)))

    claim(world, [seat.person for seat in seats if seat.person], claimed)


def _begin_with(world: World, holder: Holder, found: dict[Seat, Profile]) -> None:
    world.take_newest()
    profiles = {}
    for seat, profile in found.items() if world.rules.profile_type else ():
        try:
            profiles[seat] = unpack(world, profile, seat.name)
        except Refused as refused:
            if seat.session:
                world.refuse(seat.session, str(refused))
            elif seat.person:
                world.saver.call_back(
                    [seat.person], f"You have lost your seat in world {world.id}. {refused}"
                )
            vacate(world, [seat], "cannot play just now")
    people, is_due = world.seats.people, world.phase is Phase.OVER or world.missing <= 0
    if people == [*found] and not any(is_outdated(world, one) for one in found.values()):
        world.begin(holder, profiles)
    elif {*people} >= {*found} or (people and world.rules.drop_in and is_due):
        begin(world, holder)
