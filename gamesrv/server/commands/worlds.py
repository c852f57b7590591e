"""The commands that make, find and enter worlds."""

from collections import Counter
from itertools import chain
from typing import Any

from gamesrv.engine.rules import Rules, name_of
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.auditing import note
from gamesrv.server.commands.registry import (
    STARTING,
    Call,
    Needs,
    choice,
    command,
    is_admin,
    options_line,
)
from gamesrv.server.matchmaking.matchmaker import Owed, Tickets
from gamesrv.server.matchmaking.tickets import match_size
from gamesrv.server.node import list_worlds
from gamesrv.server.sessions.session import WorldHandle
from gamesrv.server.worlds.newcomers import require_lasting_seat
from gamesrv.server.worlds.spec import parse_spec
from gamesrv.server.worlds.storage.profiles import in_use
from gamesrv.server.worlds.tenures import tenure_of
from gamesrv.server.worlds.verbs import Admit, Join, Kill, MayMove, StepOut


@command("games [game] [version...]")
async def games(call: Call, name: str = "", version: str = "") -> Reply:
    """List the games, or give one as it is now or was in that version."""
    catalog = call.server.catalog
    if version:
        call.spend("lookups")
        wanted = [await catalog.get(name.casefold(), version)]
    elif name:
        wanted = [catalog.current(name)]
    else:
        wanted = list(catalog.games.values())
    tickets = chain(*await call.server.peers.within_reach(Tickets()))
    queued = Counter(ticket.game for ticket in tickets)
    games = [found.about | {"queued": queued[found.game]} for found in wanted]
    lines = (f"game {game['name']};{game['summary']}" for game in games)
    return Reply("\n".join(lines), {"games": games})


@command("run <game> [key=value*]", Needs.LOGIN, spends="seatings")
async def run(call: Call, game: str, *settings: str) -> Reply:
    """Make a world. Every game takes players=, level=, password= and seed=."""
    rules = call.server.catalog.current(game).rules
    spec = parse_spec(rules, settings, call.session.who, call.session.holder)
    if spec.password:
        call.require_secrecy()
    lifecycle = await call.server.worlds.open(spec)
    world = lifecycle.world
    return Reply(f"world {world.id}", {"world": world.id})


@command("worlds", spends="lookups")
async def worlds(call: Call) -> Reply:
    """List the worlds."""
    worlds = await list_worlds(call.server.peers, call.server.worlds.sleepers)
    # A program never gets the text, and the list may be long.
    lines = [] if call.session.is_json else [f"world {world.id};{world.game}" for world in worlds]
    return Reply("\n".join(lines) or "ok", {"worlds": worlds})


@command("lobby <on|off>")
def lobby(call: Call, switch: str) -> None:
    """For programs: be told whenever the newest worlds, or the games' counts, change."""
    if choice(switch, "on", "off") == "on":
        call.server.lobby.add(call.session)
    else:
        call.server.lobby.remove(call.session)


@command("world <world>")
async def world(call: Call, id: str) -> Reply:
    """Show a world's options, players and progress."""
    handle = await call.world(id)
    found = await handle.describe()
    marks = [mark for mark in ("private", "rated", "seeded") if found[mark]]
    lines = [
        f"world {found['id']};{found['game']};{', '.join([found['phase'], *marks])}",
        options_line(found["options"]),
        *(_seat_line(seat, found) for seat in found["seats"]),
        f"watchers {found['watchers']}",
    ]
    return Reply("\n".join(lines), {"world": found})


def _seat_line(seat: dict[str, Any], world: dict[str, Any]) -> str:
    line = f"seat {seat['seat']};{seat['name']}"
    if "teams" in world:
        line += f";{world['teams'][seat['seat']]}"
    if not seat["connected"]:
        line += ";away"
    elif world["phase"] in ("starting", "paused") and not seat["ready"]:
        line += ";not ready"
    return line


@command("kill <world>", Needs.LOGIN, saves=True)
async def kill(call: Call, id: str) -> None:
    """Close a world that you made, or in which you play alone."""
    world = await call.world(id)
    by_admin = await is_admin(call)
    await world.do(call.session, Kill(by_admin))
    if by_admin:
        await note(call, detail=id)


