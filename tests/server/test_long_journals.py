"""An action game keeps its replay, and only workers ever unpack its long journal."""

import msgspec
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine import packed_journal
from gamesrv.engine.packed_journal import LONG_BYTES
from gamesrv.model.limits import Limits, Rate
from gamesrv.server.records import REPLAYS_AT_ONCE
from tests.server.harness import PASSWORD, ServerCase

FILLER = "x" * 890
HOME, ELSEWHERE = "203.0.113.5", "198.51.100.5"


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
        self.assertNotIn("_long_journal", record)
        self.assertTrue(self.stored().is_packed)
        self.assertRaises(ValueError, lambda: self.stored().versions)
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

    def has_allowance(self, address):
        return self.server.quotas.afford(address, "long_journal_kilobytes", 1)

    def test_a_match_from_the_queue_is_charged_for(self):
        self.restart(long_journal_kilobytes=Rate(10, 0.001))
        ann, bob = self.guest("ann", HOME), self.guest("bob", ELSEWHERE)
        self.begin_queued("race", ann, bob)
        self.play_long(ann)
        self.wait(30)
        self.assertFalse(self.finish(ann)["replayable"])
        self.assertEqual((self.has_allowance(HOME), self.has_allowance(ELSEWHERE)), (False, True))

    def test_a_stranger_pays_for_their_own_inputs_even_if_they_go(self):
        for go in lambda one: one.do("leave"), lambda one: one.drop():
            self.restart(long_journal_kilobytes=Rate(10, 0.001))
            maker, stranger = self.guest("ann", HOME), self.guest("bob", ELSEWHERE)
            world = self.begin("plaza players=1", maker)
            stranger.do("join", world)
            while self.journal_bytes(world) < LONG_BYTES - 50_000:
                for _ in range(20):
                    stranger.write(f"play {FILLER}")
                self.wait(0.5)
            # The journal becomes long between two checkpoints.
            self.wait(30)
            for _ in range(100):
                stranger.write(f"play {FILLER}")
            self.wait(1)
            go(stranger)
            self.wait(25)
            self.assertTrue(self.has_allowance(HOME))
            self.assertFalse(self.has_allowance(ELSEWHERE))

    def journal_bytes(self, id):
        world = self.server.worlds.by_id[id]
        return world.saver.journal_size + len(packed_journal.to_lines(world.live.match.journal))

    def test_a_journal_that_was_not_paid_for_stays_lost_after_a_restart(self):
        self.restart(long_journal_kilobytes=Rate(1, 0.001))
        player = self.account("ann")
        self.begin("plaza players=1", player)
        self.play_long(player)
        for _ in range(3):
            self.wait(30)
            player.do("play", FILLER)
        self.assertEqual(self.rows("journal_parts"), [])
        self.restart()
        player = self.again("ann")
        player.do("join", 1)
        player.do("ready")
        self.assertFalse(self.finish(player)["replayable"])

    def test_replays_that_wait_have_not_read_their_record_and_hold_up_no_other_game(self):
        player = self.account("ann")
        for game in "plaza", "duel":
            self.begin(f"{game} players=1", player)
            self.finish(player)
            player.do("leave")
        read = []
        get = self.store.records.get
        self.patch(self.store.records, "get", lambda id, reader: read.append(id) or get(id, reader))
        self.workers.is_held = True
        wanted = [1] * 10 + [2]
        for id in wanted:
            self.connect().write(f"replay {id}")
        self.assertEqual(read, [1] * REPLAYS_AT_ONCE + [2])
        self.release()
        self.assertEqual(sorted(read), wanted)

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
