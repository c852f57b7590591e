"""What is kept of a finished match, and how it is played back."""

from collections.abc import Iterator
from typing import Any

import attrs
import msgspec

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import Rules, name_of, options_type, version_of
from gamesrv.game.state import Player, Result


class CannotReplay(Exception):
    """Says why a record can only be read, not played back."""


@attrs.frozen
class Record:
    game: str
    version: str
    options: dict[str, Any]
    #: As the match began. Late joiners are in the journal.
    players: list[Player]
    duration: float
    result: Result
    summary: Any
    #: Either is None when it is withheld; the journal also when it outgrew its limit.
    seed: str | None
    journal: list[Entry] | None

    @classmethod
    def of(cls, match: Match, players: list[Player], *, is_broken: bool = False) -> "Record":
        """The record of a finished match that began with these players."""
        assert match.state.result
        summary = None if is_broken else match.game.summary()
        return cls(
            game=name_of(type(match.game)),
            version=version_of(type(match.game)),
            options=msgspec.to_builtins(match.game.options),
            players=players,
            duration=match.state.now,
            result=msgspec.json.decode(msgspec.json.encode(match.state.result), type=Result),
            summary=msgspec.json.decode(msgspec.json.encode(summary)),
            seed=match.state.random.seed,
            journal=match.journal[:],
        )


def verdict(names: list[str], result: Result) -> str:
    winners = " and ".join(names[seat] for seat in result.winners)
    text = f"{winners} won" if winners else "A draw" if len(names) > 1 else "Game over"
    return f"{text}: {result.reason}" if result.reason else text


def replay(rules: Rules, record: Record) -> Iterator[Match]:
    """The one match, at its start and after each entry, tick and timer."""
    if record.seed is None or record.journal is None:
        raise CannotReplay("This match's inputs are secret, or were too many to keep")
    if record.version != version_of(rules):
        raise CannotReplay(f"The game {record.game} has changed since this match was played")
    options = msgspec.convert(record.options, options_type(rules))
    match = Match.begin(rules, options, record.seed, record.players)
    yield match
    for entry in record.journal:
        yield from _steps(match, entry[0])
        match.apply(entry)
        yield match
    yield from _steps(match, record.duration)
    if not match.state.result:
        # A timer that ended the match between two ticks.
        match.advance(record.duration)
        yield match
    if match.state.result != record.result:
        raise CannotReplay(f"The game {record.game} does not play this match the same way again")


def _steps(match: Match, until: float) -> Iterator[Match]:
    while (due := match.next_due) is not None and due <= until:
        match.advance(due)
        yield match
