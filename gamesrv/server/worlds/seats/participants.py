"""Everyone who has had a seat in one match."""

from collections.abc import Mapping

import attrs

from gamesrv.game import Player
from gamesrv.model.identity import Identity

MOST_FORMER = 500


@attrs.define(weakref_slot=False)
class Participants:
    #: The players as the match began, which a replay starts from.
    first_players: list[Player]
    #: By seat: who holds it, or held it last. A bot's seat has None.
    people: list[Identity | None]
    #: Those who held a seat that someone else has taken since, oldest first.
    former: list[Identity] = attrs.Factory(list)

    @property
    def everyone(self) -> list[Identity | None]:
        """The people by seat, followed by the former ones."""
        return [*self.people, *self.former]

    def seat(self, number: int, person: Identity | None) -> None:
        """Note a latecomer, who takes a seat that was given up, or else the next new one."""
        if number == len(self.people):
            self.people.append(person)
            replaced = None
        else:
            replaced = self.people[number]
            self.people[number] = person
        gone = [one for one in (*self.former, replaced) if one and one not in self.people]
        self.former = gone[-MOST_FORMER:]

    def replace(self, stand_ins: Mapping[Identity, Identity]) -> None:
        """Put each of these identities in the place of its key."""
        self.people = [stand_ins.get(one, one) if one else None for one in self.people]
        self.former = [stand_ins.get(one, one) for one in self.former]
