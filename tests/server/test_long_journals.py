"""An action game keeps its replay, and only workers ever unpack its long journal."""

import msgspec
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine import packed_journal
from gamesrv.engine.packed_journal import LONG_BYTES
from gamesrv.model.limits import Limits, Rate
from tests.server.harness import PASSWORD, ServerCase

FILLER = "x" * 890


class PackingTests(SynchronousTestCase):
    def test_ten_minutes_of_sixteen_players_fit_by_default(self):
        entries = [
            (tick / 30, "play", seat, "-0.71 -0.71 -1.571 1")
            for tick in range(10 * 60 * 30)
            for seat in range(16)
        ]
        lines = packed_journal.to_lines(entries)
        self.assertEqual(lines, msgspec.json.Encoder().encode_lines(entries))
        self.assertLess(len(lines), Limits().journal_bytes)
        packed = packed_journal.pack(lines)
        self.assertIsNone(packed_journal.unpack_if_short(packed))
        self.assertTrue(packed_journal.unpack(packed) == entries)


class LongMatchTests(ServerCase):
    def play_long(self, player, text=FILLER):
        """Send inputs until the journal is long, with checkpoints on the way."""
        for count in range(LONG_BYTES // len(FILLER) + 100):
            player.write(f"play {text}")
            if count % 50 == 0:
                self.wait(1)
        self.wait(1)
        return count + 1

    def finish(self, player):
        player.do("play", "win")
        return player.do("record", player.last("result")["record"])["record"]

    def stored(self):
        _, record = self.successResultOf(self.store.records.get(1, None))
        return record

    def test_it_has_a_replay_even_after_a_restart(self):
        player = self.account("ann")
        self.begin("plaza players=1", player)
        count = self.play_long(player)
        self.restart()
        player = self.again("ann")
        player.do("join", 1)
        player.do("ready")
        record = self.finish(player)
        self.assertEqual((record["replayable"], record["journal"]), (True, None))
        self.assertNotIn("_packed", record)
        self.assertTrue(self.stored().is_packed)
        self.assertEqual(len(self.stored().unpacked().journal), count + 1)
        self.assertIn(str(count + 1), player.do("replay", 1, 10**6)["text"])

    def test_a_deleted_name_leaves_it(self):
        player = self.account("ann")
        self.begin("plaza players=1", player)
        self.play_long(player, f"ann {FILLER}")
        self.finish(player)
        player.do("delete", "ann", PASSWORD)
        self.assertEqual(self.stored().unpacked().journal[0][3], f"deleted#1 {FILLER}")
        self.guest("bob").do("replay", 1)

    def test_an_address_that_has_stored_too_much_loses_the_replay_and_plays_on(self):
        self.restart(long_journal_kilobytes=Rate(1, 0.001), record_kilobytes=Rate(1100, 0.001))
        player = self.guest("a")
        self.begin("plaza players=1", player)
        self.play_long(player)
        self.wait(30)
        self.assertFalse(self.finish(player)["replayable"])
        player.do("rematch")
        self.assertTrue(self.finish(player)["replayable"])

    def test_a_journal_that_was_dropped_under_a_lower_limit_gives_no_replay(self):
        self.restart(journal_bytes=1000)
        player = self.account("ann")
        self.begin("plaza players=1", player)
        for _ in range(3):
            player.do("play", FILLER)
        self.wait(30)
        self.restart()
        player = self.again("ann")
        player.do("join", 1)
        player.do("ready")
        self.assertFalse(self.finish(player)["replayable"])
