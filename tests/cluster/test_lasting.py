"""Worlds that sleep, and profiles, on several nodes."""

import json
import signal
from functools import partial

import sqlalchemy as sa

from gamesrv.model.storage import ASLEEP
from tests.cluster import harness
from tests.server import lasting_games
from tests.support.launch import RunningServer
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
        url = self.url.replace("postgresql:", "postgresql+psycopg:")
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as db:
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

    def test_a_guests_table_outlasts_a_node_out_of_reach_and_goes_when_they_do(self):
        guest, world = self.connect(2, "guest", "cat"), self.anna.do("run", "letters")["world"]
        guest.do("join", world)
        guest.do("join", guest.do("run", "rps")["world"])
        until(lambda: self.count("visits WHERE expires > 0") == 1)
        self.nodes[2].process.send_signal(signal.SIGSTOP)
        until(lambda: self.count("nodes") == 2)
        self.bert.insist("join", world)
        self.assertEqual(self.bert.event("start")["players"], ["cat (guest)", "bert"])

        self.nodes[2].process.send_signal(signal.SIGCONT)
        waiting = self.anna.do("run", "letters")["world"]
        self.anna.do("watch", waiting)
        guest.insist("join", waiting)
        guest.do("quit")
        until(lambda: not self.count(f"seats WHERE world = {waiting}"))
        self.assertEqual(self.count(f"seats WHERE world = {world}"), 2)
        until(lambda: not self.count("visits"))

    def test_a_node_that_stops_takes_its_guests_tables_along(self):
        guest = self.connect(2, "guest", "cat")
        guest.do("join", guest.do("run", "letters")["world"])
        self.nodes[2].stop()
        until(lambda: not self.count("worlds"))

    def test_connections_to_several_nodes_do_not_pass_the_limit_on_seats(self):
        for _ in range(48):
            self.anna.do("join", self.anna.do("run", "letters")["world"])
        connections = [self.connect(n % 3, "auth", "anna", harness.PASSWORD) for n in range(9)]
        worlds = [one.do("run", "letters")["world"] for one in connections]
        for one, world in zip(connections, worlds, strict=True):
            one.send(json.dumps({"cmd": "join", "args": [str(world)]}))
        # Either the join's refusal comes, or this reply, which follows the join.
        errors = [one.request("id").get("error") for one in connections]
        self.assertEqual(errors.count("limit_reached"), 7)
        self.assertEqual(len(self.anna.do("seats")["seats"]), 50)
