"""The commands that show an admin what is going on."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from twisted.internet.task import deferLater

from gamesrv.model.identity import name_key
from gamesrv.model.moderation import AuditLine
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
    wanted = wanted or "*"
    page_number = number(page or "1", "page")
    end = page_number * PAGE_SIZE
    network = network_of(call, wanted)
    question = Seen(network=network) if network else Seen(name=wanted.strip("*"))
    # There is a line for each person at each address, in order of name.
    visits: dict[tuple[str, str, str], list[Sighting]] = {}
    for sighting in chain(*await call.server.peers.everywhere(question)):
        key = sighting.person.name.casefold(), sighting.person.key, sighting.origin.host
        visits.setdefault(key, []).append(sighting)
    shown = heapq.nsmallest(end, visits)[end - PAGE_SIZE :]
    people = [_person(visits[key]) for key in shown]
    lines = [f"user {user['name']};{user['address']};{_whereabouts(user)}" for user in people]
    more = f"online {wanted} {page_number + 1}" if len(visits) > end else ""
    text = listed(lines, "Nobody like that is online", more)
    return Reply(text, {"people": people, "total": len(visits)})


def _person(seen: Sequence[Sighting]) -> dict[str, Any]:
    return {
        "name": seen[0].person.name,
        "guest": not seen[0].person.account,
        "address": seen[0].origin.host,
        "network": seen[0].origin.network,
        "connections": sum(sighting.is_online for sighting in seen),
        "worlds": sorted({sighting.world for sighting in seen if sighting.world}),
    }


def _whereabouts(person: dict[str, Any]) -> str:
    if person["worlds"]:
        return " ".join(f"world {id}" for id in person["worlds"])
    return "lobby" if person["connections"] else "gone"


@command("usage [cpu|bytes] [seconds]", Needs.ADMIN)
async def usage(call: Call, order: str = "cpu", seconds: str = "1") -> Reply:
    """Measure every world for a second or more, and list those that cost the most."""
    by = "cpu" if choice(order, "cpu", "bytes") == "cpu" else "bytes_per_second"
    wait = number(seconds, "time")
    if wait > _LONGEST_MEASURE:
        raise CommandError("invalid_number", f"Measure for {_LONGEST_MEASURE} seconds at most")
    await call.server.peers.everywhere(StartMeters(wait))
    await deferLater(call.server.clock, wait)
    readings = await call.server.peers.everywhere(ReadMeters(by))
    costs = dearest(list(chain(*readings)), by)
    lines = [
        f"world {cost.world};{cost.game};{cost.phase};"
        f"{cost.cpu}% CPU;{cost.bytes_per_second} bytes/s"
        for cost in costs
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
        f"version {row.game};{row.version};{row.date};{row.bytes} bytes;worlds: {row.worlds}"
        for row in stored
    ]
    return Reply(listed(lines, "No versions are stored"), {"versions": stored})


@command("sanctions [page]", Needs.ADMIN)
async def sanctions(call: Call, page: str = "1") -> Reply:
    """List the mutes and bans that hold, newest first."""
    end = number(page, "page") * PAGE_SIZE
    await call.server.moderator.refresh()
    holding = [sanction for sanction in call.server.moderator.orders.sanctions if sanction.holds]
    namesakes = Counter((sanction.kind, name_key(sanction.subject.name)) for sanction in holding)
    lines = []
    data = []
    for sanction in holding[end - PAGE_SIZE : end]:
        subject = sanction.subject
        is_shared = namesakes[sanction.kind, name_key(subject.name)] > 1
        name = subject.full_name if is_shared else subject.name
        lines.append(f"{sanction.kind} {name};{sanction.text}")
        entry = {"kind": sanction.kind, "name": name, "until": sanction.until}
        data.append({**entry, "text": sanction.text, **sanction.fields})
    more = f"sanctions {int(page) + 1}" if len(holding) > end else ""
    text = listed(lines, "Nobody is muted or banned", more)
    return Reply(text, {"sanctions": data, "total": len(holding)})


@command("audit [page]", Needs.ADMIN)
async def audit(call: Call, page: str = "1") -> Reply:
    """List what admins have done, newest first."""
    found = await call.server.store.moderation.audit(number(page, "page"))
    lines = [_audit_line(entry) for entry in found]
    more = f"audit {int(page) + 1}" if len(found) == PAGE_SIZE else ""
    return Reply(listed(lines, "Nothing has been done", more), {"audit": found})


def _audit_line(entry: AuditLine) -> str:
    what = " ".join(word for word in (entry.command, entry.subject, entry.detail) if word)
    return f"{entry.date};{entry.admin};{what}"
