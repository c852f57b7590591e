"""One node on a Clock. The test plays the bus, the leases and another node."""

from types import SimpleNamespace

import msgspec
from twisted.internet.defer import Deferred, succeed
from twisted.trial.unittest import SkipTest

from gamesrv.cluster.messages import Answer, Ask, Do, NodeMessage, Refusal, SessionInfo
from gamesrv.protocol.errors import CommandError
from gamesrv.server.node import Worlds, list_worlds
from gamesrv.server.worlds.verbs import Admit, Join
from tests.server.harness import ServerCase


class OneNodeTests(ServerCase):
    def setUp(self):
        try:
            from gamesrv.cluster import cluster
        except ImportError:
            raise SkipTest("The cluster's tests need txredisapi") from None
        super().setUp()
        self.patch(cluster, "Bus", self.make_bus)
        self.sent, self.batches, self.overdue = [], 0, []
        leases = SimpleNamespace(
            renew=lambda node, seconds: succeed(True),
            enrolled=lambda: succeed({1, 2}),
            adopt_expired=lambda node, overdue: succeed(self.overdue.append(overdue)),
        )
        self.server.peers.join(cluster.RedisCluster(self.server.node, leases, None, "test", 1))
        self.started = self.server.peers.cluster.start()

    def tearDown(self):
        """Remote sessions are not in the registry, so the usual check does not apply."""

    def make_bus(self, clock, address):
        def start(channels, on_message, on_change):
            self.channels = channels
            self.receive = on_message
            self.changed = on_change

        def publish(channel, message):
            if channel == self.channels[0]:
                self.receive(message)
            self.sent += msgspec.msgpack.decode(
                message, type=tuple[int, int, int, list[NodeMessage]]
            )[3]
            return succeed(None)

        self.bus = SimpleNamespace(is_up=False, start=start, publish=publish)
        return self.bus

    def set_redis(self, *, is_up):
        self.bus.is_up = is_up
        self.changed()

    def hear(self, *batch):
        """Gives the answers, by their calls' numbers."""
        self.batches += 1
        self.receive(msgspec.msgpack.encode((2, 0, self.batches, batch)))
        self.wait(0.1)
        kinds = {Answer: "answer", Refusal: "failure"}
        return {one.call: kinds[type(one)] for one in self.sent if type(one) in kinds}

    def test_it_gives_no_list_of_worlds_until_it_has_met_the_others(self):
        self.wait(2)
        self.set_redis(is_up=True)
        self.failureResultOf(
            Deferred.fromCoroutine(list_worlds(self.server.peers, self.server.worlds.sleepers)),
            CommandError,
        )
        self.assertNoResult(self.started)
        self.wait(1)
        self.successResultOf(self.started)
        self.successResultOf(
            Deferred.fromCoroutine(list_worlds(self.server.peers, self.server.worlds.sleepers))
        )

    def test_without_redis_it_lets_the_others_adopt_first(self):
        self.set_redis(is_up=True)
        self.wait(1.5)
        self.assertEqual([bool(seconds) for seconds in self.overdue], [True, False])

    def test_a_seat_does_not_run_out_during_or_just_after_an_outage(self):
        a, b = self.guests("a b")
        world = self.begin("board", a, b)
        a.drop()
        self.wait(59)
        self.set_redis(is_up=True)
        self.wait(2)
        self.assertEqual(self.phase(world), "playing")
        self.wait(30)
        self.assertEqual(b.last("result")["winners"], [1])

    def test_a_message_that_fails_does_not_break_its_batch(self):
        self.set_redis(is_up=True)
        answers = self.hear(Answer(99, None), Ask(1, Worlds()))
        self.assertEqual((answers, len(self.flushLoggedErrors(KeyError))), ({1: "answer"}, 1))

    def test_an_answer_that_cannot_cross_is_a_failure(self):
        self.set_redis(is_up=True)
        self.patch(Worlds, "answer", lambda *_: 2**64)
        self.assertEqual(self.hear(Ask(1, Worlds())), {1: "failure"})
        self.flushLoggedErrors(OverflowError)

    def test_a_remote_session_enters_one_world_at_a_time(self):
        self.set_redis(is_up=True)
        guest = self.guest("a")
        worlds = [guest.do("run", "board")["world"] for _ in range(2)]
        info = SessionInfo.of(guest.session)
        answers = self.hear(
            *(Do(-id, id, info, Admit()) for id in worlds),
            *(Do(id, id, info, Join()) for id in worlds),
        )
        self.assertEqual([answers[id] for id in worlds], ["answer", "failure"])
        self.wait(61)
        self.assertEqual([self.seated(id) for id in worlds], [["a"], []])
