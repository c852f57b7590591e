"""The commands for logging in, and for passwords and tokens."""

import time
from itertools import chain

from gamesrv.model.identity import Identity, name_key, token_digest, valid_name, valid_password
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Result, notice
from gamesrv.protocol.messages import Reply
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.commands.registry import Call, Needs, command
from gamesrv.server.commands.seats import catch_up, return_to_seat
from gamesrv.server.node import HeldTokens, Namesake, Revoke


async def _log_in(
    call: Call,
    identity: Identity,
    *,
    knows_password: bool = False,
    is_new: bool = False,
    login_ends: float | None = None,
) -> Reply:
    """Log the session in as someone who has proved who they are, unless they are banned."""
    server = call.server
    session = call.session
    is_admin = bool(identity.account) and await server.store.accounts.is_admin(identity)
    if identity.account and server.moderator.against("ban", identity, None):
        # The operator may have lifted the ban in the database, which tells no server.
        await server.moderator.refresh()
    server.moderator.require_welcome(identity, session.origin, is_admin=is_admin)
    if identity.account:
        server.logins.log_in(session, identity)
    else:
        identity = await _log_in_guest(call, identity)
    if login_ends is not None:
        server.logins.end_at(session, login_ends)
    session.knows_password = knows_password
    session.is_admin = is_admin
    seats: list[int] = []
    results: list[Result] = []
    if not is_new:
        seats, results = await catch_up(call, identity)
    if server.moderator.orders.notice:
        # The delay puts the notice after the reply.
        server.clock.callLater(0, server.moderator.greet, session)
    data = {"name": identity.name, "guest": not identity.account, "admin": is_admin}
    return Reply("ok", data | {"seats": seats, "results": results})


async def _log_in_guest(call: Call, guest: Identity) -> Identity:
    """Log a guest in under the first variant of their name that no other guest has.

    Each name is taken here before other nodes are asked, so that two cannot both find it free.
    """
    logins = call.server.logins
    session = call.session
    other_sessions = logins.online.get(guest)
    known_as = [other_sessions[0].who] if other_sessions else []
    for candidate in chain(known_as, guest.variants()):
        if not logins.guests.has_namesake(candidate):
            logins.log_in(session, candidate)
            answers = await call.server.peers.within_reach(Namesake(candidate))
            if not any(answers):
                break
    name = session.who.name
    if name != guest.name and not session.is_json:
        text = f"Another guest has that name, so you are {name}"
        news = Sentence("namesake", text, {"name": name})
        call.server.clock.callLater(0, session.notify, notice(news))
    return session.who


@command("register <name> <password...>")
async def register(call: Call, name: str, password: str) -> Reply:
    """Create an account and log in, also as a guest. A password has 7 characters or more."""
    guest = call.session.identity
    if guest and guest.account:
        raise CommandError("already_authenticated", "You have an account, and are logged in")
    call.server.sessions.admission.require("register")
    call.require_secrecy()
    name = valid_name(name)
    password = valid_password(password)
    if name_key(name) == "-":
        raise CommandError(
            "invalid_name", "That name stands for oneself in history; choose another"
        )
    call.server.moderator.require_welcome(guest, call.session.origin, is_admin=False)
    call.spend("registrations")
    with call.server.logins.guests.registering(guest):
        identity = await call.server.store.accounts.register(name, password, guest)
    try:
        return await _log_in(call, identity, knows_password=True, is_new=not guest)
    finally:
        if guest:
            await call.server.peers.within_reach(Revoke(identity))


@command("auth <name> <password...>", Needs.NO_LOGIN, spends="logins")
async def auth(call: Call, name: str, password: str) -> Reply:
    """Log in to your account."""
    call.server.sessions.admission.require("auth")
    call.require_secrecy()
    identity = await call.server.store.accounts.authenticate(name, password)
    return await _log_in(call, identity, knows_password=True)


@command("login <jwt>", Needs.NO_LOGIN, spends="logins")
async def login(call: Call, jwt: str) -> Reply:
    """Log in with a token from the site that runs this server."""
    admission = call.server.sessions.admission
    admission.require("login")
    assert admission.verify
    call.require_secrecy()
    user = await admission.verify(jwt.strip())
    identity = await call.server.store.accounts.admit(user)
    return await _log_in(call, identity, login_ends=time.time() + call.server.limits.token_time)


@command("guest <name>", Needs.NO_LOGIN)
async def guest(call: Call, name: str) -> Reply:
    """Play without an account, unrated."""
    call.server.sessions.admission.require("guest")
    return await _log_in(call, Identity.new_guest(name), is_new=True)


@command("token", Needs.LOGIN, spends="logins")
async def token(call: Call) -> Reply:
    """Get a secret with which `resume` logs in as you, guest or not."""
    server = call.server
    session = call.session
    if not session.who.account:
        call.spend("guest_tokens")
    async with server.logins.token_lock(session.who):
        held = set(chain(*await server.peers.within_reach(HeldTokens(session.who))))
        secret = await server.store.accounts.issue_token(session.who, held, session.login_ends)
        session.token_digest = token_digest(secret)
    return Reply(f"token {secret}", {"token": secret})


@command("resume <token> [stay]", Needs.NO_LOGIN, spends="lookups")
async def resume(call: Call, token: str, stay: str = "") -> Reply:
    """Log in by token. With one seat and a game channel, return to it, unless told to stay."""
    if stay.lower() not in ("", "stay"):
        raise CommandError("invalid_choice", f"Unknown {stay}; only stay may follow the token")
    server = call.server
    session = call.session
    identity, login_ends = await server.store.accounts.resume(token)
    if not identity.account:
        server.sessions.admission.require("guest")
    reply = await _log_in(call, identity, login_ends=login_ends)
    session.token_digest = token_digest(token)
    if not stay:
        await return_to_seat(call, reply.data["seats"])
    world = session.world.id if session.world else None
    return Reply("ok", reply.data | {"world": world})


@command("forget <token>", spends="lookups")
async def forget(call: Call, token: str) -> None:
    """Make a token worthless."""
    await call.server.store.accounts.revoke_token(token)


@command("password <new...>", Needs.LOGIN, spends="logins")
async def password(call: Call, new: str) -> None:
    """Change your password, which ends your other sessions and all your tokens."""
    server = call.server
    session = call.session
    server.sessions.admission.require("password")
    call.require_secrecy()
    if not session.knows_password:
        problem = "To change a password, first log in with it"
        raise CommandError("not_allowed", problem, {"cause": "needs_password"}, hint=", using auth")
    session.identity = await server.store.accounts.set_password(
        session.who.name, valid_password(new), session.who
    )
    await server.peers.within_reach(Revoke(session.identity))
