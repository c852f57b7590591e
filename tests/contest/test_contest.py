import csv
import os
import signal
import subprocess

import msgspec

from tests.client.fixtures import ANY_MOVE, EXAMPLES, GAMESRV, NOTEBOOK, PATIENCE, FolderTestCase
from tests.waiting import until

TICTACTOE = EXAMPLES / "tictactoe.py"


def doing(statement):
    return f"import os, sys, time\ndef bot(view, moves):\n    {statement}\n"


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


class ContestTests(FolderTestCase):
    def contest(self, *words, out="out", **keys):
        return self.gamesrv("contest", *words, "--out", out, **keys)

    def table(self, name="standings"):
        with (self.folder / "out" / f"{name}.csv").open() as file:
            return list(csv.DictReader(file))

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
            self.assertGreaterEqual(int(rows[name]["faults"]), 2 * len(sound))
        logs = self.folder / "out" / "logs"
        self.assertIn('raises.py", line 3', (logs / "raises-vs-sound0-1.raises.txt").read_text())
        noise = (logs / "noisy-vs-sound0-1.noisy.txt").read_text()
        self.assertTrue(noise.endswith("x end\nraw") and len(noise) < 40_000)

    def test_a_bot_that_sleeps_or_never_moves_loses(self):
        files = self.write(sleeps=doing("time.sleep(600)"), idles=doing("return None"))
        self.contest(TICTACTOE, *files, "--time", "0.05")
        reasons = [row["reason"] for row in self.table("matches")]
        self.assertEqual(reasons, ["time ran out", "sleeps took more than 0.05 s for a move"])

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

        first = records("a", "--jobs=1", PYTHONHASHSEED="1")
        self.assertEqual(len(first), 12)
        self.assertEqual(first, records("b", "--jobs=3", PYTHONHASHSEED="2"))
        self.assertNotEqual(first, records("c", "--seed=other"))

    def test_one_file_plays_every_game_and_each_match_replays(self):
        self.write(any=ANY_MOVE)
        coins = ("--game", EXAMPLES / "coins.py")
        for game in "rps", "board", "puyo", "coins":
            self.contest(game, "any.py", "normal", *coins, out=game)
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

    def test_an_interrupted_contest_leaves_no_bot_running(self):
        self.write(stays=doing("open(f'{os.getpid()}.pid', 'w'); time.sleep(100)"))
        command = [*GAMESRV, "contest", "snake", "stays.py", "easy", "--time=100", "--jobs=1"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as contest:
            try:
                until(lambda: list(self.folder.glob("*.pid")))
            finally:
                contest.terminate()
            self.assertEqual(contest.wait(PATIENCE), 128 + signal.SIGTERM)
        [path] = self.folder.glob("*.pid")
        self.assertRaises(ProcessLookupError, os.kill, int(path.stem), 0)

    def test_bad_arguments(self):
        self.write(any=ANY_MOVE)
        for words, problem in [
            (["chess", "easy", "hard"], "Unknown game chess"),
            ([NOTEBOOK, "easy", "hard"], "a game for one"),
            (["snake", "any.py"], "needs two bots"),
            (["snake", "any.py", "any.py"], "Two bots"),
            (["snake", "any.py", "missing.py"], "missing.py is neither"),
            (["snake", "easy", "hard", "-o", "walls=lots"], "Invalid option walls"),
            (["snake", "easy", "hard", "--out", "."], "not empty"),
        ]:
            self.assert_refused(["contest", *words], problem)
        self.assert_refused(["contest", "snake", "easy", "hard", "--time=nan"], "above 0", status=2)
