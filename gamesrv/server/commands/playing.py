"""The commands that are used inside a world, and those that choose how its output comes."""

import typing
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from gamesrv.game.state import Level
from gamesrv.protocol.compact import Bases
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import STARTING, Call, Needs, choice, command
from gamesrv.server.worlds.verbs import (
    AddBot,
    ChooseSeat,
    EchoProbe,
    Leave,
    Look,
    Ready,
    Rematch,
    ResendThings,
    StartEarly,
    StepOut,
)

_SILENCE = Reply("")


@command("via <tcp|udp>")
def via(call: Call, channel: str) -> None:
    """Choose where game output goes: to this connection, or by UDP."""
    session = call.session
    wants_udp = choice(channel, "tcp", "udp") == "udp"
    session.via_udp = wants_udp and session.link.takes_udp
    session.rerouted()


@command("play <input...>", Needs.LOGIN)
def play(call: Call, text: str) -> Reply | Coroutine[Any, Any, Reply]:
    """Send an input to your game, as a datagram would."""
    request = call.request
    call.server.worlds.play(call.session, text, request.turn, request.number)
    if request.number is not None:
        numbering = call.session.numbering
        call.session.acknowledge(numbering.last, numbering.shown_from, call.server.clock.seconds())
    return _SILENCE if request.ref is None else _once_saved(call)


async def _once_saved(call: Call) -> Reply:
    if call.session.world:
        await call.session.world.saved(call.session)
    return _SILENCE


@command("ready", Needs.LOGIN, saves=True)
async def ready(call: Call) -> None:
    """Let the match's time run, once the others are ready too."""
    await call.do(Ready())


@command("look", Needs.LOGIN)
async def look(call: Call) -> Reply:
    """See your game again."""
    await call.do(Look())
    return _SILENCE


@command("bot [easy|normal|hard]", Needs.LOGIN, saves=True, spends=STARTING)
async def bot(call: Call, level: str = "") -> None:
    """Put a bot in a free seat of your world."""
    chosen = typing.cast(Level, choice(level, *typing.get_args(Level))) if level else None
    await call.do(AddBot(chosen))


@command("seat <choice...>", Needs.LOGIN, saves=True, spends=STARTING)
async def seat(call: Call, wanted: str) -> None:
    """Choose a team by its name, or a seat by its number, for the coming match."""
    await call.do(ChooseSeat(wanted))


@command("start", Needs.LOGIN, saves=True, spends=STARTING)
async def start(call: Call) -> None:
    """Begin with those who are here. Bots fill any seats that the game still needs."""
    await call.do(StartEarly())


@command("rematch", Needs.LOGIN, saves=True, spends=STARTING)
async def rematch(call: Call) -> None:
    """Play again, unrated, once everyone has asked to."""
    await call.do(Rematch())


@command("leave", Needs.LOGIN, saves=True)
async def leave(call: Call) -> None:
    """Leave your world or the queue, giving up a running match."""
    call.server.matchmaker.remove(call.session)
    if call.session.world:
        await call.do(Leave())


@command("quit")
async def quit(call: Call) -> Reply:
    """Close the connection. That gives up any match, except by correspondence."""
    # If the session cannot step out just now, its seat runs out as after a lost connection.
    if call.session.world and not call.server.committer.write_error:
        with suppress(CommandError):
            await call.do(StepOut())
    await call.server.committer.drained()
    return Reply(is_last=True)


@command("drawings <on|off>")
def drawings(call: Call, switch: str) -> None:
    """For programs: add the text drawing and the moves to each state and frame."""
    call.session.drawings = choice(switch, "on", "off") == "on"
    call.session.rerouted()


@command("frames <compact|things|whole>")
async def frames(call: Call, form: str) -> None:
    """For programs: take large frames, or the things of a space, as what has changed."""
    session = call.session
    form = choice(form, "compact", "things", "whole")
    if form == "things" and session.takes_things:
        # The client has missed an update. Its routes are as they were, so nobody else need know.
        if session.world:
            await call.do(ResendThings())
        return
    if form == "things":
        session.takes_things = True
    elif form == "compact":
        session.bases = Bases()
    else:
        session.bases = None
        session.takes_things = False
    session.rerouted()


@command("acks <short|whole>")
def acks(call: Call, form: str) -> None:
    """For programs: take only the newest ack, in a short form, together with the next frame."""
    call.session.takes_short_acks = choice(form, "short", "whole") == "short"
    call.session.rerouted()


@command("echo <number>")
async def echo(call: Call, number: str) -> None:
    """For programs: answer a lag_probe event."""
    # A probe may cross its world's end on the way, which is no mistake of the client's.
    if call.session.world:
        with suppress(CommandError):
            await call.do(EchoProbe(number))


@command("key", Needs.LOGIN)
def key(call: Call) -> Reply:
    """For programs: get the key that signs your datagrams. Plain ones then no longer count."""
    if not call.session.link.takes_udp:
        raise CommandError("no_udp", "This connection has no UDP channel")
    key = call.server.sessions.key_for(call.session).hex()
    return Reply(f"key {key}", {"key": key})
