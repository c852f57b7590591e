"""What is kept of a finished match, and how it is played back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import attrs
import msgspec
from msgspec.json import decode, encode

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import Rules, can_replay, name_of, options_type, version_of
from gamesrv.game.encoding import to_json
from gamesrv.game.state import Player, Result, sendable

GAME_FAILED = "the game failed"
#: With a number, it stands in for the name of a deleted account. No name can hold a `#`.
ERASED = "deleted#"
Access = Literal["all", "replay", "none"]


class CannotReplay(Exception):
    """Says why a record can only be read, not played back."""


@attrs.frozen
class Crash:
    error: str
    #: What the game was acting on, if anything came from outside.
    entry: Entry | None


@attrs.frozen
class Record:
    """A stored format: keep the fields' names, and add fields only with defaults."""

    game: str
    #: As the match ended. Any earlier ones are in the journal.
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
    #: What anyone may see of those two: all, a replay, or nothing. Format 0001 did not say.
    access: Access | None = None
    crash: Crash | None = None

    @classmethod
    def of(cls, match: Match, players: list[Player], *, has_summary: bool = True) -> "Record":
        """Of a finished match that began with these players. Raises if it could not be stored."""
        rules, state = type(match.game), match.state
        summary = sendable(to_json(match.game.summary() if has_summary else None), "A summary")
        result, _ = decode(
            sendable(encode((state.result, state.without_profiles().players)), "A result"),
            type=tuple[Result, list[Player]],
        )
        seats = range(len(state.players))
        if len(result.places) != len(seats) or not all(seat in seats for seat in result.winners):
            raise ValueError("The result was changed after finish()")
        return cls(
            game=name_of(rules),
            version=version_of(rules),
            options=decode(encode(match.game.options)),
            players=players,
            duration=state.now,
            result=result,
            summary=decode(summary),
            seed=state.random.seed,
            journal=match.journal[:],
            access=access_of(rules),
        )

    def under(self, rules: Rules) -> "Record":
        """As if these rules had made it."""
        return attrs.evolve(self, version=version_of(rules))

    @property
    def versions(self) -> list[str]:
        """Those that it was played under, in order."""
        earlier = [text for _, kind, _, text in self.journal or () if kind == "upgrade"]
        return [*earlier, self.version]


def access_of(rules: Rules) -> Access:
    # Profiles are private, and a journal holds them.
    is_public = vars(rules).get("public_journal") and not rules.profile_type
    return "none" if rules.secret else "all" if is_public else "replay"


def named_teams(names: Sequence[str], teams: Sequence[str], seats: Iterable[int]) -> list[str]:
    """These seats by team, as in "Red (ann, cy)"."""
    members: dict[str, list[str]] = {}
    for seat in seats:
        members.setdefault(teams[seat], []).append(names[seat])
    return [f"{team} ({', '.join(own)})" for team, own in members.items()]


def verdict(names: list[str], result: Result) -> str:
    if result.reason == GAME_FAILED:
        return f"No result: {GAME_FAILED}"
    winners = " and ".join(names[seat] for seat in result.winners)
    if result.teams:
        winners = " and ".join(named_teams(names, result.teams, result.winners))
    text = f"{winners} won" if winners else "A draw" if len(names) > 1 else "Game over"
    return f"{text}: {result.reason}" if result.reason else text


def replay(rules: Rules, record: Record, earlier: Sequence[Rules] = ()) -> Iterator[Match]:
    """The match at its start, and after each entry, tick and timer. It stops short of a crash.

    `earlier` has the versions that the match was upgraded from.
    """
    if record.seed is None or record.journal is None:
        raise CannotReplay("This match's inputs are secret, or were too many to keep")
    if not can_replay(rules, record.version):
        raise CannotReplay(f"The game {record.game} has changed since this match was played")
    first, *later = *earlier, rules
    options = msgspec.convert(record.options, options_type(first))
    match = Match.begin(first, options, record.seed, record.players)
    yield match
    for entry in record.journal:
        yield from _steps(match, entry[0])
        match.apply(entry)
        if entry[1] == "upgrade" and later:
            match = match.upgraded(later.pop(0))
        yield match
    if record.crash:
        yield from _steps(match, math.nextafter(record.duration, 0))
        return
    yield from _steps(match, record.duration)
    if not match.state.result:
        # A timer that ended the match between two ticks.
        match.advance(record.duration)
        yield match
    result = match.state.result
    joined = [decode(text, type=Player) for _, kind, _, text in record.journal if kind == "join"]
    if result and any(player.name.startswith(ERASED) for player in (*record.players, *joined)):
        # The game may have worked the old name into its reason in any way.
        result = attrs.evolve(result, reason=record.result.reason)
    if result != record.result:
        raise CannotReplay(f"The game {record.game} does not play this match the same way again")


def _steps(match: Match, until: float) -> Iterator[Match]:
    while (due := match.next_due) is not None and due <= until:
        match.advance(due)
        yield match
