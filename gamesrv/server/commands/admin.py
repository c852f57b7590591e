"""Keeping order."""

from itertools import chain

from gamesrv.protocol.errors import CommandError
from gamesrv.server.commands.registry import Call, Needs, command
from gamesrv.server.node import Announce, Expel, Named, Revoke


@command("kick <name...>", Needs.ADMIN, saves=True)
async def kick(call: Call, name: str) -> None:
    """Disconnect someone, named as `who` shows them, and give up their seats."""
    everywhere = call.server.peers.everywhere
    if not (people := set(chain(*await everywhere(Named(" ".join(name.split())))))):
        raise CommandError("unknown_user", f"{name} is not online; see: who")
    for person in people:
        await everywhere(Expel(person, "An admin has disconnected you"))


@command("ban <name>", Needs.ADMIN)
async def ban(call: Call, name: str) -> None:
    """Shut an account out, and end its sessions and tokens."""
    banned = await call.server.store.accounts.set_banned(name, True)
    await call.server.peers.within_reach(Revoke(banned, True))


@command("unban <name>", Needs.ADMIN)
async def unban(call: Call, name: str) -> None:
    """Let a banned account back in."""
    await call.server.store.accounts.set_banned(name, False)


@command("announce <text...>", Needs.ADMIN)
async def announce(call: Call, text: str) -> None:
    """Tell everyone who is connected."""
    await call.server.peers.everywhere(Announce(f"Announcement: {text}"))
