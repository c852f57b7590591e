"""How a match ends, by its result or by its game's failure, and the record that is left of it."""

import math
from collections.abc import Callable
from typing import cast

import attrs
from twisted.python.failure import Failure

from gamesrv.engine.crashes import crash_of, no_result, unbegun
from gamesrv.engine.match import Entry
from gamesrv.engine.record import Crash, Record, verdict
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Finished, Receipt
from gamesrv.protocol.messages import Message
from gamesrv.server.worlds import announcements
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase, Trigger
from gamesrv.server.worlds.world import World

FAILED = "Sorry, the game has failed, and its world is closed"


def finish(world: World) -> None:
    """Its match has just come to a result."""
    live = world.live
    assert live
    record = world.guard.tolerate(Record.of, live.match, live.players) or _bare_record(live)
    live.store_final_profiles()
    _conclude(world, live, record)


def fail(world: World, failure: Failure, entry: Entry | None) -> None:
    """Its game has raised, at this entry if at any."""
    world.log_fault(failure, entry)
    if (live := world.in_play) and live.stakes:
        # The profiles go back to before the failure, so no result can stand with them.
        live.match.state.result = None
        try:
            _settle_before_failure(live, entry, world.seats.away)
        except BaseException:
            world.log_fault(Failure())
    try:
        _record_crash(world, crash_of(cast(BaseException, failure.value), entry))
    except BaseException:
        world.log_fault(Failure())
    world.close(FAILED)


def _settle_before_failure(live: Live, entry: Entry | None, away: list[int]) -> None:
    """Store the profiles. Whoever set the bug off leaves first, so that it wins them nothing."""
    now = live.match.state.now
    if entry:
        _, _, seat, _ = entry
        live.settle_stakes(now, first=[seat, *away])
    else:
        # A tick or a timer failed at this time, or else something that followed an entry at it.
        senders = [seat for time, _, seat, _ in live.match.journal[-1:] if time == now]
        live.settle_stakes(math.nextafter(now, 0), first=[*senders, *away])


def _record_crash(world: World, crash: Crash) -> None:
    if deal := world.deal:
        world.matches += 1
        record = unbegun(world.rules, world.options, deal.seed, deal.players, crash)
        people = [seat.person for seat in world.seats]
        _store(world, record, people, [player.name for player in deal.players])
    elif live := world.in_play:
        record = _wreck(world, live, crash)
        if record.result == no_result(len(record.result.places)):
            _store(world, record, *live.everyone)
        else:
            _conclude(world, live, record)


def _wreck(world: World, live: Live, crash: Crash) -> Record:
    """A result from before the failure stands."""
    game, state = live.match.game, live.match.state
    if crash.entry or not (state.result and world.guard.tolerate(_bare_record, live)):
        state.result = no_result(len(state.players))
    # Only what someone did can cost them the match.
    _, kind, seat, _ = crash.entry or (0, "", 0, "")
    has_quit = kind == "leave" and (world.is_rated or not game.drop_in)
    if world.is_under_way and (has_quit or (kind == "play" and world.is_rated)):
        state.result, others = None, game._rivals_of(seat)
        game.finish(
            others, f"{live.names[seat]} gave up" if has_quit else "an input broke the game"
        )
    return attrs.evolve(_bare_record(live), crash=crash)


def _bare_record(live: Live) -> Record:
    return Record.of(live.match, live.players, has_summary=False)


def _conclude(world: World, live: Live, record: Record) -> None:
    if world.phase is Phase.STARTING and not world.has_begun_by_moves:
        world.unrate()
        if world.is_queued:
            # With ticks, others may have moved too, and are not at fault.
            last = [seat for _, _, seat, _ in live.match.journal[-1:]]
            enders = [s for s in world.seats if s.has_moved and s.number in last]
            world.services.on_call_off([s.person for s in enders if s.person])
    elif world.is_rated and not _has_anyone_moved(live, record):
        world.unrate()
        # Giving up before the first move must not be a free way to pick a deal or a rival.
        winners = record.result.winners
        losers = [one for seat, one in enumerate(live.people) if one and seat not in winners]
        world.services.on_call_off(losers)
    world.halt()
    world.step(Trigger.RESULT)
    world.outcome = outcome = Message(b"", "")
    names = live.names

    def fill_in(receipt: Receipt) -> None:
        message = announcements.result(world.id, names, record.result, receipt)
        outcome.json, outcome.text = message.json, message.text

    _store(world, record, *live.everyone, fill_in)
    world.audience.tell(outcome)


def _has_anyone_moved(live: Live, record: Record) -> bool:
    """An input that made the game raise is a move too, though the journal does not hold it."""
    failed = record.crash.entry if record.crash else None
    return live.has_moves or (failed is not None and failed[1] == "play")


def _store(
    world: World,
    record: Record,
    people: list[Identity | None],
    names: list[str],
    then: Callable[[Receipt], None] | None = None,
) -> None:
    is_rated, is_private = world.is_rated and world.phase is Phase.OVER, world.spec.is_private
    here = {session.identity for session in world.audience.viewers}
    away = [person for person in people if person and person not in here]
    finished = Finished(
        world.id, world.matches, record, people, names, is_rated, is_private, world.version, away
    )
    world.saver.finish(finished, world.starter, then)
    if away and world.rules.by_correspondence:
        text = f"World {world.id} has a result. {verdict(names, record.result)}"
        world.saver.call_back(away, text)
