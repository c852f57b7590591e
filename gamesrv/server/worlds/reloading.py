"""Brings a world under a game's new rules while its author works on them."""

import attrs
import msgspec

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import parse_options
from gamesrv.engine.version import Version
from gamesrv.model.storage import Journals
from gamesrv.protocol.events import notice
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.world import World

_ENTRIES: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)


async def reload(world: World, journals: Journals) -> None:
    earlier = await _earlier_entries(world, journals)
    newest = world.services.catalog.games.get(world.spec.game)
    if newest and newest != world.version and world.phase not in (Phase.OVER, Phase.CLOSED):
        world.guard.run(_reload, world, newest, earlier)


async def _earlier_entries(world: World, journals: Journals) -> list[Entry] | None:
    """Those that have left the match's memory, unless they were too many to keep."""
    services = world.services
    while world.in_play and world.saver.journal_size <= services.limits.journal_bytes:
        before = world.in_play, world.saver.journal_size
        await services.committer.saved()
        lines = await journals.so_far(world.id, world.matches) if before[1] else b""
        # A checkpoint may have moved more of them meanwhile.
        if before == (world.in_play, world.saver.journal_size):
            return _ENTRIES.decode_lines(lines) if len(lines) == before[1] else None
    return None


def _reload(world: World, newest: Version, earlier: list[Entry] | None) -> None:
    live, was_playing = world.in_play, world.phase is Phase.PLAYING
    if not world.spec.under(newest.rules, len(world.seats)):
        text = "The game has changed, but this world's seats or options no longer fit it"
    elif not live:
        world.clear_table()
        text = "The game has changed"
    elif earlier is not None and (match := _play_again(world, live, newest, earlier)):
        live.end()
        world.take_newest()
        former, live = live.former, world.host(match, live.players, live.people)
        live.former = former
        world.changed()
        world.audience.forget()
        world.announce("The game has changed, and the match so far was played again under it")
        if was_playing:
            live.run()
        elif world.phase is Phase.STARTING:
            live.wake_bots()
        live.publish()
        return
    else:
        world.clear_table()
        world.audience.tell(notice("The game has changed, and the match begins afresh"))
        world.begin(world.spec.holder)
        return
    world.announce(text)


def _play_again(world: World, live: Live, newest: Version, earlier: list[Entry]) -> Match | None:
    old, spec = live.match, world.spec.under(newest.rules, len(world.seats))
    assert spec
    try:
        options = parse_options(newest.rules, spec.options)
        match = Match.begin(newest.rules, options, old.state.random.seed, live.players)
        for entry in [*earlier, *old.journal]:
            if entry[1] in ("play", "join", "leave", "drop", "return"):
                match.apply(entry)
        match.advance(old.state.now)
    except BaseException:
        return None
    # All of it has been told once already.
    match.news()
    match.game.show()
    players = [attrs.astuple(player) for player in match.state.players]
    return match if players == [attrs.astuple(player) for player in old.state.players] else None
