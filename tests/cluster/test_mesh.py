"""Nodes on a Clock, and a Redis that may lose any message."""

import random
from itertools import pairwise

from twisted.internet.defer import succeed
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.cluster.mesh import Mesh
from gamesrv.cluster.messages import Play


class Member:
    """A mesh, its bus, and what it has told its owner."""

    is_up = True

    def __init__(self, case, node):
        self._case, self.heard, self.reconnects = case, [], 0
        self.mesh = Mesh(
            case.clock,
            self,
            "test",
            node,
            lambda peer, batch: self.heard.extend(
                (peer.node, one.turn or one.text) for one in batch
            ),
            lambda peer: self.heard.append((peer.node, "lost")),
            lambda: self.heard.append("goodbye"),
        )

    def publish(self, channel, message):
        for member in self._case.members:
            if channel in member.mesh.channels and not self._case.drops(self, member):
                self._case.clock.callLater(0.001, member.mesh.received, message)
        return succeed(None)

    def reconnect(self):
        self.reconnects += 1
        self._case.clock.callLater(0, self._set_up, False)
        self._case.clock.callLater(0.25, self._set_up, True)

    def _set_up(self, is_up):
        self.is_up = is_up
        self.mesh.bus_changed()

    def send(self, to, content):
        self.mesh.live(to).send(
            Play(0, content, None, 0) if isinstance(content, str) else Play(0, "", content, 0)
        )

    @property
    def sees(self):
        return sorted(peer.node for peer in self.mesh.live_peers)


class MeshTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.members = self.a, self.b, self.c = [Member(self, node) for node in range(3)]
        self.mend()
        for member in self.members:
            member.mesh.bus_changed()
        self.wait(0.1)

    def mend(self):
        self.drops = lambda sender, receiver: False

    def wait(self, seconds):
        self.clock.pump([0.01] * round(seconds * 100))

    def assert_whole(self):
        self.assertEqual([member.sees for member in self.members], [[1, 2], [0, 2], [0, 1]])

    def test_nodes_meet_at_once_and_stay_together(self):
        self.assert_whole()
        self.wait(5)
        self.assertEqual([(one.heard, one.reconnects) for one in self.members], [([], 0)] * 3)

    def test_after_a_gap_both_hear_of_the_loss_and_nothing_more_of_that_epoch(self):
        self.drops = lambda sender, receiver: True
        self.a.send(1, "dropped")
        self.wait(0.02)
        self.mend()
        self.a.send(1, "after the gap")
        self.wait(0.1)
        self.a.send(1, "anew")
        self.wait(0.1)
        self.assertEqual(self.b.heard, [(0, "lost"), (0, "anew")])
        self.assertEqual((self.a.heard, self.c.heard), ([(1, "lost")], []))

    def test_a_silent_node_is_lost_and_met_again_even_once_forgotten(self):
        self.drops = lambda sender, receiver: sender is self.a
        self.wait(2)
        self.assertEqual((self.b.heard, self.b.sees), ([(0, "lost")], [2]))
        self.clock.pump([0.25] * 2500)
        self.mend()
        self.wait(1)
        self.assert_whole()

    def test_a_node_that_hears_the_others_but_cannot_publish_reconnects(self):
        self.drops = lambda sender, receiver: sender is self.a
        self.wait(2)
        self.assertEqual([bool(one.reconnects) for one in self.members], [True, False, False])

    def test_a_stall_blames_nobody(self):
        self.clock.advance(60)
        self.wait(1)
        self.assertEqual([one.heard for one in self.members], [[]] * 3)

    def test_last_words_come_before_a_goodbye(self):
        self.a.send(1, "last")
        self.a.mesh.leave()
        self.wait(1)
        self.assertEqual(self.b.heard, [(0, "last"), (0, "lost"), "goodbye"])
        self.assertEqual(self.b.sees, [2])

    def test_a_shunned_node_is_met_again_only_under_a_new_number(self):
        self.b.mesh.shun(self.b.mesh.live(0))
        self.wait(3)
        self.assertEqual((self.a.sees, self.b.sees), ([2], [2]))
        self.a.mesh.become(3)
        self.wait(1)
        self.assertEqual(self.b.sees, [2, 3])

    def test_a_number_that_cannot_cross_costs_its_batch_nothing(self):
        for content in "before", 2**64, "after":
            self.a.send(1, content)
        self.wait(1)
        self.assertEqual(self.b.heard, [(0, "before"), (0, "after")])

    def test_under_random_loss_no_gap_goes_untold_and_epochs_converge(self):
        sent = 0
        for seed in range(20):
            chance = random.Random(seed)
            rate = chance.choice([0.02, 0.2, 0.6])
            self.drops = lambda *_, chance=chance, rate=rate: chance.random() < rate
            for _ in range(300):
                if self.a.mesh.live(1):
                    self.a.send(1, sent := sent + 1)
                self.wait(0.01)
            self.mend()
            self.wait(2)
            self.assert_whole()
            self.assertEqual(self.a.mesh.live(1).epoch, self.b.mesh.live(0).epoch)
        heard = [content for node, content in self.b.heard if node == 0]
        steps = {b - a for a, b in pairwise(heard) if "lost" not in (a, b)}
        self.assertEqual(steps, {1})
        self.assertIn("lost", heard)
