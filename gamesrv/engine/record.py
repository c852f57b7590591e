"""What is kept of a finished match, and how it is played back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import attrs
import msgspec
from msgspec.json import decode, encode

from gamesrv.engine import packed_journal
from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import Rules, can_replay, name_of, options_type, version_of
from gamesrv.game.in_match import given_out
from gamesrv.game.state import Player, Result, sendable
from gamesrv.protocol.reasons import GAME_FAILED

#: This and a number stand in for the name of a deleted account. No real name can hold a `#`.
ERASED = "deleted#"
Access = Literal["all", "replay", "none"]


class CannotReplay(Exception):
    """Says why a record can only be read, not played back."""


@attrs.frozen
class Crash:
    """How a match's game failed. It is stored with the record."""

    error: str
    #: What the game was acting on, if anything came from outside.
    entry: Entry | None


@attrs.frozen
class Record:
    """A finished match, with what it takes to replay it.

    This is a stored format: keep the fields' names, and add fields only with defaults.
    """

    game: str
    #: The version under which the match ended. Any earlier ones are in the journal.
    version: str
    options: dict[str, Any]
    #: The players with whom the match began. Late joiners are in the journal.
    players: list[Player]
    duration: float
    result: Result
    summary: Any
    #: None if it is withheld.
    seed: str | None
    #: None if it is withheld, outgrew its limit, or is long and still packed.
    journal: list[Entry] | None
    #: What anyone may see of the seed and the journal. It is None in a record of format 0001.
    access: Access | None = None
    crash: Crash | None = None
    #: A long journal as it is stored, until `unpacked` is called. JSON leaves this field out,
    #: because of its underscore.
    _long_journal: bytes | None = attrs.field(default=None, repr=False)

    @classmethod
    def of(cls, match: Match, players: list[Player], *, has_summary: bool = True) -> "Record":
        """The record of a finished match that began with these players.

        This raises if the record could not be stored.
        """
        rules = type(match.game)
        state = match.state
        summary = match.game.summary() if has_summary else None
        encoded_summary = sendable(given_out(match.game, summary), "A summary")
        # A game can put anything into its result and its players, so both are read back as a check.
        encoded = sendable(encode((state.result, state.without_profiles().players)), "A result")
        result, _ = decode(encoded, type=tuple[Result, list[Player]])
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
            summary=decode(encoded_summary),
            seed=state.random.seed,
            journal=match.journal[:],
            access=access_of(rules),
        )

    def with_stored_journal(self, stored: bytes) -> "Record":
        """A copy of this record with a journal from the database. A long one stays packed."""
        journal = packed_journal.unpack_if_short(stored)
        if journal is None:
            return attrs.evolve(self, journal=None, long_journal=stored)
        return attrs.evolve(self, journal=journal, long_journal=None)

    def stored_journal(self, earlier: bytes = b"") -> bytes | None:
        """The journal for the database, behind any `earlier` entries, which are JSON lines."""
        if self.journal is None:
            return self._long_journal
        return packed_journal.pack(earlier + packed_journal.to_lines(self.journal))

    @property
    def is_packed(self) -> bool:
        """Whether the record has a long journal, whose entries only `unpacked` gives."""
        return self._long_journal is not None

    def unpacked(self) -> "Record":
        """This record with its whole `journal`. That may take long, so keep it off the reactor."""
        if self._long_journal is None:
            return self
        journal = packed_journal.unpack(self._long_journal)
        return attrs.evolve(self, journal=journal, long_journal=None)

    def under(self, rules: Rules) -> "Record":
        """A copy of this record that names these rules' version, so that they may replay it."""
        return attrs.evolve(self, version=version_of(rules))

    @property
    def versions(self) -> list[str]:
        """The versions that the match was played under, in order."""
        if self.is_packed:
            raise ValueError("The earlier versions are in the journal, so unpack the record first")
        journal = self.journal or []
        earlier = [text for _, kind, _, text in journal if kind == "upgrade"]
        return [*earlier, self.version]


def access_of(rules: Rules) -> Access:
    """What anyone may see of the seed and the journal of this game's finished matches."""
    if rules.secret:
        return "none"
    # `public_journal` is not inherited. Profiles are private, and a journal holds them.
    if vars(rules).get("public_journal") and not rules.profile_type:
        return "all"
    return "replay"


def named_teams(names: Sequence[str], teams: Sequence[str], seats: Iterable[int]) -> list[str]:
    """These seats by team, as in "Red (ann, cy)"."""
    members: dict[str, list[str]] = {}
    for seat in seats:
        members.setdefault(teams[seat], []).append(names[seat])
    return [f"{team} ({', '.join(own)})" for team, own in members.items()]


def verdict(names: list[str], result: Result) -> str:
    """A result in words, such as "ann won: bob gave up". `names` has each seat's name."""
    if result.reason == GAME_FAILED:
        return f"No result: {GAME_FAILED}"
    winners = " and ".join(names[seat] for seat in result.winners)
    if result.teams:
        winners = " and ".join(named_teams(names, result.teams, result.winners))
    if winners:
        text = f"{winners} won"
    elif len(names) > 1:
        text = "A draw"
    else:
        text = "Game over"
    return f"{text}: {result.reason}" if result.reason else text


def team_scores_in_words(result: Result) -> str:
    """The teams' scores from the highest down, as in "Red 2, Blue 1". It is empty without any."""
    ranked = sorted(result.team_scores.items(), key=lambda pair: -pair[1])
    return ", ".join(f"{team} {points}" for team, points in ranked)


def replay(rules: Rules, record: Record, earlier: Sequence[Rules] = ()) -> Iterator[Match]:
    """Play a record back, and yield the match at its start and after each entry, tick and timer.

    The replay stops short of a crash. `earlier` has the versions that the match was upgraded from.
    """
    record = record.unpacked()
    if record.seed is None or record.journal is None:
        raise CannotReplay("This match's inputs are secret, or were too many to keep")
    if not can_replay(rules, record.version):
        raise CannotReplay(f"The game {record.game} has changed since this match was played")
    first, *later = [*earlier, rules]
    options = msgspec.convert(record.options, options_type(first))
    match = Match.begin(first, options, record.seed, record.players)
    yield match
    for entry in record.journal:
        time, kind, _, _ = entry
        yield from _steps(match, time)
        match.apply(entry)
        if kind == "upgrade" and later:
            match = match.upgraded(later.pop(0))
        yield match
    if record.crash:
        just_before_crash = math.nextafter(record.duration, 0)
        yield from _steps(match, just_before_crash)
        return
    yield from _steps(match, record.duration)
    if not match.state.result:
        # A timer may have ended the match between two ticks.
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
    """Run the ticks and timers up to a match time, and yield the match after each."""
    while True:
        due = match.next_due
        if due is None or due > until:
            return
        match.advance(due)
        yield match
