"""What an admin can see."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from twisted.internet.task import deferLater

from gamesrv.model.identity import name_key
from gamesrv.model.moderation import Sanction
from gamesrv.model.storage import PAGE_SIZE
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import Call, Needs, choice, command, listed, number
from gamesrv.server.commands.subjects import network_of, split_name
from gamesrv.server.oversight import Kept, ReadMeters, Seen, Sighting, StartMeters
from gamesrv.server.worlds.usage import dearest

_LONGEST_MEASURE = 60


@command("online [name|address|*] [page...]", Needs.ADMIN)
async def online(call: Call, *arguments: str) -> Reply:
    """List who is on and from where. A part of a name also finds guests who have just left."""
    wanted, page = split_name(*arguments)
    wanted, end = wanted or "*", number(page or "1", "page") * PAGE_SIZE
    network = network_of(call, wanted)
    question = Seen(network=network) if network else Seen(name=wanted.strip("*"))
    visits: dict[tuple[str, str, str], list[Sighting]] = {}
    for one in chain(*await call.server.peers.everywhere(question)):
        key = one.person.name.casefold(), one.person.key, one.origin.host
        visits.setdefault(key, []).append(one)
    people = [_person(visits[key]) for key in heapq.nsmallest(end, visits)[end - PAGE_SIZE :]]
    lines = [f"user {one['name']};{one['address']};{_whereabouts(one)}" for one in people]
    more = f"online {wanted} {end // PAGE_SIZE + 1}" * (len(visits) > end)
    text = listed(lines, "Nobody like that is online", more)
    return Reply(text, {"people": people, "total": len(visits)})


def _person(seen: Sequence[Sighting]) -> dict[str, Any]:
    return {
        "name": seen[0].person.name,
        "guest": not seen[0].person.account,
        "address": seen[0].origin.host,
        "network": seen[0].origin.network,
        "connections": sum(one.is_online for one in seen),
        "worlds": sorted({one.world for one in seen if one.world}),
    }


def _whereabouts(person: dict[str, Any]) -> str:
    elsewhere = "lobby" if person["connections"] else "gone"
    return " ".join(f"world {id}" for id in person["worlds"]) or elsewhere


@command("usage [cpu|bytes] [seconds]", Needs.ADMIN)
async def usage(call: Call, order: str = "cpu", seconds: str = "1") -> Reply:
    """Measure every world for a second or more, and list those that cost the most."""
    by = "cpu" if choice(order, "cpu", "bytes") == "cpu" else "bytes_per_second"
    if (wait := number(seconds, "time")) > _LONGEST_MEASURE:
        raise CommandError("invalid_number", f"Measure for {_LONGEST_MEASURE} seconds at most")
    await call.server.peers.everywhere(StartMeters(wait))
    await deferLater(call.server.clock, wait)
    costs = dearest(list(chain(*await call.server.peers.everywhere(ReadMeters(by)))), by)
    lines = [
        f"world {one.world};{one.game};{one.phase};{one.cpu}% CPU;{one.bytes_per_second} bytes/s"
        for one in costs
    ]
    return Reply(listed(lines, "There is no world"), {"worlds": costs})


@command("kept", Needs.ADMIN)
async def kept(call: Call) -> Reply:
    """List the worlds that could not be recovered. `kill` deletes one."""
    found = sorted(chain(*await call.server.peers.everywhere(Kept())))
    lines = [f"world {id};{cause};{', '.join(names)}" for id, cause, names in found]
    worlds = [{"world": id, "cause": cause, "names": names} for id, cause, names in found]
    return Reply(listed(lines, "No world is kept"), {"worlds": worlds})


@command("versions", Needs.ADMIN)
async def versions(call: Call) -> Reply:
    """List the stored versions of games, and how many worlds use each."""
    stored = await call.server.store.moderation.versions()
    lines = [
        f"version {one.game};{one.version};{one.date};{one.bytes} bytes;worlds: {one.worlds}"
        for one in stored
    ]
    return Reply(listed(lines, "No versions are stored"), {"versions": stored})


@command("sanctions [page]", Needs.ADMIN)
async def sanctions(call: Call, page: str = "1") -> Reply:
    """List the mutes and bans that hold, newest first."""
    end = number(page, "page") * PAGE_SIZE
    await call.server.moderator.refresh()
    holding = [one for one in call.server.moderator.orders.sanctions if one.holds]
    shown = holding[end - PAGE_SIZE : end]
    namesakes = Counter((one.kind, name_key(one.subject.name)) for one in holding)

    def name_of(one: Sanction) -> str:
        is_shared = namesakes[one.kind, name_key(one.subject.name)] > 1
        return one.subject.full_name if is_shared else one.subject.name

    lines = [f"{one.kind} {name_of(one)};{one.text}" for one in shown]
    more = f"sanctions {int(page) + 1}" * (len(holding) > end)
    data = [
        {"kind": one.kind, "name": name_of(one), "until": one.until, "text": one.text, **one.fields}
        for one in shown
    ]
    text = listed(lines, "Nobody is muted or banned", more)
    return Reply(text, {"sanctions": data, "total": len(holding)})


@command("audit [page]", Needs.ADMIN)
async def audit(call: Call, page: str = "1") -> Reply:
    """List what admins have done, newest first."""
    found = await call.server.store.moderation.audit(number(page, "page"))
    lines = [
        f"{one.date};{one.admin};{' '.join(filter(None, [one.command, one.subject, one.detail]))}"
        for one in found
    ]
    more = f"audit {int(page) + 1}" * (len(found) == PAGE_SIZE)
    return Reply(listed(lines, "Nothing has been done", more), {"audit": found})
