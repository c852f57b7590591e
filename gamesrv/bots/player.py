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
    """Plays the bot's moves and yields every event, without end.

    The client must have been made with `drawings`, since those bring the moves on offer.
    """
    schedule = BotSchedule()
    # The newest `state` event that the bot has yet to consider.
    state: Message | None = None
    was_refused = False
    is_move_on_its_way = False
    # Whether the match is waiting for this seat to say `ready`.
    is_awaited = False
    # Whether the game has ticks, and the game and version for which that was looked up.
    is_real_time = False
    known_version = None
    # When the bot may next ask for a view, in a game with ticks.
    look_at = 0.0
    while True:
        wait: float | None = None
        if is_real_time or is_awaited:
            wait = max(0, look_at - time.monotonic())
        # Read all that has arrived, so that the bot thinks only about the newest view.
        while event := client.receive(0 if is_move_on_its_way else wait):
            wait = 0
            kind = event["event"]
            if kind == "state":
                state = event
                if was_refused:
                    # After a refusal, the same view comes again only when an outage is over.
                    schedule.forget_view()
                    was_refused = False
            elif kind == "refused":
                was_refused = True
            elif kind in ("start", "disconnected", "closed"):
                state = None
                schedule.forget_view()
            elif kind == "roster":
                is_awaited = _is_awaited(event["world"], client.name)
                if event["world"]["phase"] == "paused":
                    # The bot's last move may have been lost with the world's node.
                    schedule.forget_view()
            yield event
        if is_move_on_its_way:
            # In real time, a state that came while the bot thought does not show its move yet.
            state = None
            is_move_on_its_way = False

        is_time_to_look = time.monotonic() >= look_at
        if is_time_to_look:
            look_at = time.monotonic() + LOOK_SECONDS
        world = client.world
        if not client.is_connected or not world:
            continue
        phase = world["phase"]
        if phase not in ("starting", "playing", "paused"):
            continue
        version = (world["game"], world["version"])
        if version != known_version:
            with suppress(RequestFailed):
                is_real_time = lobby.game_of(client, world)["tick_rate"] > 0
                known_version = version

        # A request fails when the seat or the connection has just gone. An event will say so.
        with suppress(RequestFailed):
            if is_awaited:
                client.request("ready")
                is_awaited = False
            # Without ticks, the bot moves while the match is still starting, since a rival who
            # never says `ready` gets ready by answering that move.
            if phase == "paused" or (phase == "starting" and is_real_time):
                continue
            if state and _is_asked(schedule, state):
                move = bot(state["data"], state["moves"])
                if move is not None:
                    client.play(move, state["turn"], wait=True)
                    # In real time, the move counts as on its way until the next reading is done.
                    is_move_on_its_way = is_real_time
            state = None
            if is_real_time and is_time_to_look and not is_move_on_its_way:
                # Frames will not do for a view: one may be the public picture, and names no turn.
                client.request("look")


def _is_awaited(world: Message, name: str | None) -> bool:
    """Whether the world's match is waiting for this player to be ready."""
    is_late = any(seat["name"] == name and not seat["ready"] for seat in world["seats"])
    return is_late and world["phase"] in ("starting", "paused")


def _is_asked(schedule: BotSchedule, state: Message) -> bool:
    """Whether this state is new to the bot, and offers it moves."""
    # The data is remembered as text, since the bot may change the view that it is given.
    view = (state["tick"], state["turn"], repr(state["data"]))
    return schedule.asks(view, lambda: state["moves"])
