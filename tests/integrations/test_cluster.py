"""Several nodes with one site."""

import json
from functools import partial

from tests.cluster import harness
from tests.integrations.site import HOOK_SECRET, JWT_TABLE, Site, reply, token
from tests.integrations.test_served import config
from tests.support.launch import RunningServer


class ClusterTests(harness.ClusterTestCase):
    def setUp(self):
        self.site = Site(self, reply)
        table = f'[webhook]\nurl = "{self.site.url}"\nsecret = "{HOOK_SECRET}"\n'
        self.patch(
            harness, "RunningServer", partial(RunningServer, config(self, JWT_TABLE + table))
        )
        super().setUp()

    def test_a_token_that_is_held_on_another_node_stays(self):
        secret = self.connect(0, "login", token()).do("token")["token"]
        laptop = self.connect(1, "login", token())
        for _ in range(25):
            laptop.do("token")
        self.assertTrue(self.connect(2, "id").request("resume", secret)["ok"])

    def test_a_guest_registers_during_a_match_on_another_node_whose_result_is_sent(self):
        anna, bob = self.connect(0, "login", token()), self.connect(1, "guest", "bob")
        other = self.connect(2, "resume", bob.do("token")["token"])
        world = anna.do("run", "board", "players=2")["world"]
        for command in ("join", world), ("ready",):
            anna.insist(*command), bob.insist(*command)
        self.assertEqual(bob.do("register", "bert", harness.PASSWORD)["seats"], [world])
        self.assertIn("as bert", other.event("goodbye")["text"])
        bob.do("leave")
        sent = json.loads(self.site.request()[1])
        self.assertEqual(sent["subjects"], {"anna": "17"})
        [played] = self.connect(2, "login", token()).do("history", "bert")["records"]
        self.assertEqual(played["id"], sent["data"]["id"])
