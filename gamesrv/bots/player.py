"""Lets a bot play the seat that a client holds."""

import time
from collections.abc import Iterator
from contextlib import suppress

from gamesrv.bots.file import Bot
from gamesrv.client import lobby
from gamesrv.client.client import Client
from gamesrv.client.errors import RequestFailed
from gamesrv.engine.bots import LOOK_SECONDS, BotSchedule
from gamesrv.protocol.requests import Message


def let_play(client: Client, bot: Bot) -> Iterator[Message]:
    """Yields every event, without end. The client needs `drawings`, which bring the moves."""
    state: Message | None = None
    schedule, is_awaited, look_at = BotSchedule(), False, 0.0
    version, is_real_time, was_refused = None, False, False
    while True:
        wait = max(0, look_at - time.monotonic()) if is_real_time or is_awaited else None
        # All that has arrived, so that the bot thinks only about the newest view.
        while event := client.receive(0 if schedule.is_answering else wait):
            wait = 0
            if event["event"] == "state":
                state = event
                if was_refused:
                    # After a refusal, the same view comes again only when an outage is over.
                    schedule.seen, was_refused = None, False
            elif event["event"] == "refused":
                was_refused = True
            elif event["event"] in ("start", "disconnected", "closed"):
                state, schedule.seen = None, None
            elif event["event"] == "roster":
                is_awaited = _is_awaited(event["world"], client.name)
                if event["world"]["phase"] == "paused":
                    # Its last move may have been lost with the world's node.
                    schedule.seen = None
            yield event
        if schedule.is_answering:
            # In real time, a state that came while the bot thought does not show its move yet.
            state, schedule.is_answering = None, False
        is_time, phase = time.monotonic() >= look_at, client.world and client.world["phase"]
        if is_time:
            look_at = time.monotonic() + LOOK_SECONDS
        if not client.is_connected or phase not in ("starting", "playing", "paused"):
            continue
        if (world := client.world) and version != (wanted := (world["game"], world["version"])):
            with suppress(RequestFailed):
                version, is_real_time = wanted, lobby.game_of(client, world)["tick_rate"] > 0
        # A request fails when the seat or the connection has just gone. An event will say so.
        with suppress(RequestFailed):
            if is_awaited:
                client.request("ready")
                is_awaited = False
            # Without ticks, a rival who never says `ready` gets ready by answering this move.
            if phase == "paused" or (phase == "starting" and is_real_time):
                continue
            if state and _is_asked(schedule, state):
                move = bot(state["data"], state["moves"])
                schedule.is_answering = False
                if move is not None:
                    client.play(move, state["turn"], wait=True)
                    # In real time, it is on its way until what came meanwhile has been read.
                    schedule.is_answering = is_real_time
            state = None
            if is_real_time and is_time and not schedule.is_answering:
                # A frame may be the public one, and names no turn.
                client.request("look")


def _is_awaited(world: Message, name: str | None) -> bool:
    is_late = any(seat["name"] == name and not seat["ready"] for seat in world["seats"])
    return is_late and world["phase"] in ("starting", "paused")


def _is_asked(schedule: BotSchedule, state: Message) -> bool:
    # As text, since the bot may change the view that it is given.
    view = state["tick"], state["turn"], repr(state["data"])
    return schedule.asks(view, lambda: state["moves"])
