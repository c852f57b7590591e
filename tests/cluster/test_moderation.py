"""An admin's orders, guests' names and a deleted account, on several nodes."""

import subprocess
import sys

from tests.cluster import harness
from tests.waiting import until


class ModerationTests(harness.ClusterTestCase):
    def database(self):
        self.url = super().database()
        return self.url

    def user(self, *words):
        command = [sys.executable, "-m", "gamesrv", "user", *words, "--database", self.url]
        subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL)

    def test_orders_hold_on_every_node_and_after_a_restart(self):
        root, bob = self.register(0, "root"), self.connect(1, "guest", "bob")
        self.user("admin", "root")
        twin = self.connect(2, "guest", "bob")
        names = [one["name"] for one in root.do("online", "bob")["people"]]
        self.assertRegex(" ".join(names), r"^bob \(guest\) bob-\d+ \(guest\)$")
        token = bob.do("token")["token"]
        root.do("mute", "bob", "1h")
        root.do("notice", "Be kind")
        self.assertEqual(bob.request("say", "hi")["error"], "muted")
        twin.do("say", "hi")
        self.nodes[1].stop()
        self.nodes[1].start()
        bob = self.connect(1, "resume", token)
        self.assertEqual(bob.event("notice")["text"], "Notice: Be kind")
        self.assertEqual(bob.request("say", "hi")["error"], "muted")
        root.insist("ban", "bob", "1h")
        self.assertIn("banned for 1 hour", bob.event("goodbye")["text"])

    def test_an_address_ban_gives_up_a_seat_on_another_node(self):
        root, rude = self.register(0, "root"), self.connect(1, "guest", "rude")
        self.user("admin", "root")
        self.duel(root, rude, root)
        reply = root.do("ban", "127.0.0.1", "1h")
        self.assertEqual(reply["people"], 1)
        [record] = until(lambda: root.do("history")["records"])
        self.assertEqual(record["result"]["winners"], [1])

    def test_an_admin_measures_a_world_on_another_node_and_a_delete_reaches_it(self):
        root, gone, bert = (
            self.register(n, name) for n, name in enumerate(["root", "zeb", "bert"])
        )
        self.user("admin", "root")
        world = self.duel(bert, gone, bert)
        self.assertEqual([one["world"] for one in root.do("usage")["worlds"]], [world])
        gone.do("delete", "zeb", harness.PASSWORD)
        self.assertEqual(bert.event("result")["winners"], [1])
        until(lambda: "zeb" not in str([root.do("world", world), root.do("history", "*")]))
