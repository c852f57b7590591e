"""The generator plays action games as the JavaScript client does, and checks the shooter."""

import re
from collections import Counter

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game.controls import change_in, describe_controls
from gamesrv.load.client import TRANSPORTS
from gamesrv.load.counts import Counts
from gamesrv.load.crowd import Guests, Stretch
from gamesrv.load.failure import LoadFailed
from gamesrv.load.poller import Poller
from scripts.bench import workloads
from scripts.bench.colyseus_shooter import InputWriter
from scripts.bench.contenders import Window, endpoint_of, our_server
from scripts.bench.race import Series
from scripts.bench.shooter_players import ShooterPlayer
from scripts.bench.shooter_rows import deeds_in, require_alike
from scripts.bench.wide import action
from scripts.bench.wide.skimmers import Skimmers
from scripts.examples.shooter import Pad
from tests.load.test_live import load
from tests.load.test_same_inputs import GeneratorRig, RigTestCase
from tests.web.node import call

FIGHT = Counter(ticks=3000, bullets=3500, lasers=330, hits=320, kills=33)
FIGHT["distance driven"] = 330_000


def inputs_of(name, ticks):
    """What a player of the shooter sends, if it acts a moment after each frame."""
    texts = []
    player = ShooterPlayer(Counts(), lambda text, now: texts.append(text))
    player.name = name
    for tick in range(100, 100 + ticks):
        player.see_tick(tick, tick / 30)
        player.act(tick / 30 + 0.004)
    return texts


class InputTests(SynchronousTestCase):
    def test_a_player_aims_turns_and_fires_as_a_person_would(self):
        seconds = 300
        changes = [change_in(Pad, text) for text in inputs_of("ann", 30 * seconds)]
        self.assertEqual(sum(one.aim is not None for one in changes), 30 * seconds)
        self.assertTrue(2 < sum(one.stick is not None for one in changes) / seconds < 4)
        self.assertTrue(0.1 < sum("laser" in one.pressed for one in changes) / seconds < 0.4)
        is_firing = False
        ticks_firing = 0
        for change in changes:
            if "fire" in change.pressed + change.released:
                is_firing = "fire" in change.pressed
            ticks_firing += is_firing
        self.assertApproximates(ticks_firing / len(changes), 0.5, 0.1)
        self.assertEqual((changes[5].at, changes[5].seen), (106.02, 104.12))

    def test_the_stream_depends_on_the_name_alone(self):
        self.assertEqual(inputs_of("ann", 50), inputs_of("ann", 50))
        self.assertNotEqual(inputs_of("ann", 50), inputs_of("bob", 50))

    def test_after_a_pause_all_values_go_again_without_the_old_time(self):
        texts = []
        player = ShooterPlayer(Counts(), lambda text, now: texts.append(text))
        player.see_tick(900, 1)
        player.act(1)
        player.forget_times()
        player.act(2)
        self.assertEqual(re.findall(r"(\w+)=", texts[1]), ["move", "aim", "fire", "laser"])

    def test_colyseus_gets_the_same_changes(self):
        writer = InputWriter()
        first = writer.write("move=0.71,-1 aim=0.258 fire=1 laser=0 at=31.3 seen=30")
        self.assertEqual(first.hex(" "), "93 d2 e8 03 00 00 80 47 81 9c 82 02 01 83 01 84 00")
        self.assertEqual(writer.write("aim=-0.001 at=32.3 seen=31").hex(" "), "93 21 82 ff ff")


class JavaScriptTests(SynchronousTestCase):
    is_slow = True

    def test_the_inputs_are_those_of_the_javascript_client(self):
        texts = inputs_of("ann", 1000)
        values = {}
        steps = []
        for text in texts:
            change = change_in(Pad, text)
            if change.aim is not None:
                values["aim"] = change.aim
            if stick := re.match(r"move=(\S+),(\S+)", text):
                values["move"] = [float(stick[1]), float(stick[2])]
            values |= dict.fromkeys(change.pressed, True) | dict.fromkeys(change.released, False)
            # The client adds a margin of 0.75 ticks, and rounds up.
            steps.append([dict(values), change.at - 0.755, change.seen])
        case = [describe_controls(Pad), steps]
        self.assertEqual(call("tests/load/controls_inputs.js", "inputsFor", [case]), [texts])


class ProbeTests(RigTestCase):
    def test_a_lag_probe_is_answered(self):
        rig = self.rig(GeneratorRig, "websocket")
        rig.hear({"event": "lag_probe", "number": 7})
        self.assertIn("echo", rig.server.commands)


class FightTests(SynchronousTestCase):
    def test_a_witness_counts_each_thing_once(self):
        player = ShooterPlayer(Counts(), print)
        player.tally({1: (0, 0), 2: (9, 9)}, {"Bullet": [5], "Beam": [], "Blast": []})
        player.tally({1: (3, 4)}, {"Bullet": [5, 6], "Beam": [7], "Blast": [8]})
        expected = {"ticks": 2, "bullets": 2, "lasers": 1, "hits": 1, "kills": 1}
        self.assertEqual(player.counts.deeds, expected | {"distance driven": 5})

    def test_fights_may_differ_by_chance_and_in_length(self):
        require_alike(FIGHT, FIGHT + FIGHT + Counter(kills=15, hits=50))
        for deed in "bullets", "lasers", "hits", "distance driven":
            lazy = FIGHT - Counter({deed: FIGHT[deed] // 2})
            for pair in (FIGHT, lazy), (lazy, FIGHT):
                self.assertIn(deed, str(self.assertRaises(LoadFailed, require_alike, *pair)))

    def test_a_fight_without_kills_fails(self):
        counts = Counts(deeds=FIGHT - Counter(kills=FIGHT["kills"]))
        series = Series("ours", [], [], [Window(Stretch(1, counts, 0, 0), 0, 16)])
        self.assertIn("no kills", str(self.assertRaises(LoadFailed, deeds_in, series)))


class LiveTests(SynchronousTestCase):
    is_slow = True

    def seated(self, server, workload, transport, kind=Guests):
        poller = Poller()
        self.addCleanup(poller.__exit__)
        crowd = kind(poller, workload, lambda *_: endpoint_of(server, transport))
        crowd.seat(1)
        crowd.begin()
        return crowd

    def test_the_load_command_plays_a_game_with_controls(self):
        with our_server() as server:
            for transport in TRANSPORTS:
                port = endpoint_of(server, transport).port
                options = "--players=2", "--clients=2", f"--transport={transport}"
                status, output = load(port, "shooter", *options)
                self.assertEqual(status, 0, output)
                self.assertNotIn("Refused", output)

    def test_all_the_shooters_players_fight(self):
        with our_server() as server:
            crowd = self.seated(server, workloads.SHOOTER, "websocket")
            crowd.poller.until(lambda: crowd.counts.deeds["hits"], "a hit")
        self.assertEqual({member.player.seat for member in crowd.members}, set(range(16)))
        self.assertTrue(all(member.is_playing for member in crowd.members))
        self.assertGreater(crowd.counts.events["lag_probe"], 0)
        self.assertEqual(crowd.counts.refusals, {})

    def test_every_wide_shape_runs(self):
        loads = [attrs.evolve(shape.workload(2), size=3) for shape in action.SHAPES]
        with our_server(f"--game={action.GAMES}") as server:
            for workload in *loads, action.BOT_ARENA:
                crowd = self.seated(server, workload, "signed", Skimmers)
                counts = crowd.witness.player.counts
                crowd.poller.until(lambda counts=counts: counts.updates > 20, workload.game)
                self.assertEqual(counts.refusals, {})
                crowd.dismiss()
