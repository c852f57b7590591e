"""Brings a world under a game's new rules while its author works on them."""

from twisted.logger import Logger

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.packed_journal import from_lines
from gamesrv.engine.rules import Rules, parse_options, seats_of
from gamesrv.engine.versions.version import Version
from gamesrv.game import Refused
from gamesrv.protocol.events import notice
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.world import World

_log = Logger(namespace="gamesrv")


async def reload(lifecycle: Lifecycle) -> None:
    """Bring a world under its game's newest version, playing its match so far again."""
    world = lifecycle.world
    earlier = await _earlier_entries(world)
    newest = world.services.catalog.loaded.get(world.spec.game)
    if newest and newest != world.version and world.phase not in (Phase.OVER, Phase.CLOSED):
        world.guard.run(_reload, lifecycle, newest, earlier)


def tell_broken(world: World) -> None:
    """Tell those in a world that its game's files have changed, but do not load."""
    text = "The game has changed, but does not load, so it stays as it was. The log says why"
    world.audience.tell(notice(Sentence("reload_broken", text)))


async def _earlier_entries(world: World) -> list[Entry] | None:
    """The entries that have left the match's memory, or None if they were too many to keep."""
    services = world.services
    while world.in_play and world.saver.journal_size <= services.limits.journal_bytes:
        live = world.in_play
        size = world.saver.journal_size
        await services.committer.saved()
        lines = await services.journals.so_far(world.id, world.matches) if size else b""
        # A checkpoint may have moved more of them meanwhile.
        if world.in_play is live and world.saver.journal_size == size:
            return from_lines(lines) if len(lines) == size else None
    return None


def _reload(lifecycle: Lifecycle, newest: Version, earlier: list[Entry] | None) -> None:
    world = lifecycle.world
    live = world.in_play
    staying = [seat for seat in world.seats if not seat.is_house_bot]
    spec = world.spec.under(newest.rules, len(staying))
    if not spec:
        text = "The game has changed, but this world's seats or options no longer fit it"
        world.audience.tell(notice(Sentence("reload_unfit", text)))
    elif not live:
        world.clear_table()
        world.announce(Sentence("reloaded", "The game has changed"))
    else:
        try:
            match = _play_again(live, newest.rules, spec, earlier)
        except Refused as refused:
            _log.info("World {id} begins afresh: {why!r}", id=world.id, why=str(refused))
            world.clear_table()
            text = "The game has changed, and the match begins afresh"
            world.audience.tell(notice(Sentence("reload_afresh", text)))
            lifecycle.begin(world.spec.holder)
        except BaseException:
            # This is most likely a slip of the author's, which the next save mends.
            world.services.log_failure("World {id} stays as it was, since this fails", id=world.id)
            text = "The game has changed, but fails on this match, which stays as it was"
            world.audience.tell(notice(Sentence("reload_failed", text)))
        else:
            _replace(lifecycle, live, match)


def _play_again(live: Live, rules: Rules, spec: WorldSpec, earlier: list[Entry] | None) -> Match:
    """Replay a match under new rules. Raises Refused if it no longer fits them."""
    if earlier is None:
        raise Refused("its inputs were too many to keep")
    old = live.match
    if bool(rules.profile_type) != bool(old.game.profile_type):
        raise Refused("its profiles have come or gone")
    if len(old.state.players) > seats_of(rules)[-1]:
        raise Refused("it has more seats than the game now allows")
    match = Match.begin(
        rules,
        parse_options(rules, spec.options),
        old.state.random.seed,
        live.participants.first_players,
    )
    for entry in [*earlier, *old.journal]:
        _, kind, _, _ = entry
        if kind in ("play", "join", "leave", "drop", "return", "lag"):
            match.apply(entry)
    match.advance(old.state.now)
    if match.state.without_profiles().players != old.state.without_profiles().players:
        raise Refused("other players would be left in it")
    # The views and the drawing are made only so that a fault in them shows here.
    for seat in match.game.present:
        match.view(seat)
    # This discards the replay's news, which the players have been told once already.
    match.news()
    match.game.show()
    return match


def _replace(lifecycle: Lifecycle, old: Live, match: Match) -> None:
    world = lifecycle.world
    old.end()
    world.take_newest()
    live = world.host(match, old.participants)
    world.changed()
    world.audience.forget()
    world.rosters.greet()
    text = "The game has changed, and the match so far was played again under it"
    world.announce(Sentence("reload_replayed", text))
    if match.sight:
        # Frames would show the things, but only a state has the new controls and solids.
        for session in world.audience.viewers:
            world.audience.look(session, match)
    if world.phase is Phase.PLAYING:
        live.run()
    elif world.phase is Phase.STARTING:
        live.wake_bots()
    lifecycle.publish()
    lifecycle.review()
