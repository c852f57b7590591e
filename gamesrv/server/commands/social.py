"""The commands for chat, and for seeing who is there."""

import heapq
from itertools import chain

from gamesrv.model.quotas import too_fast
from gamesrv.model.storage import PAGE_SIZE
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import Call, Needs, command, number
from gamesrv.server.node import Online, SayInLobby
from gamesrv.server.worlds.verbs import Say


@command("say <text...>", Needs.LOGIN)
async def say(call: Call, text: str) -> None:
    """Talk to the others in your world, or outside one, in the lobby."""
    server = call.server
    session = call.session
    if _is_for_elsewhere(call):
        raise CommandError("not_in_world", "You are no longer where that was meant to be heard")
    server.moderator.require_voice(session)
    if wait := session.chat.take(server.clock.seconds()):
        raise too_fast("messages", wait)
    if session.world:
        await call.do(Say(text, call.request.circle, call.request.typing_seconds))
    else:
        call.spend("lobby_chat")
        await server.peers.everywhere(SayInLobby(session.who.name, text, session.id))


def _is_for_elsewhere(call: Call) -> bool:
    """Whether a line of chat was begun, or may have been, for a place that its speaker has left."""
    request = call.request
    session = call.session
    here = session.world.id if session.world else 0
    if request.world is not None and request.world != here:
        return True
    if session.world:
        return False
    if request.is_json:
        return request.circle not in (None, "everyone")
    return session.was_in_world


@command("who [page]", Needs.LOGIN, spends="lookups")
async def who(call: Call, page: str = "1") -> Reply:
    """List who is online, and in which world."""
    end = number(page, "page") * PAGE_SIZE
    # Each person's worlds, by name and key, since two guests may have one name.
    online: dict[tuple[str, str], list[int]] = {}
    for key, name, world in chain(*await call.server.peers.everywhere(Online())):
        worlds = online.setdefault((name, key), [])
        if world:
            worlds.append(world)
    first = heapq.nsmallest(end, online, key=lambda name_and_key: name_and_key[0].casefold())
    people = []
    lines = []
    for name, key in first[end - PAGE_SIZE :]:
        worlds = online[name, key]
        people.append({"name": name, "worlds": worlds})
        where = " ".join(f"world {id}" for id in worlds) or "lobby"
        lines.append(f"user {name};{where}")
    if len(online) > end:
        lines.append(f"{len(online)} are online; for more, use: who {int(page) + 1}")
    return Reply("\n".join(lines) or "ok", {"online": len(online), "people": people})
