"""The generator checks what it counts in crowd and near, and counts their bytes."""

import attrs
from msgspec.json import encode
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.load.counts import Counts
from gamesrv.load.crowd import Guests
from gamesrv.load.failure import LoadFailed
from gamesrv.load.network import Network
from gamesrv.load.poller import Poller
from scripts.bench import blobs, workloads
from scripts.bench.blob_players import NearPlayer
from scripts.bench.blobs import IN_SIGHT, Blob
from scripts.bench.colyseus_state import State
from scripts.bench.contenders import endpoint_of, our_server


class CheckTests(SynchronousTestCase):
    def shown(self, spoil=lambda view: None):
        """The counts after 201 frames, in which the player stays in the first area."""
        player = NearPlayer(counts := Counts(), print)
        player.name = "me"
        for tick in range(201):
            corners = [divmod(area, blobs.AREAS_ACROSS) for area in IN_SIGHT[0]]
            pellets = [[(250 * column + tick, 250 * row)] * 32 for row, column in corners]
            view = {"blobs": [Blob("meg", 9, 9), Blob("me", tick, tick)], "pellets": pellets}
            spoil(view)
            player.see_frame(encode({"event": "frame", "tick": tick, "data": view}), tick)
        return counts

    def test_true_views_are_counted(self):
        counts = self.shown()
        self.assertEqual((counts.updates, counts.skipped, counts.wrong), (200, 0, 0))

    def test_false_views_are_noticed(self):
        def race(view):
            view["blobs"][1].x *= 4

        def freeze_pellets(view):
            view["pellets"] = [[(x - x % 250, y) for x, y in area] for area in view["pellets"]]

        for spoil in (
            race,
            freeze_pellets,
            lambda view: view["blobs"].pop(),
            lambda view: view["blobs"].append(Blob("far", 1000, 1000)),
            lambda view: view["pellets"][3].pop(),
        ):
            self.assertGreater(self.shown(spoil).wrong, 0)


class ColyseusTests(SynchronousTestCase):
    def test_patches(self):
        state = State("near")
        # The root's two maps; blob 300, under the key "1"; and its four fields.
        state.apply(bytes.fromhex("0e 8001 8102 ff01 8000a131cd2c01"))
        state.apply(bytes.fromhex("0f ffcd2c01 80a26d65 81ff00 820200 830000"))
        move = bytes.fromhex("0f ffcd2c01 810001 820300")
        state.apply(move)
        self.assertEqual(state.contents(), ([Blob("me", 256, 3, 0)], []))
        self.assertEqual(state.moves_of("me").search(move).groups(), (b"\0\1", b"\3\0"))
        state.apply(bytes.fromhex("0f ff01 4000"))
        self.assertEqual(state.contents(), ([], []))
        self.assertRaises(LoadFailed, state.apply, bytes.fromhex("0f ff09 810000"))


class LiveTests(SynchronousTestCase):
    is_slow = True

    def played(self, server, workload, transport, updates, **keys):
        with Poller() as poller:
            endpoint = attrs.evolve(endpoint_of(server, transport), **keys)
            crowd = Guests(poller, workload, lambda *_: endpoint)
            crowd.seat(1)
            crowd.begin()
            poller.until(lambda: crowd.counts.updates > 10 * workload.size, "frames")
            crowd.counts.take()
            before = poller.received
            poller.until(lambda: crowd.counts.updates > updates, "frames")
            counts, received = crowd.counts.take(), poller.received - before
            crowd.dismiss()
        self.assertEqual(counts.wrong, 0)
        return counts, received / counts.updates

    def test_each_game_and_transport_is_compact(self):
        with our_server() as server:
            for workload, transport in (
                (workloads.CROWD, "signed"),
                (workloads.NEAR, "tcp"),
                (workloads.NEAR_SHARED, "websocket"),
            ):
                counts, size = self.played(server, workload, transport, 1000)
                self.assertTrue(counts.delays)
                self.assertTrue(30 < size < 1000, size)

    def test_a_simulated_network_delays_and_loses(self):
        network = Network(delay=0.05, loss=0.1)
        with our_server() as server:
            counts, _ = self.played(server, workloads.CROWD, "signed", 1000, network=network)
        self.assertGreater(counts.skipped, 30)
        self.assertGreaterEqual(min(counts.delays), 0.1)