@command("join <world> [password...]", Needs.CHANNEL, saves=True, spends=STARTING)
async def join(call: Call, id: str, password: str = "") -> None:
    """Take a seat in a world, or return to yours."""
    await _enter(call, id, password, watching=False)


@command("watch <world> [password...]", Needs.CHANNEL, saves=True, spends="seatings")
async def watch(call: Call, id: str, password: str = "") -> None:
    """Watch a world, seeing only what is public."""
    await _enter(call, id, password, watching=True)


@command("match <game>", Needs.CHANNEL, saves=True, spends=STARTING)
async def match(call: Call, game: str) -> None:
    """Queue for an opponent of your strength. A match between accounts is rated."""
    server = call.server
    session = call.session
    rules = server.catalog.current(game).rules
    name = name_of(rules)
    if not match_size(rules):
        raise CommandError("no_opponents", "That game is for one", hint=f"; use: run {name}")
    server.worlds.require_capacity()
    for id in chain(*await server.peers.within_reach(Owed(session.who))):
        if not (session.world and session.world.id == id):
            problem = "Your last match is waiting for you"
            raise CommandError("in_rated_match", problem, {"world": id}, hint=f"; use: join {id}")
    rating = await server.store.records.rating(session.who, name)
    has_lasting_seats = tenure_of(rules).has_lasting_seats
    if has_lasting_seats:
        await require_lasting_seat(server.worlds.services, session, rules)
    is_leaving = session.world is not None and not has_lasting_seats
    await _require_free_profile(call, rules, unless_in=session.world if is_leaving else None)
    await _step_out(call)
    if is_leaving and rules.profile_type:
        # A table that plays on without them keeps their profile.
        await server.committer.saved()
        await _require_free_profile(call, rules)
        await _step_out(call)
    server.matchmaker.add(session, name, rating)


async def _require_free_profile(
    call: Call, rules: Rules, unless_in: WorldHandle | None = None
) -> None:
    """Refuse if a world holds the caller's profile for this game, other than `unless_in`."""
    if not rules.profile_type:
        return
    profile = await call.server.store.journals.profile(name_of(rules), call.session.who)
    if profile.world and not (unless_in and unless_in.id == profile.world):
        why = in_use(profile, rules)
        raise CommandError("profile_in_use", why.text, why.fields)


@command("unmatch", Needs.LOGIN)
def unmatch(call: Call) -> None:
    """Leave the queue."""
    call.server.matchmaker.remove(call.session)


async def _enter(call: Call, id: str, password: str, *, watching: bool) -> None:
    """Join or watch a world. The session leaves where it is only once the new one has taken it."""
    session = call.session
    world = await call.world(id)
    if password:
        call.require_secrecy()
        call.spend("logins")
    stays = not watching and session.world is not None and session.world.id == world.id
    if session.world and not stays:
        await call.do(MayMove())
    if await _admit(call, world, Admit(password, watching)):
        await _step_out(call, unless_in=None if watching else world)
        await world.do(session, Join(watching, needs_room=watching and not session.is_admin))


async def _admit(call: Call, world: WorldHandle, request: Admit) -> bool | None:
    """Whether the world takes the caller. An admin may watch where others may not, with a note."""
    try:
        return await world.do(call.session, request)
    except CommandError as error:
        is_shut = request.watching and error.code in ("wrong_password", "world_full")
        if not (is_shut and await is_admin(call)):
            raise
    await note(call, detail=str(world.id))
    return True


async def _step_out(call: Call, unless_in: WorldHandle | None = None) -> None:
    """Take the caller out of the queue, and out of their world unless that is `unless_in`."""
    session = call.session
    call.server.matchmaker.remove(session)
    may_stay_in = unless_in.id if unless_in else None
    if session.is_open and session.world and session.world.id != may_stay_in:
        await call.do(MayMove())
        # The session's world may have closed meanwhile.
        if session.world:
            await call.do(StepOut())
    if not session.is_open:
        raise CommandError("closed", "The connection has closed")
