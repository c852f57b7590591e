"""The record of a match whose game has failed, and how to make it fail again."""

import traceback

from msgspec.json import decode, encode

from gamesrv.engine.bots import think
from gamesrv.engine.drawings import drawing_of
from gamesrv.engine.match import Entry, Match
from gamesrv.engine.record import Crash, Record, access_of
from gamesrv.engine.rules import Rules, name_of, version_of
from gamesrv.engine.stakes import settle_copy
from gamesrv.game import Options
from gamesrv.game.encoding import to_json
from gamesrv.game.state import Player, Result, sendable
from gamesrv.protocol.reasons import GAME_FAILED

_MOST_CHARACTERS = 1000


def crash_of(error: BaseException, entry: Entry | None) -> Crash:
    text = "".join(traceback.format_exception_only(error)).strip()[:_MOST_CHARACTERS]
    # A lone surrogate in the message could not be stored.
    return Crash(text.encode(errors="replace").decode(), entry)


def no_result(seats: int) -> Result:
    """The result of a match whose game failed: nobody wins, and all share one place."""
    return Result([], [1] * seats, GAME_FAILED)


def unbegun(
    rules: Rules, options: Options, seed: str, players: list[Player], crash: Crash
) -> Record:
    """The record of a match that failed as it was set up."""
    return Record(
        game=name_of(rules),
        version=version_of(rules),
        options=decode(encode(options)),
        players=players,
        duration=0,
        result=no_result(len(players)),
        summary=None,
        seed=seed,
        journal=[],
        access=access_of(rules),
        crash=crash,
    )


def run_into_crash(match: Match, record: Record) -> None:
    """Take a replayed match on through all that a server would do next, until it raises."""
    assert record.crash
    rules = type(match.game)
    match.advance(record.duration)
    if record.crash.entry:
        match.apply(record.crash.entry)
    if rules.tick_rate:
        sendable(to_json(match.game.frame()), "A frame")
    if match.sight:
        match.sight.check()
    for seat in match.game.present:
        view = match.view(seat)
        level = match.state.players[seat].bot
        match.game.turn_for(seat)
        sendable(to_json(drawing_of(rules, decode(view), is_seated=True)), "A drawing")
        if rules.moves(decode(view)) and level:
            rules.bot_delay(decode(view), level)
            think(rules, view, level)
    match.check_profiles()
    match.snapshot()
    if rules.profile_type:
        settle_copy(match)
    if match.state.result:
        Record.of(match, record.players)
