"""A world's tenure: how its players hold their seats, and what absence and leaving cost them.

To add a kind of tenure, subclass `Tenure` and have `tenure_of` recognise its games.
"""

from gamesrv.engine.rules import Rules, has_bot, seats_of
from gamesrv.model.quotas import Holder
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seats import lineup
from gamesrv.server.worlds.seats.seating import Seat


class Tenure:
    """A table, whose players play a match through in one sitting.

    Other tenures say how they differ from it.
    """

    #: Whether people may take a seat while a match runs.
    takes_latecomers = False
    #: Whether a match depends on each of its players. It then waits for all of them, at its start,
    #: after a pause and for a rematch, and whoever walks away from it has given up.
    needs_every_player = True
    #: Whether the queue may make rated matches.
    may_be_rated = True
    #: Whether a match for profiles begins only while each of its players is connected.
    stakes_need_presence = True
    #: Whether a leaver's profile is stored and free at once, and not only at the match's end.
    frees_profiles_on_leaving = False
    #: Whether a match goes on while its players are elsewhere. Their seats then count against a
    #: limit for each person, and they are called back for their moves and for the result.
    has_lasting_seats = False
    #: Whether the world leaves memory while nobody is in it, and sleeps in the database.
    may_sleep = False
    #: Whether a bot's seat counts as free, since the bot leaves when a person needs it.
    bots_give_way = False
    #: Whether the server's own bots fill a match up to its game's `fill_with_bots`.
    has_house_bots = False
    #: Whether those who gave up their seats before a result are told of it at their next login.
    tells_leavers_the_result = True

    def players_wanted(self, rules: Rules, asked_for: int, matches: int) -> int:
        """How many players a world that has had so many matches waits for before the next."""
        return asked_for

    def opens_for_one(self, rules: Rules) -> bool:
        """Whether the queue gives someone a world at once, without waiting for a rival."""
        return False

    def may_run(self, people: list[Seat], *, has_begun_by_moves: bool) -> bool:
        """Whether the time of a starting or paused match may run."""
        return has_begun_by_moves or not any(seat.is_awaited for seat in people)

    def start_notice(self, people: int, *, has_ticks: bool) -> str:
        """Tells the players what `may_run` waits for."""
        return _time_stands_still("everyone has", people, has_ticks=has_ticks)

    def keeps_seats(self, phase: Phase) -> bool:
        """Whether those who are away keep their seats for any length of time."""
        return False

    def seats_to_free(self, phase: Phase, people: list[Seat]) -> list[Seat]:
        """The seats that are given up at once, without the usual time to return."""
        return []

    def waits_when_empty(self, matches: int) -> bool:
        """Whether an empty world that has had so many matches waits a while before it closes."""
        return True

    def lacking_teams(self, rules: Rules, seats: list[Seat]) -> list[str]:
        """The team of each further player without whom these seats cannot begin."""
        return lineup.lacking(rules, seats) if rules.seat_teams else []

    def fillers(self, rules: Rules, seats: list[Seat]) -> int:
        """How many bots a match needs besides these seats."""
        if has_bot(rules):
            return len(lineup.lacking(rules, seats))
        return lineup.shortfall(rules, len(seats))

    def holder_of_fillers(self, starter: Holder) -> Holder:
        """Whose limits the bots count against that fill up a table for this starter."""
        return starter


class DropIn(Tenure):
    """An arena, which people enter and leave while its match runs."""

    takes_latecomers = True
    needs_every_player = False
    # Whoever drops in later would upset any rating.
    may_be_rated = False
    # One absent player must not keep everyone else out.
    stakes_need_presence = False
    frees_profiles_on_leaving = True
    bots_give_way = True
    tells_leavers_the_result = False

    def players_wanted(self, rules: Rules, asked_for: int, matches: int) -> int:
        """Only the first round waits for all who were asked for. Others can drop in later."""
        if matches == 0:
            return asked_for
        return 1 if self.opens_for_one(rules) else seats_of(rules)[0]

    def opens_for_one(self, rules: Rules) -> bool:
        return seats_of(rules)[0] == 1 or has_bot(rules)

    def may_run(self, people: list[Seat], *, has_begun_by_moves: bool) -> bool:
        return has_begun_by_moves or not all(seat.is_awaited for seat in people)

    def start_notice(self, people: int, *, has_ticks: bool) -> str:
        return _time_stands_still("someone has", people, has_ticks=has_ticks)

    def lacking_teams(self, rules: Rules, seats: list[Seat]) -> list[str]:
        """None is lacking, since players are moved to make the teams even."""
        return []

    def fillers(self, rules: Rules, seats: list[Seat]) -> int:
        return lineup.shortfall(rules, len(seats))


class Filled(Tenure):
    """A table at which house bots take the seats that are empty when a match begins."""

    has_house_bots = True

    def holder_of_fillers(self, starter: Holder) -> Holder:
        """House bots count against an address, but against no person."""
        _, address = starter
        return None, address


class FilledDropIn(Filled, DropIn):
    """An arena in which house bots take the seats that people leave empty, at any time."""


class Correspondence(Tenure):
    """A match that may take days, in which each player looks in when it is their move."""

    stakes_need_presence = False
    has_lasting_seats = True
    may_sleep = True

    def may_run(self, people: list[Seat], *, has_begun_by_moves: bool) -> bool:
        return True

    def start_notice(self, people: int, *, has_ticks: bool) -> str:
        return "Time runs, and your seat is kept while you are away. To give up, use: leave"

    def keeps_seats(self, phase: Phase) -> bool:
        return phase is not Phase.OVER

    def seats_to_free(self, phase: Phase, people: list[Seat]) -> list[Seat]:
        # Otherwise a newcomer could begin another long match with someone who never agreed to it.
        if phase is Phase.OVER:
            return [seat for seat in people if seat.is_absent]
        return []

    def waits_when_empty(self, matches: int) -> bool:
        # Thousands of matches may end with nobody there.
        return matches == 0


class FilledCorrespondence(Filled, Correspondence):
    """A match by correspondence whose table house bots fill."""


def _time_stands_still(who_has: str, people: int, *, has_ticks: bool) -> str:
    if people == 1:
        who_has = "you have"
    text = f"Time stands still until {who_has} sent an input, or the command: ready"
    if people > 2 and not has_ticks:
        text += ", or two of you have moved"
    return text


_TABLE = Tenure()
_FILLED_TABLE = Filled()
_DROP_IN = DropIn()
_FILLED_DROP_IN = FilledDropIn()
_CORRESPONDENCE = Correspondence()
_FILLED_CORRESPONDENCE = FilledCorrespondence()


def tenure_of(rules: Rules) -> Tenure:
    if rules.drop_in:
        return _FILLED_DROP_IN if rules.fill_with_bots else _DROP_IN
    if rules.by_correspondence:
        return _FILLED_CORRESPONDENCE if rules.fill_with_bots else _CORRESPONDENCE
    return _FILLED_TABLE if rules.fill_with_bots else _TABLE
