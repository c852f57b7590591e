"""Keeping order."""

from gamesrv.server.commands.registry import Call, Needs, command
from gamesrv.server.errors import CommandError
from gamesrv.server.identity import name_key
from gamesrv.server.messages import notice


@command("kick <name...>", Needs.ADMIN, saves=True)
def kick(call: Call, name: str) -> None:
    """Disconnect someone, named as `who` shows them, and give up their seats."""
    logins, key = call.server.logins, name_key(" ".join(name.split()))
    if not (people := [person for person in logins.online if name_key(person.name) == key]):
        raise CommandError("unknown_user", f"{name} is not online; see: who")
    for person in people:
        logins.expel(person, "An admin has disconnected you")


@command("ban <name>", Needs.ADMIN)
async def ban(call: Call, name: str) -> None:
    """Shut an account out, and end its sessions and tokens."""
    banned = await call.server.store.accounts.set_banned(name, True)
    call.server.logins.revoke(banned, is_banned=True)


@command("unban <name>", Needs.ADMIN)
async def unban(call: Call, name: str) -> None:
    """Let a banned account back in."""
    await call.server.store.accounts.set_banned(name, False)


@command("announce <text...>", Needs.ADMIN)
def announce(call: Call, text: str) -> None:
    """Tell everyone who is connected."""
    call.server.announce(notice(f"Announcement: {text}"))
