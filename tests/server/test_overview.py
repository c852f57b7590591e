"""What an admin sees: people, what worlds cost, kept worlds and stored versions."""

from tests.server.harness import GAMES, VERSIONS, ServerCase


class OverviewTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.root = self.admin()

    def usage(self, *arguments, meanwhile=lambda: None):
        self.assertIsNone(self.root.ask("usage", *arguments))
        meanwhile()
        self.wait(1.01)
        return self.root.replies()[0]["worlds"]

    def test_who_is_on_and_from_where(self):
        self.seat("duel", self.guest("bob", "192.0.2.7"))
        self.guests(" ".join(f"z{n:02}" for n in range(20)))
        telnet = self.connect()
        telnet.send(f"resume {self.root.do('token')['token']}")
        lines = telnet.send("online")
        self.assertEqual(
            [*lines[:2], lines[20]],
            [
                "user bob (guest);192.0.2.7;world 1",
                "user root;127.0.0.1;lobby",
                "For more, use: online * 2",
            ],
        )
        self.assertEqual(len(telnet.send("online * 2")), 2)
        for wanted in "192.0.2.0/24", "192.0.2.7", "BO", "bob (guest)":
            self.assertEqual(telnet.send(f"online {wanted}"), lines[:1])

    def test_an_admin_watches_any_world_but_joins_none(self):
        self.restart(watchers=1)
        root, world = self.again("root"), self.seat("duel password=secret", self.guest("a"))
        self.guest("w").do("watch", world, "secret")
        self.assertEqual(root.error("join", world), "wrong_password")
        root.do("watch", world)
        self.assertEqual(self.details(world)["watchers"], 2)

    def test_the_world_that_takes_the_time_comes_first(self):
        self.begin("duel", *self.guests("a b"))
        c, d = self.guests("c d")
        slow, play = self.begin("duel", c, d), GAMES["duel"].play

        def costly(game, seat, text):
            self.clock.rightNow += 0.1
            play(game, seat, text)

        self.patch(GAMES["duel"], "play", costly)
        first, second = self.usage(meanwhile=lambda: (c.ask("play", "x"), c.ask("play", "x")))
        self.assertEqual((first["world"], round(first["cpu"]), second["cpu"]), (slow, 20, 0))

    def test_ticks_are_timed_and_bytes_are_those_that_readers_get(self):
        self.begin("duel", *self.guests("a b"))
        readers = self.guests("c d w")
        world = self.begin("puyo players=2", *readers[:2])
        readers[2].do("watch", world)
        self.wait(4)
        tick = GAMES["puyo"].tick

        def costly(game):
            self.clock.rightNow += 0.001
            tick(game)

        self.patch(GAMES["puyo"], "tick", costly)
        before = sum(len(one.wire.value()) for one in readers)
        self.root.ask("usage", "bytes", "5")
        self.wait(5)
        sent = sum(len(one.wire.value()) for one in readers) - before
        first, second = self.root.replies()[0]["worlds"]
        self.assertEqual((first["world"], second["bytes_per_second"]), (world, 0))
        self.assertApproximates(first["cpu"], GAMES["puyo"].tick_rate / 10, 0.1)
        self.assertGreater(sent, 1000)
        self.assertApproximates(first["bytes_per_second"] * 5, sent, sent / 50)
        self.assertIsNone(self.server.worlds.by_id[world].guard.meter)

    def test_a_measure_has_a_limit(self):
        self.assertEqual(self.root.error("usage", "cpu", "61"), "invalid_number")

    def test_kept_worlds_and_stored_versions(self):
        world = self.begin("duel", *self.guests("a b"))
        stored = {one["game"]: one for one in self.root.do("versions")["versions"]}
        duel = stored["duel"]
        self.assertEqual((duel["version"], duel["worlds"]), (VERSIONS["duel"].name, 1))
        self.sql("DELETE FROM versions")
        self.restart(games={"rps": VERSIONS["rps"]})
        root = self.again("root")
        [kept] = root.do("kept")["worlds"]
        self.assertEqual((kept["world"], kept["names"]), (world, ["a (guest)", "b (guest)"]))
        root.do("kill", world)
        self.assertEqual(root.do("kept")["worlds"], [])
