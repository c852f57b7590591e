"""What the server itself says in a world."""

from typing import TYPE_CHECKING, Any

import msgspec

from gamesrv.engine.bots import has_bot
from gamesrv.engine.match import Match
from gamesrv.engine.record import verdict
from gamesrv.engine.rules import Rules
from gamesrv.game.state import Result
from gamesrv.model.storage import Receipt
from gamesrv.protocol import events
from gamesrv.protocol.messages import Message

if TYPE_CHECKING:
    from gamesrv.server.worlds.world import World


_LISTED_CONTROLS = 10


class WorldListing(msgspec.Struct, frozen=True, gc=False):
    id: int
    game: str
    phase: str
    players: int
    wanted: int
    watchers: int
    open: bool
    private: bool


def listing(world: "World") -> WorldListing:
    return WorldListing(
        id=world.id,
        game=world.charter.game,
        phase=world.phase,
        players=len(world.seats),
        wanted=world.options.players,
        watchers=len(world.audience.viewers) - sum(bool(seat.session) for seat in world.seats),
        open=world.has_room,
        private=world.charter.password is not None,
    )


def full_details(world: "World") -> dict[str, Any]:
    creator = world.charter.creator
    return msgspec.structs.asdict(listing(world)) | {
        "options": world.charter.options,
        "creator": creator and creator.name,
        "rated": world.is_rated,
        "seeded": world.charter.seed is not None,
        "seats": [
            {
                "seat": seat.number,
                "name": seat.name,
                "bot": seat.bot,
                "connected": bool(seat.session or seat.bot),
                "ready": not seat.is_awaited,
                "rematch": seat.wants_rematch,
            }
            for seat in world.seats
        ],
    }


def roster(world: "World", text: str = "") -> Message:
    clock = world.live.match.clock if world.live else None
    return events.Roster(text, full_details(world), clock).encoded()


def waiting(world: "World") -> str:
    if world.missing <= 0:
        return "Waiting for the others to arrive"
    bot = ", or type: bot" if has_bot(world.rules) else ""
    return f"Waiting for {world.missing} more. A friend can type: join {world.id}{bot}"


def controls(rules: Rules) -> str:
    labels = (
        c.input if c.label.lower() == c.input.lower() else f"{c.input} ({c.label})"
        for c in rules.controls
    )
    return f"Inputs: {', '.join(labels)}" if rules.controls else ""


def start(world: "World", match: Match) -> Message:
    names, lines = [player.name for player in match.state.players], []
    if len(names) > 1 or match.next_due is not None:
        who = "everyone has" if len(world.seats.people) > 1 else "you have"
        lines = [
            f"The match begins: {', '.join(names)}",
            f"Time stands still until {who} sent an input, or the command: ready",
            "Send an input as a datagram, or with the command: play INPUT",
            controls(world.rules) if len(world.rules.controls) <= _LISTED_CONTROLS else "",
        ]
    text = "\n".join(filter(None, lines))
    return events.Start(text, world.id, names, world.is_rated).encoded()


def result(world: int, names: list[str], outcome: Result, receipt: Receipt) -> Message:
    lines = [verdict(names, outcome)]
    for name, (before, after) in zip(names, receipt.ratings, strict=False):
        lines.append(f"{name}: rating {before} to {after}")
    lines.append(
        f"That is record {receipt.record}. Those still seated may use the command: rematch"
    )
    told = outcome.winners, outcome.places, outcome.reason, names, receipt.record, receipt.ratings
    return events.Result("\n".join(lines), world, *told).encoded()
