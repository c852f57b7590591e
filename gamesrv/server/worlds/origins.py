"""A world's origin: how it came to be, and what follows from that for its players.

To add a kind of origin, subclass `Origin` and have `origin_of` recognise its `WorldSpec`.
"""

from gamesrv.model.identity import Identity
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec


class Origin:
    """A world that someone made with `run`. Other origins say how they differ from it."""

    #: Whether the players and their seats were picked beforehand. Such a match begins only when
    #: all of them have arrived, and is called off if one of them leaves or stays away.
    picks_players = False
    #: Whether the match is rated if the world's spec asks for that.
    may_be_rated = False
    #: Whether the world waits a while for new players once everybody has left.
    outlasts_its_players = True
    #: The refusal for someone who asks for another seat, if the players were picked.
    seat_choice_refusal = "The seats for this match have been chosen"

    def for_match(self, number: int) -> "Origin":
        """The origin that governs a match. A world's first match has the number 1."""
        return self

    def with_latecomers(self) -> "Origin":
        """The origin that governs a match which has begun, and which anyone may still join."""
        return self

    def start_notice(self, *, is_rated: bool, has_teams: bool) -> str:
        """A line for the players as a match begins. It may be empty."""
        if has_teams:
            return "Until someone moves, you may swap sides with: seat TEAM"
        return ""

    def call_off_hint(self, game: str) -> str:
        """What someone at a terminal may type once their match is called off. It may be empty."""
        return ""

    def report_fault(self, services: Services, people: list[Identity]) -> None:
        """Tell whoever arranged the match that these people have made it fall through."""


class Queue(Origin):
    """The match that the queue made."""

    picks_players = True
    may_be_rated = True
    outlasts_its_players = False
    seat_choice_refusal = "The queue has chosen the seats for this match"

    def for_match(self, number: int) -> Origin:
        return self if number == 1 else _AFTER_QUEUE

    def with_latecomers(self) -> Origin:
        # Calling the match off would strand those who have dropped in since.
        return _AFTER_QUEUE

    def start_notice(self, *, is_rated: bool, has_teams: bool) -> str:
        if is_rated:
            return "It is rated, once its time runs"
        return (
            "It is not rated, as with a guest or a bot, in a drop-in game, "
            "or when a pair has met too often"
        )

    def call_off_hint(self, game: str) -> str:
        return f". To find another, use: match {game}"

    def report_fault(self, services: Services, people: list[Identity]) -> None:
        services.penalise(people)


class AfterQueue(Queue):
    """A match in a world that the queue made, whose players are no longer those that it picked."""

    picks_players = False
    may_be_rated = False

    def report_fault(self, services: Services, people: list[Identity]) -> None:
        """Nobody is penalised, since the queue had no part in this match."""


_RUN = Origin()
_QUEUE = Queue()
_AFTER_QUEUE = AfterQueue()


def origin_of(spec: WorldSpec) -> Origin:
    return _QUEUE if spec.creator is None else _RUN
