"""Making, finding and entering worlds."""

from gamesrv.rules import default_options, help_of, seats_of, summary_of
from gamesrv.server import announcements
from gamesrv.server.bots import has_bot
from gamesrv.server.charter import draw_up
from gamesrv.server.commands.registry import Call, Needs, command, is_admin
from gamesrv.server.errors import CommandError
from gamesrv.server.matchmaker import match_size
from gamesrv.server.messages import Reply


@command("games")
def games(call: Call) -> Reply:
    """List the games."""
    games = [
        {
            "name": name,
            "summary": summary_of(rules),
            "help": help_of(rules),
            "seats": list(seats_of(rules)),
            "options": default_options(rules),
            "controls": rules.controls,
            "tick_rate": rules.tick_rate,
            "drop_in": rules.drop_in,
            "bot": has_bot(rules),
            "queued": call.server.matchmaker.waiting(name),
        }
        for name, rules in call.server.games.items()
    ]
    lines = (f"game {game['name']};{game['summary']}" for game in games)
    return Reply("\n".join(lines), {"games": games})


@command("run <game> [key=value*]", Needs.LOGIN, saves=True, spends="seatings")
async def run(call: Call, game: str, *settings: str) -> Reply:
    """Make a world. Every game takes players=, level=, password= and seed=."""
    charter = draw_up(call.game(game)[1], settings, call.session.who, call.session.holder)
    if charter.password:
        call.require_secrecy()
    world = call.server.open_world(charter)
    world.tidy()
    try:
        await call.server.journal.saved()
    except CommandError:
        # Its creator would never learn its number.
        world.close()
        raise call.server.journal.trouble or CommandError("unavailable", "Try again") from None
    return Reply(f"world {world.id}", {"world": world.id})


@command("worlds")
def worlds(call: Call) -> Reply:
    """List the worlds."""
    worlds = call.server.worlds.values()
    if call.session.is_json:
        return Reply(data={"worlds": [world.listing for world in worlds]})
    return Reply("\n".join([f"world {w.id};{w.charter.game}" for w in worlds]) or "ok")


@command("world <world>")
def world(call: Call, id: str) -> Reply:
    """Show a world's options, players and progress."""
    found = announcements.full_details(call.world(id))
    marks = [mark for mark in ("private", "rated", "seeded") if found[mark]]
    lines = [
        f"world {found['id']};{found['game']};{', '.join([found['phase'], *marks])}",
        "options " + " ".join(f"{k}={v}" for k, v in found["options"].items() if v is not None),
        *(f"seat {seat['seat']};{seat['name']}" for seat in found["seats"]),
        f"watchers {found['watchers']}",
    ]
    return Reply("\n".join(lines), {"world": found})


@command("kill <world>", Needs.LOGIN, saves=True)
async def kill(call: Call, id: str) -> None:
    """Close a world that you made, or in which you play alone."""
    if not call.world(id).may_be_killed_by(call.session.who) and not await is_admin(call):
        raise CommandError("not_allowed", f"Only its creator or an admin may kill world {id}")
    call.world(id).kill(call.session.who)


@command("join <world> [password...]", Needs.CHANNEL, saves=True, spends="seatings")
def join(call: Call, id: str, password: str = "") -> None:
    """Take a seat in a world, or return to yours."""
    world, session = call.world(id), call.session
    if not world.seats.of(session.who):
        _unlock(call, id, password)
        _step_out(call)
    elif session.world is not world:
        _step_out(call)
    call.world(id).join(session)


@command("watch <world> [password...]", Needs.CHANNEL, saves=True, spends="seatings")
def watch(call: Call, id: str, password: str = "") -> None:
    """Watch a world, seeing only what is public."""
    _unlock(call, id, password)
    if call.world(id).watcher_count >= call.server.limits.watchers:
        raise CommandError("world_full", f"World {id} has no room for another watcher")
    _step_out(call)
    call.world(id).watch(call.session)


@command("match <game>", Needs.CHANNEL, saves=True, spends="seatings")
async def match(call: Call, game: str) -> None:
    """Queue for an opponent of your strength. A match between accounts is rated."""
    server, session = call.server, call.session
    name, rules = call.game(game)
    if not match_size(rules):
        raise CommandError("no_opponents", f"That game is for one; use: run {name}")
    server.require_capacity()
    rating = await server.store.records.rating(session.who, name)
    if session.is_open:
        _step_out(call)
        server.matchmaker.add(session, name, rating)


@command("unmatch", Needs.LOGIN)
def unmatch(call: Call) -> None:
    """Leave the queue."""
    call.server.matchmaker.remove(call.session)


def _unlock(call: Call, id: str, password: str) -> None:
    charter = call.world(id).charter
    if password:
        call.require_secrecy()
    if charter.password:
        call.spend("logins")
    if not charter.admits(password):
        problem = "That is not its password" if password else "Give its password after its number"
        raise CommandError("wrong_password", f"World {id} is private. {problem}")


def _step_out(call: Call) -> None:
    session, world = call.session, call.session.world
    if world and world.holds_to_rated_match(session):
        raise CommandError("in_rated_match", "You are in a rated match; to give it up, use: leave")
    call.server.matchmaker.remove(session)
    if world:
        world.leave(session)
