"""Stored records must replay for ever. Never regenerate these: change rules through options."""

from pathlib import Path

import msgspec
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.record import Record, replay
from gamesrv.engine.versions.loading import load_catalog

GOLDEN = Path(__file__).resolve().with_name("golden")


class GoldenRecordTests(SynchronousTestCase):
    def test_every_bundled_game_replays_its_records(self):
        for name, rules in load_catalog().items():
            paths = sorted(GOLDEN.glob(f"{name}*.json"))
            self.assertTrue(paths, f"{name} has no golden record")
            for path in paths:
                stored = msgspec.json.decode(path.read_bytes(), type=Record)
                *_, match = replay(rules, stored)
                again = Record.of(match, stored.players)
                self.assertEqual((again.result, again.summary), (stored.result, stored.summary))
                self.assertEqual(again.journal, stored.journal)
