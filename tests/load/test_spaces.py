"""The generator takes a space's updates as the client libraries do, and checks them."""

import random

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.load.client import TRANSPORTS
from gamesrv.load.counts import Counts
from gamesrv.load.crowd import Guests
from gamesrv.load.player import Player
from gamesrv.load.poller import Poller
from gamesrv.protocol import things
from gamesrv.protocol.things import ADD, FOLLOWED, KIND, SET, TURN, WHOLE, Content
from gamesrv.protocol.things_reader import WholeScene
from scripts.bench import blobs, workloads
from scripts.bench.blob_players import CrowdPlayer
from scripts.bench.contenders import endpoint_of, our_server
from scripts.bench.followed_scene import FollowedScene
from scripts.bench.race import Series, relative_to, versus
from scripts.bench.wide import spaces
from scripts.bench.wide.skimmers import Skimmers
from tests.load.test_live import load

KINDS = [KIND, 0, "Blob", ["name", "score"], KIND, 1, "Pellet", []]


class ReadingTests(SynchronousTestCase):
    def test_a_change_of_things_is_a_changed_view(self):
        counts = Counts()
        player = Player(counts, print)
        for now, x in enumerate([1, 1, 2, 2, 3], 1):
            frame = {"tick": now, "data": {}, "things": {"1": x}, "followed": "1", "space": {}}
            player.see_things(frame, now)
        self.assertEqual((counts.updates, counts.gaps), (2, [2]))

    def test_the_cheap_reading_agrees_with_the_whole_one(self):
        chance = random.Random(1)

        def lengths():
            return chance.randrange(-99, 99), chance.randrange(-99, 99)

        cheap = FollowedScene()
        whole = WholeScene()
        records = [WHOLE, 5, *KINDS, ADD, 2, 8, 8, "me", 0, ADD, 3, 2, 2, "you", 0, FOLLOWED, 2]
        for number in range(300):
            update = Content(number, [], records)
            own = whole.apply(update)["things"]["2"]
            self.assertEqual(cheap.apply(update)["things"], {"2": {"x": own["x"], "y": own["y"]}})
            choices = [
                [TURN, 2, *lengths()] * 2,
                [TURN, 3, *lengths()],
                [ADD, 2, *lengths(), "me", 2],
                [ADD + 1, 9, *lengths()],
                [SET, 2, 1, 2],
            ]
            chosen = chance.sample(choices, chance.randrange(4))
            records = [value for record in chosen for value in record]
        self.assertEqual(cheap.apply(Content(300, [2], []))["things"], {})

    def wrong_views(self, seat, speed=1, pellets=blobs.CROWD_PELLETS):
        """How many of 201 views of a crowd that seat finds wrong."""
        player = CrowdPlayer(Counts(), print)
        player.name = "0"
        player.seat = seat
        scene = player.make_scene()
        records = [WHOLE, 0, *KINDS, FOLLOWED, 0, TURN, 0, 2 * speed, 2]
        for id in range(32):
            records += [ADD, id, 0, 0, str(id), 0]
        for id in range(100, 100 + pellets):
            records += [ADD + 1, id, 0, 0]
        for number in range(201):
            player.see_things(scene.apply(Content(number, [], records)), number)
            records = [ADD + 1, 100, 2 * number, 0]
        return player.counts.wrong

    def test_all_check_their_own_blob_and_some_the_whole_view(self):
        self.assertEqual([self.wrong_views(seat) for seat in (1, 16)], [0, 0])
        self.assertEqual(self.wrong_views(1, speed=4), 200)
        self.assertGreater(self.wrong_views(16, pellets=499), 0)


class RatioTests(SynchronousTestCase):
    def test_a_rival_is_over_us_and_a_baseline_under_us(self):
        own = Series("ours", [2], [])
        other = Series("other", [8], [])
        self.assertEqual(versus("cost", "µs", own, other).ratio, 4)
        self.assertEqual(relative_to("cost", "µs", own, other).ratio, 0.25)


class LiveTests(SynchronousTestCase):
    is_slow = True

    def seated(self, server, workload, transport, kind=Guests, **keys):
        poller = Poller()
        self.addCleanup(poller.__exit__)
        endpoint = attrs.evolve(endpoint_of(server, transport), **keys)
        crowd = kind(poller, workload, lambda *_: endpoint)
        crowd.seat(1)
        crowd.begin()
        return crowd

    def play(self, crowd, ticks):
        """Gives the counts of about so many ticks, and the bytes of an update."""
        crowd.counts.take()
        before = crowd.poller.received
        crowd.poller.until(lambda: crowd.counts.updates > ticks * len(crowd.members), "updates")
        counts = crowd.counts.take()
        self.assertEqual(counts.wrong, 0)
        return counts, (crowd.poller.received - before) / counts.updates

    def test_updates_come_by_every_route_with_the_plain_games_information(self):
        with our_server() as server:
            for workload, transport in (
                (workloads.CROWD_SPACE, "websocket"),
                (workloads.NEAR_SPACE, "tcp"),
                (workloads.NEAR_SPACE, "signed"),
            ):
                crowd = self.seated(server, workload, transport)
                self.play(crowd, 5)
                for member in crowd.members:
                    # Otherwise so short a game might check no whole view.
                    member.player._views = -10
                counts, size = self.play(crowd, 20)
                self.assertTrue(counts.delays)
                self.assertTrue(20 < size < 200, size)
                crowd.dismiss()

    def test_play_goes_on_after_updates_are_lost(self):
        with our_server() as server:
            crowd = self.seated(server, workloads.CROWD_SPACE, "signed")
            self.play(crowd, 5)
            losing = self.patch(things, "from_datagram", lambda datagram: [])
            crowd.poller.run(0.3)
            losing.restore()
            counts, _ = self.play(crowd, 10)
        self.assertGreater(counts.skipped, 0)

    def test_the_load_command_plays_a_game_with_a_space(self):
        with our_server() as server:
            for transport in TRANSPORTS:
                port = endpoint_of(server, transport).port
                options = "--players=2", "--clients=2", f"--transport={transport}"
                status, output = load(port, "crowdspace", *options)
                self.assertEqual(status, 0, output)
                self.assertRegex(output, r"gap between frames( +[\d.]+ ms){4}")

    def test_every_wide_shape_runs(self):
        with our_server(f"--game={spaces.GAMES}") as server:
            for shape in spaces.SHAPES:
                workload = attrs.evolve(shape.workload(2), size=3)
                forms = shape.frame_forms
                crowd = self.seated(server, workload, "signed", Skimmers, frame_forms=forms)
                self.play(crowd, 3)
                self.assertGreater(crowd.witness.player.counts.updates, 0, shape.what)
                crowd.dismiss()
