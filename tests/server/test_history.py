"""Records, history and replays."""

import msgspec

from gamesrv.engine.record import Record, replay
from gamesrv.engine.scenes import scenes
from tests.server.harness import GAMES, VERSIONS, ServerCase


class HistoryTests(ServerCase):
    def play(self, run, *inputs):
        """Gives the record, as the winner reads it."""
        self.begin(run, a := self.account(f"a{len(self.rows('records'))}"), self.guest("b"))
        for text in (*inputs, "win"):
            self.wait(0.25)
            a.do("play", text)
        return a.do("record", a.last("result")["record"])["record"]

    def test_a_record_holds_the_match(self):
        record = self.play("duel seed=7", "add", "refused")
        self.assertRegex(record.pop("date"), r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
        self.assertEqual(
            {key: record[key] for key in ("game", "version", "seed", "names", "journal", "rated")},
            {
                "game": "duel",
                "version": VERSIONS["duel"].name,
                "seed": "7",
                "names": ["a0", "b (guest)"],
                "journal": [[0.25, "play", 0, "add"], [0.75, "play", 0, "win"]],
                "rated": False,
            },
        )

    def test_in_text(self):
        self.play("duel seed=7", "add")
        reader = self.connect()
        [line] = reader.send("history a0")
        self.assertRegex(line, r"^record 1;duel;.*Z;a0, b \(guest\);a0 won: said so$")
        self.assertEqual(reader.send("history *"), [line])
        self.assertEqual(reader.send("record 1")[:3:2], [line, "seed 7"])
        self.assertEqual(
            reader.send("replay 1 2"), ["moves 0:add", "Step 2 of 3. For the next, use: replay 1 3"]
        )
        self.assertEqual(reader.send("replay 1 99"), ["moves 0:add 0:win", "Step 3 of 3"])

    def test_inputs_that_bring_no_news_give_at_most_one_scene_a_tick(self):
        self.begin("plaza players=1", player := self.guest("a"))
        for _ in range(5):
            self.wait(0.1)
            for _ in range(4):
                player.do("play", "add")
        self.wait(0.1)
        player.do("play", "win")
        _, record = self.successResultOf(self.store.records.get(1, None))
        *views, last = [msgspec.json.decode(scene.view) for scene in scenes(GAMES["plaza"], record)]
        ticks = [view["ticks"] for view in views]
        self.assertEqual(ticks, list(range(last["ticks"] + 1)))
        self.assertEqual((views[-1]["total"], last["total"]), (20, 21))

    def test_mistakes(self):
        reader = self.connect()
        for line, code in {
            "record 1": "unknown_record",
            "replay 1": "unknown_record",
            "record x": "invalid_number",
            f"record {2**70}": "invalid_number",
            "history nobody": "unknown_user",
            "history * 0": "invalid_number",
            "ranking chess": "unknown_game",
        }.items():
            self.assertEqual(reader.error(*line.split()), code)
        self.assertEqual(reader.do("history", "*", 5000)["records"], [])
        self.assertEqual(reader.error("history", "*", 5001), "invalid_number")

    def test_history_is_paged_newest_first(self):
        self.play("duel")
        a = self.telnet("a")
        a.send("run duel players=1", "join 2", *["play win", "rematch"] * 21)
        first = a.send("history")
        self.assertEqual((first[0][:10], first[20]), ("record 22;", "For more, use: history - 2"))
        self.assertEqual([line[:9] for line in a.send("history - 2")], ["record 2;"])

    def test_a_private_record_is_for_its_players(self):
        a = self.account("a")
        a.do("run", "duel", "players=1", "password=x")
        a.do("join", 1, "x")
        a.do("play", "win")
        self.assertEqual(self.again("a").do("replay", 1)["steps"], 2)
        for other in self.connect(), self.guest("a"), self.account("b"):
            self.assertEqual(other.error("record", 1), "unknown_record")
            self.assertEqual(other.error("replay", 1), "unknown_record")
            self.assertEqual([other.do("history", who)["records"] for who in "a*"], [[], []])

    def test_a_secret_game_keeps_its_seed_and_journal(self):
        record = self.play("secret seed=7", "add")
        self.assertEqual((record["seed"], record["journal"]), (None, None))
        self.assertEqual(self.connect().error("replay", 1), "cannot_replay")
        self.assertEqual(self.rows("journal_parts"), [])

    def test_a_journal_over_its_limit_is_left_out(self):
        self.restart(journal_bytes=100)
        self.assertEqual(len(self.play("duel", "add")["journal"]), 2)
        self.assertIsNone(self.play("duel", *["add"] * 6)["journal"])
        self.assertEqual(self.connect().error("replay", 2), "cannot_replay")

    def test_every_bundled_game_replays_across_checkpoints_and_a_restart(self):
        for game in "rps", "snake", "board", "puyo":
            a = self.account(game)
            a.do("drawings", "on")
            world = self.seat(f"{game} players=2 level=easy seed=3", a)
            a.do("bot")
            if game == "puyo":
                # There are no moves until its countdown is over.
                a.do("ready")
                self.wait(3.1)
            for turn in range(6):
                a.do("look")
                a.do("play", next(iter(a.last("state")["moves"]), "wait"))
                self.wait(0.7)
                if turn == 1:
                    self.stop()
                    self.restart()
                    (a := self.again(game)).do("drawings", "on")
                    a.do("join", world)
            match = self.server.worlds.by_id[world].live.match
            a.do("leave")
            record = a.do("record", a.last("result")["record"])["record"]
            *_, replayed = replay(GAMES[game], msgspec.convert(record, Record))
            self.assertGreater(len(record["journal"]), 3)
            self.assertEqual(replayed.snapshot(), match.snapshot())
