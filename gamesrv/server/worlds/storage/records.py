"""Makes the record of a match that has come to its result, or whose game has failed."""

import attrs

from gamesrv.engine.crashes import no_result
from gamesrv.engine.match import Match
from gamesrv.engine.record import Crash, Record
from gamesrv.game import Player
from gamesrv.protocol import reasons
from gamesrv.server.worlds.guard import Guard


def record_of_result(match: Match, first_players: list[Player], guard: Guard) -> Record:
    """The result stands even if the game fails to sum the match up."""
    record = guard.tolerate(Record.of, match, first_players)
    return record or _without_summary(match, first_players)


def record_of_failure(
    match: Match, first_players: list[Player], guard: Guard, crash: Crash, *, sender_loses: bool
) -> Record:
    """If `sender_loses`, the match is lost by the seat at whose entry the game raised.

    Otherwise it has no result, unless it had come to one before the failure.
    """
    if sender_loses:
        assert crash.entry
        _, kind, seat, _ = crash.entry
        name = match.state.players[seat].name
        reason = reasons.gave_up(name).text if kind == "leave" else reasons.INPUT_BROKE_GAME
        match.overrule(None)
        match.game.finish(match.game._rivals_of(seat), reason)
    elif crash.entry or not _has_sound_result(match, first_players, guard):
        match.overrule(no_result(len(match.state.players)))
    return attrs.evolve(_without_summary(match, first_players), crash=crash)


def _has_sound_result(match: Match, first_players: list[Player], guard: Guard) -> bool:
    return bool(match.state.result and guard.tolerate(_without_summary, match, first_players))


def _without_summary(match: Match, first_players: list[Player]) -> Record:
    return Record.of(match, first_players, has_summary=False)
