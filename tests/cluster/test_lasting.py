"""Worlds that sleep, and profiles, on several nodes."""

import signal
from functools import partial

import sqlalchemy as sa

from gamesrv.model.storage import ASLEEP
from scripts.launch import RunningServer
from tests.cluster import harness
from tests.server import lasting_games
from tests.waiting import until


class LastingTests(harness.ClusterTestCase):
    def setUp(self):
        self.patch(
            harness, "RunningServer", partial(RunningServer, f"--game={lasting_games.__file__}")
        )
        super().setUp()
        self.anna, self.bert = self.register(0, "anna"), self.register(1, "bert")

    def database(self):
        self.url = super().database()
        return self.url

    def count(self, rows):
        engine = sa.create_engine(self.url.replace("postgresql:", "postgresql+psycopg:"))
        self.addCleanup(engine.dispose)
        with engine.connect() as db:
            return db.scalar(sa.text(f"SELECT count(*) FROM {rows}"))

    def seat_both(self, game):
        world = self.anna.do("run", game)["world"]
        for player in self.anna, self.bert:
            player.do("join", world)
        return world

    def test_a_sleeper_wakes_for_a_player_and_for_its_timer_without_its_first_node(self):
        world = self.seat_both("letters")
        self.anna.do("play", "a")
        for player in self.anna, self.bert:
            player.do("quit")
        until(lambda: self.count(f"worlds WHERE node = {ASLEEP}"))
        self.nodes[0].stop(signal.SIGKILL)

        bert = self.connect(2, "auth", "bert", harness.PASSWORD)
        bert.insist("join", world)
        bert.do("play", "6")
        bert.do("quit")
        anna = self.connect(1, "auth", "anna", harness.PASSWORD)
        [record] = until(lambda: anna.insist("history", "anna")["records"])
        self.assertEqual(record["result"]["reason"], "time ran out")
        self.assertEqual(record["result"]["winners"], [1])
        self.assertEqual(self.count("records"), 1)

    def test_a_profile_is_in_one_match_on_all_nodes(self):
        world = self.seat_both("table")
        self.anna.event("state")
        again = self.connect(2, "auth", "anna", harness.PASSWORD)
        second = self.connect(2, "guest", "cat")
        other = second.do("run", "table")["world"]
        for player in second, again:
            player.do("join", other)
        self.assertIn(f"in the match of world {world}", again.event("refused")["message"])
