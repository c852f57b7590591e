"""Where the queue leads those who search for a drop-in game."""

from collections.abc import Iterable

import attrs

from gamesrv.engine.rules import Rules, seats_of
from gamesrv.server.matchmaking.tickets import Ticket
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.world import World

# A search waits at most this long for a world that is about to open, which may yet fall through.
_PATIENCE_SECONDS = 2


@attrs.frozen
class Arena:
    """A public world that anyone may drop into."""

    world: int
    #: How many of its players are people who are there or on their way.
    people: int
    #: How many more people it can take. A bot's seat counts as free.
    room: int


@attrs.frozen
class ArenaOffer:
    """What one node has of a drop-in game.

    It is all from one moment. So a search that is on its way into a new world shows in one of these
    fields, and no other node opens a second world beside that one.
    """

    arenas: list[Arena]
    tickets: list[Ticket]
    #: Whether a search has been claimed for a world, or a world is about to begin its first match.
    is_opening: bool


def offer_of(
    game: str, worlds: Iterable[World], tickets: list[Ticket], *, has_claims: bool
) -> ArenaOffer:
    """A node's offer for a game, from all of its worlds and free tickets."""
    arenas = []
    is_opening = has_claims
    for world in worlds:
        spec = world.spec
        if spec.game != game or spec.is_private or spec.seed is not None or not world.has_room:
            continue
        people = sum(not seat.is_absent for seat in world.seats.people)
        # Were a world of absent players passed over, each guest who came and went would leave one.
        can_be_played = people or world.phase is Phase.PLAYING or _suits_one(world)
        if world.is_gathering:
            is_opening = True
        elif world.matches and can_be_played:
            room = seats_of(world.rules)[-1] - len(world.seats.people)
            arenas.append(Arena(world.id, people, room))
    return ArenaOffer(arenas, [one for one in tickets if one.game == game], is_opening)


def _suits_one(world: World) -> bool:
    """Whether a newcomer could play in a world in which all the people are away."""
    return bool(world.live) and world.tenure.opens_for_one(world.rules)


def best_first(offers: list[ArenaOffer]) -> list[Arena]:
    """Every arena, beginning with the one that has the most people, and of those, the oldest."""
    arenas = [arena for offer in offers for arena in offer.arenas]
    return sorted(arenas, key=lambda arena: (-arena.people, arena.world))


def founders(rules: Rules, offers: list[ArenaOffer], queue: list[Ticket]) -> list[Ticket]:
    """Those of a queue, which is oldest first, who get a new world together now."""
    is_opening = any(offer.is_opening for offer in offers)
    if not queue or (is_opening and queue[0].waited < _PATIENCE_SECONDS):
        return []
    full_tables = [size for size in seats_of(rules) if size <= len(queue)]
    return queue[: max(full_tables, default=len(queue))]
