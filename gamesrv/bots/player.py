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
from gamesrv.protocol.situation import view_in


def let_play(client: Client, bot: Bot) -> Iterator[Message]:
    """Plays the bot's moves and yields every event, without end.

    The client must have been made with `drawings`, since those bring the moves on offer.
    """
    player = _Player(client, bot)
    while True:
        yield from player.read_events()
        player.act()


class _Player:
    """Takes turns at reading what the server has sent, and at having the bot answer it."""

    def __init__(self, client: Client, bot: Bot) -> None:
        self._client = client
        self._bot = bot
        self._schedule = BotSchedule()
        #: The newest `state` event that the bot has yet to consider.
        self._state: Message | None = None
        #: Whether a move has been refused since the last `state` event.
        self._was_refused = False
        self._is_move_on_its_way = False
        #: Whether the match is waiting for this seat to say `ready`.
        self._is_awaited = False
        #: Whether the game has ticks, and the game and version for which that was looked up.
        self._is_real_time = False
        self._known_version: tuple[str, str] | None = None
        #: When the bot may next ask for a view, in a game with ticks.
        self._look_at = 0.0

    def read_events(self) -> Iterator[Message]:
        """Yields all that has arrived, so that the bot thinks only about the newest view."""
        event = self._client.receive(self._longest_wait())
        while event:
            self._note(event)
            yield event
            event = self._client.receive(0)
        if self._is_move_on_its_way:
            # In real time, a state that came while the bot thought does not show its move yet.
            self._state = None
            self._is_move_on_its_way = False

    def act(self) -> None:
        """Does whatever is due: saying `ready`, playing a move, or asking for a view."""
        is_time_to_look = time.monotonic() >= self._look_at
        if is_time_to_look:
            self._look_at = time.monotonic() + LOOK_SECONDS
        client = self._client
        world = client.world
        if not client.is_connected or not world:
            return
        phase = world["phase"]
        if phase not in ("starting", "playing", "paused"):
            return
        self._look_up_game(world)
        # A request fails when the seat or the connection has just gone. An event will say so.
        with suppress(RequestFailed):
            if self._is_awaited:
                client.request("ready")
                self._is_awaited = False
            # Without ticks, the bot moves while the match is still starting, since a rival who
            # never says `ready` gets ready by answering that move.
            if phase == "paused" or (phase == "starting" and self._is_real_time):
                return
            if self._state and _is_asked(self._schedule, self._state):
                self._answer(self._state)
            self._state = None
            if self._is_real_time and is_time_to_look and not self._is_move_on_its_way:
                # Frames will not do for a view: one may be the public picture, and names no turn.
                client.request("look")

    def _longest_wait(self) -> float | None:
        """The seconds to wait for an event, or None if there is nothing to do without one."""
        if self._is_move_on_its_way:
            return 0
        if self._is_real_time or self._is_awaited:
            return max(0, self._look_at - time.monotonic())
        return None

    def _note(self, event: Message) -> None:
        kind = event["event"]
        if kind == "state":
            self._state = event
            if self._was_refused:
                # After a refusal, the same view comes again only when an outage is over.
                self._schedule.forget_view()
                self._was_refused = False
        elif kind == "refused":
            self._was_refused = True
        elif kind in ("start", "disconnected", "closed"):
            self._state = None
            self._schedule.forget_view()
        elif kind == "roster":
            self._is_awaited = _is_awaited(event["world"], self._client.name)
            if event["world"]["phase"] == "paused":
                # The bot's last move may have been lost with the world's node.
                self._schedule.forget_view()

    def _look_up_game(self, world: Message) -> None:
        """Finds out whether the world's game has ticks, unless that is known."""
        version = (world["game"], world["version"])
        if version != self._known_version:
            with suppress(RequestFailed):
                self._is_real_time = lobby.game_of(self._client, world)["tick_rate"] > 0
                self._known_version = version

    def _answer(self, state: Message) -> None:
        move = self._bot(view_in(state), state["moves"])
        if move is not None:
            self._client.play(move, state["turn"], wait=True)
            # In real time, the move counts as on its way until the next reading is done.
            self._is_move_on_its_way = self._is_real_time


def _is_awaited(world: Message, name: str | None) -> bool:
    """Whether the world's match is waiting for this player to be ready."""
    is_late = any(seat["name"] == name and not seat["ready"] for seat in world["seats"])
    return is_late and world["phase"] in ("starting", "paused")


def _is_asked(schedule: BotSchedule, state: Message) -> bool:
    """Whether this state is new to the bot, and offers it moves."""
    # The data is remembered as text, since the bot may change the view that it is given.
    view = (state["tick"], state["turn"], repr(view_in(state)))
    return schedule.asks(view, lambda: state["moves"])
