"""A kind of world is one class. A new kind's tests can follow these."""

import re
from pathlib import Path

from gamesrv.server import worlds
from gamesrv.server.worlds import origins, tenures
from tests.server.harness import ServerCase


class Impatient(tenures.Tenure):
    """A table that frees a seat as soon as its player has gone."""

    def seats_to_free(self, phase, people):
        return [seat for seat in people if seat.is_absent]


class Fleeting(origins.Origin):
    """A world that closes with its last player."""

    outlasts_its_players = False


class KindTests(ServerCase):
    def test_a_tenure_decides_what_absence_costs(self):
        self.patch(tenures, "_TABLE", Impatient())
        ann, bob = self.guests("ann bob")
        self.begin("duel", ann, bob)
        ann.drop()
        self.assertEqual(bob.last("result")["winners"], [1])

    def test_an_origin_decides_whether_an_empty_world_lasts(self):
        ann = self.guest("ann")
        world = self.seat("duel", ann)
        self.patch(origins, "_RUN", Fleeting())
        ann.do("leave")
        self.assertEqual(self.phase(world), "gone")

    def test_only_tenures_ask_how_a_game_holds_its_seats(self):
        server = Path(worlds.__file__).parents[1]
        asking = [
            path.name
            for path in server.rglob("*.py")
            if re.search(r"\.(drop_in|by_correspondence)\b", path.read_text(encoding="utf-8"))
        ]
        self.assertEqual(asking, ["tenures.py"])
