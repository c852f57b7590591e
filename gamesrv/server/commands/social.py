"""Chat, and who is there."""

import heapq
from itertools import chain
from typing import Any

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
    server, session, name = call.server, call.session, call.session.who.name
    if _is_for_elsewhere(call):
        raise CommandError("not_in_world", "You are no longer where that was meant to be heard")
    server.moderator.require_voice(session)
    if wait := session.chat.take(server.clock.seconds()):
        raise too_fast("messages", wait)
    if session.world:
        await call.do(Say(text, call.request.circle, call.request.typing_seconds))
    else:
        call.spend("lobby_chat")
        await server.peers.everywhere(SayInLobby(name, text, session.id))


def _is_for_elsewhere(call: Call) -> bool:
    """Whether a line of chat was begun, or may have been, for a place that its speaker has left."""
    request, session = call.request, call.session
    if request.world not in (None, session.world.id if session.world else 0):
        return True
    if session.world:
        return False
    if request.is_json:
        return request.circle not in (None, "everyone")
    return session.was_in_world


@command("who [page]", Needs.LOGIN, spends="lookups")
async def who(call: Call, page: str = "1") -> Reply:
    """List who is online, and in which world."""
    end, online = number(page, "page") * PAGE_SIZE, dict[tuple[str, str], list[int]]()
    for key, name, world in chain(*await call.server.peers.everywhere(Online())):
        online.setdefault((name, key), []).extend([world] if world else [])
    shown = heapq.nsmallest(end, online, key=lambda one: one[0].casefold())[end - PAGE_SIZE :]
    people: list[dict[str, Any]] = [{"name": one[0], "worlds": online[one]} for one in shown]
    lines = [
        f"user {one['name']};{' '.join(f'world {id}' for id in one['worlds']) or 'lobby'}"
        for one in people
    ]
    if len(online) > end:
        lines.append(f"{len(online)} are online; for more, use: who {int(page) + 1}")
    return Reply("\n".join(lines) or "ok", {"online": len(online), "people": people})
