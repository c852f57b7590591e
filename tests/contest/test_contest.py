import re

import msgspec

from tests.client.fixtures import ANY_MOVE, COINS, EXAMPLES, NOTEBOOK
from tests.contest.fixtures import TICTACTOE, ContestCase, doing

#: Each with what the contest says of it.
BROKEN = {
    "raises": (doing("1 / 0"), "raised ZeroDivisionError"),
    "spins": (doing("while True: pass"), "took more than 0.05 s for a move"),
    "exits": (doing("sys.exit(3)"), "raised SystemExit"),
    "dies": (doing("os._exit(3)"), "ended its process, with status 3"),
    "reads": (doing("return input()"), "raised EOFError"),
    "babbles": (doing("return {'a': 1}"), "returned a value of type dict"),
    "cheats": (doing("return 'banana'"), "played 'banana', which was refused"),
    "unparsable": ("def bot(", "raised SyntaxError"),
    "unimportable": ("import no_such_module", "raised ModuleNotFoundError"),
    "nameless": ("x = 1", "has no function called bot"),
}


class ContestTests(ContestCase):
    def test_thirty_bots_of_which_ten_are_broken(self):
        sound = {f"sound{n}": doing(f"return moves[{n} % len(moves)]") for n in range(19)}
        sound["noisy"] = doing("print('x' * 50000, 'end'); os.write(2, b'raw'); return moves[0]")
        files = self.write(**sound, **{name: source for name, (source, _) in BROKEN.items()})
        output = self.contest(TICTACTOE, *files, "--time", "0.05")
        self.assertIn("no sandbox", output)
        self.assertNotIn("xxx", output)
        self.assertEqual(len(list(self.folder.glob("out/matches/*.json"))), 30 * 29)
        rows = {row["bot"]: row for row in self.table()}
        self.assertEqual(set(list(rows)[:20]), set(sound))
        for name in sound:
            self.assertEqual(rows[name]["faults"], "0")
        for name, (_, problem) in BROKEN.items():
            self.assertIn(f"{name} {problem}", output)
            self.assertEqual((int(rows[name]["faults"]), rows[name]["points"]), (2 * 29, "0"))
        logs = self.folder / "out" / "logs"
        self.assertIn('raises.py", line 3', (logs / "raises-vs-sound0-1.raises.txt").read_text())
        noise = (logs / "noisy-vs-sound0-1.noisy.txt").read_text()
        self.assertTrue(noise.endswith("x end\nraw") and len(noise) < 40_000)

    def test_a_bot_that_sleeps_or_never_moves_loses(self):
        files = self.write(sleeps=doing("time.sleep(600)"), idles=doing("return None"))
        self.contest(TICTACTOE, *files, "--time", "0.05")
        reasons = [row["reason"] for row in self.table("matches")]
        both = "sleeps took more than 0.05 s for a move; idles made no move"
        self.assertEqual(reasons, ["time ran out", both])

    def test_a_bots_garbage_collections_leave_the_contests_objects_alone(self):
        counts = "import gc\nprint(len(gc.get_objects()))\n" + ANY_MOVE
        self.contest(TICTACTOE, *self.write(counts=counts), "easy", "--jobs=1")
        log = self.folder / "out" / "logs" / "counts-vs-easy-1.counts.txt"
        self.assertLess(int(log.read_text()), 5000)

    def test_the_seed_alone_decides_the_results(self):
        remembers = "seen = []\n" + doing(
            "seen.append(1); return list(set(moves))[len(seen) % len(moves)]"
        )
        files = self.write(any=ANY_MOVE, remembers=remembers)

        def records(out, *words, **keys):
            self.contest("snake", *files, "easy", "--rounds=2", *words, out=out, **keys)
            return {path.name: path.read_bytes() for path in self.folder.glob(f"{out}/matches/*")}

        first = records("a", "--seed=0", "--jobs=1", PYTHONHASHSEED="1")
        self.assertEqual(len(first), 12)
        self.assertEqual(first, records("b", "--seed=0", "--jobs=3", PYTHONHASHSEED="2"))
        self.assertNotEqual(first, records("c", "--seed=other"))

    def test_a_bots_own_luck_differs_between_the_matches_of_a_round(self):
        rolls = ANY_MOVE + "\nprint(random.random())"
        self.contest(TICTACTOE, *self.write(a=rolls, b=rolls, c=rolls), "--seed=1")
        self.assertEqual(len({log.read_text() for log in self.folder.glob("out/logs/*")}), 12)

    def test_one_file_plays_every_game_and_each_match_replays(self):
        self.write(any=ANY_MOVE)
        coins = ("--game", COINS)
        for game in "rps", "board", "puyo", "coins":
            self.contest(game, "any.py", "normal", *coins, "--seed=0", out=game)
            path = self.folder / game / "matches" / "any-vs-normal-1.json"
            record = msgspec.json.decode(path.read_bytes())
            self.assertEqual({entry[1:3] == ["play", 0] for entry in record["journal"]}, {0, 1})
            replay = self.gamesrv("replay", path, *coins)
            self.assertTrue(replay.endswith(f"{record['result']['reason']}\n"))
            self.assertNotIn("\x1b", replay)
        self.assert_refused(["replay", path], "--game")
        self.assert_refused(["replay", "any.py"], "not a sound record")
        self.assert_refused(["replay", "missing.json"], "No such file")

    def test_a_game_that_raises_is_reported(self):
        source = TICTACTOE.read_text().replace("self.turn += 1", "self.turn += 1 // 0")
        output = self.contest(*self.write(faulty=source), "easy", "hard", status=1)
        self.assertIn("the game raised ZeroDivisionError", output)
        self.assertEqual([row["points"] for row in self.table()], ["0", "0"])

    def test_a_move_that_is_not_on_offer_and_breaks_the_game_is_a_fault(self):
        source = TICTACTOE.read_text().replace(
            "text: str) -> None:", "text: str) -> None:\n        int(text)"
        )
        output = self.contest(*self.write(faulty=source, sly=doing("return 'x'")), "easy")
        self.assertIn("sly played 'x', at which the game raised ValueError", output)
        self.assertEqual([row["points"] for row in self.table()], ["2", "0"])

    def test_after_such_a_move_the_others_play_on_from_before_it(self):
        source = TICTACTOE.read_text().replace(
            "text: str) -> None:",
            "text: str) -> None:\n        self.turn += 1; int(text); self.turn -= 1",
        )
        files = self.write(faulty=source, sly=doing("return 'x'"), raises=doing("1 / 0"))
        self.contest(*files, "easy")
        points = {row["bot"]: row["points"] for row in self.table()}
        self.assertEqual(points, {"easy": "4", "sly": "0", "raises": "0"})

    def test_in_a_knockout_a_bye_earns_no_rank(self):
        broken = self.write(**{f"broken{n}": doing("1 / 0") for n in range(4)})
        self.contest(TICTACTOE, *broken, "easy", "--knockout", "--seed=1")
        self.assertEqual([row["rank"] for row in self.table()], ["1"] + ["2"] * 4)

    def test_in_a_knockout_going_on_without_a_point_earns_no_rank(self):
        broken = self.write(**{f"broken{n}": doing("1 / 0") for n in range(7)})
        self.contest(TICTACTOE, *broken, "easy", "--knockout")
        self.assertEqual([row["rank"] for row in self.table()], ["1"] + ["2"] * 7)

    def test_the_default_seed_is_random_and_printed(self):
        def seed_and_record(out, *words):
            output = self.contest("snake", "easy", "normal", *words, out=out)
            record = (self.folder / out / "matches" / "easy-vs-normal-1.json").read_bytes()
            return re.search(r"--seed (\w+)", output)[1], record

        first, second = seed_and_record("a"), seed_and_record("b")
        self.assertNotEqual(first[0], second[0])
        self.assertEqual(seed_and_record("c", "--seed", first[0]), first)

    def test_the_examples_in_javascript_and_c_and_a_command_play_without_a_fault(self):
        self.execute("cc", "-Wall", "-Werror", "-o", "built", EXAMPLES / "snake_bot.c")
        self.save({"up.sh": "while read -r line; do echo thinking >&2; echo up; done"})
        bots = "built", EXAMPLES / "snake_bot.mjs", "sh up.sh"
        self.contest("snake", *bots, "--seed=1", "--time=20", "--rounds=2")
        faults = {row["bot"]: row["faults"] for row in self.table()}
        self.assertEqual(faults, {"snake_bot": "0", "built": "0", "up": "0"})
        self.assertEqual(list(faults)[-1], "up")
        self.assertIn("thinking", (self.folder / "out/logs/up-vs-built-1.up.txt").read_text())

    def test_a_table_of_four_plays_on_after_a_fault_and_gives_points_by_place(self):
        files = self.write(any=ANY_MOVE, raises=doing("1 / 0"))
        self.contest("board", *files, "easy", "normal", "-o", "players=4", "--seed=1")
        matches = self.table("matches")
        for seat in range(4):
            seated = sorted(match[f"seat {seat}"] for match in matches)
            self.assertEqual(seated, ["any", "easy", "normal", "raises"])
        for match in matches:
            points = {match[f"seat {n}"]: float(match[f"points {n}"]) for n in range(4)}
            self.assertEqual(points.pop("raises"), 0)
            self.assertAlmostEqual(sum(points.values()), 2, 3)
            self.assertNotIn("raised", match["reason"])

    def test_the_games_bot_fills_the_seats_that_a_pair_leaves(self):
        self.write(a=ANY_MOVE, b=ANY_MOVE)
        self.contest(EXAMPLES / "words.py", "a.py", "b.py", "easy", "hard")
        record = msgspec.json.decode((self.folder / "out/matches/a-vs-b-1.json").read_bytes())
        self.assertEqual([one["bot"] for one in record["players"][2:]], ["normal", "normal"])
        self.assertEqual(len(self.table("matches")), 12)

    def test_a_bot_and_the_game_each_have_their_own_rules_py(self):
        self.save(
            {
                "game/duel.py": "import rules\nassert rules.OWN\n" + TICTACTOE.read_text(),
                "game/rules.py": "OWN = True",
                "ann/bot.py": "import rules\n" + doing("return moves[rules.FIRST]"),
                "ann/rules.py": "FIRST = 0",
            }
        )
        self.contest("game/duel.py", "ann", "easy")
        self.assertEqual([row["faults"] for row in self.table()], ["0", "0"])

    def test_bad_arguments(self):
        self.write(any=ANY_MOVE)
        for words, problem in [
            (["chess", "easy", "hard"], "Unknown game chess"),
            ([NOTEBOOK, "easy", "hard"], "a game for one"),
            (["snake", "any.py"], "needs two bots"),
            (["snake", "any.py", "any.py"], "Two bots"),
            (["snake", "any.py", "missing.py"], "missing.py does not exist"),
            (["snake", "any.py", "no-such-runner bot.x"], "no-such-runner is no program"),
            (["board", "easy", "hard", "-o", "players=4"], "players= must be from 2 to 2"),
            (["snake", "easy", "hard", "-o", "walls=lots"], "Invalid option walls"),
            (["snake", "easy", "hard", "--out", "."], "not empty"),
        ]:
            self.assert_refused(["contest", *words], problem)
        self.assert_refused(["contest", "snake", "easy", "hard", "--time=nan"], "above 0", status=2)
