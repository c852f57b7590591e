"""Chat, and who is there."""

import heapq

from gamesrv.server.commands.registry import Call, Needs, command, number
from gamesrv.server.messages import Reply, event
from gamesrv.server.quotas import too_fast
from gamesrv.server.storage import PAGE_SIZE


@command("say <text...>", Needs.LOGIN)
def say(call: Call, text: str) -> None:
    """Talk to the others in your world, or outside one, in the lobby."""
    server, session, name = call.server, call.session, call.session.who.name
    if (wait := session.chat.wait(server.clock.seconds())) and not session.origin.is_trusted:
        raise too_fast("messages", wait)
    said = event("said", f"<{name}> {text}", **{"from": name, "text": text})
    if session.world:
        session.world.say(session, said)
    else:
        call.spend("lobby_chat")
        server.say_in_lobby(said, session)


@command("who [page]", Needs.LOGIN, spends="lookups")
def who(call: Call, page: str = "1") -> Reply:
    """List who is online, and in which world."""
    online, end = call.server.logins.online, number(page, "page") * PAGE_SIZE
    people = [
        {"name": person.name, "worlds": [s.world.id for s in online[person] if s.world]}
        for person in heapq.nsmallest(end, online, key=lambda one: one.name.casefold())
    ][end - PAGE_SIZE :]
    lines = [
        f"user {one['name']};{' '.join(f'world {id}' for id in one['worlds']) or 'lobby'}"
        for one in people
    ]
    if len(online) > end:
        lines.append(f"{len(online)} are online; for more, use: who {int(page) + 1}")
    return Reply("\n".join(lines) or "ok", {"online": len(online), "people": people})
