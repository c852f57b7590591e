"""Logging in."""

from contextlib import suppress

from gamesrv.model.identity import Identity, name_key, valid_name, valid_password
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Result, notice
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import Call, Needs, command
from gamesrv.server.node import Revoke, SeatsOf
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.announcements import missed
from gamesrv.server.worlds.verbs import Join


async def _log_in(
    call: Call, identity: Identity, *, knows_password: bool = False, is_new: bool = False
) -> Reply:
    call.server.logins.log_in(call.session, identity)
    call.session.knows_password = knows_password
    seats, results = ([], []) if is_new else await _catch_up(call, identity)
    data = {"name": identity.name, "guest": not identity.account}
    return Reply("ok", data | {"seats": seats, "results": results})


async def _catch_up(call: Call, person: Identity) -> tuple[list[int], list[Result]]:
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


@command("register <name> <password...>", Needs.NO_LOGIN)
async def register(call: Call, name: str, password: str) -> Reply:
    """Create an account and log in. A password has 7 characters or more."""
    if not call.server.takes_registrations:
        raise CommandError("registration_closed", "Ask the operator for an account, or use: guest")
    call.require_secrecy()
    name, password = valid_name(name), valid_password(password)
    if name_key(name) == "-":
        raise CommandError(
            "invalid_name", "That name stands for oneself in history; choose another"
        )
    call.spend("registrations")
    identity = await call.server.store.accounts.register(name, password)
    return await _log_in(call, identity, knows_password=True, is_new=True)


@command("auth <name> <password...>", Needs.NO_LOGIN, spends="logins")
async def auth(call: Call, name: str, password: str) -> Reply:
    """Log in to your account."""
    call.require_secrecy()
    identity = await call.server.store.accounts.authenticate(name, password)
    return await _log_in(call, identity, knows_password=True)


@command("guest <name>", Needs.NO_LOGIN)
async def guest(call: Call, name: str) -> Reply:
    """Play without an account, unrated."""
    return await _log_in(call, Identity.new_guest(name), is_new=True)


@command("token", Needs.LOGIN, spends="logins")
async def token(call: Call) -> Reply:
    """Get a secret with which `resume` logs in as you, guest or not."""
    if not call.session.who.account:
        call.spend("guest_tokens")
    secret = await call.server.store.accounts.issue_token(call.session.who)
    return Reply(f"token {secret}", {"token": secret})


@command("resume <token> [stay]", Needs.NO_LOGIN, spends="lookups")
async def resume(call: Call, token: str, stay: str = "") -> Reply:
    """Log in by token. With one seat and a game channel, return to it, unless told to stay."""
    if stay.lower() not in ("", "stay"):
        raise CommandError("invalid_choice", f"Unknown {stay}; only stay may follow the token")
    server, session = call.server, call.session
    reply = await _log_in(call, await server.store.accounts.redeem_token(token))
    seats = reply.data["seats"]
    if len(seats) == 1 and not stay and session.has_channel and not server.committer.write_error:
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
    return Reply("ok", reply.data | {"world": session.world and session.world.id})


@command("forget <token>", spends="lookups")
async def forget(call: Call, token: str) -> None:
    """Make a token worthless."""
    await call.server.store.accounts.revoke_token(token)


@command("password <new...>", Needs.LOGIN, spends="logins")
async def password(call: Call, new: str) -> None:
    """Change your password, which ends your other sessions and all your tokens."""
    server, session = call.server, call.session
    call.require_secrecy()
    if not session.knows_password:
        raise CommandError("not_allowed", "To change a password, first log in with it, using auth")
    session.identity = await server.store.accounts.set_password(
        session.who.name, valid_password(new), session.who.revision
    )
    await server.peers.within_reach(Revoke(session.identity, False))
