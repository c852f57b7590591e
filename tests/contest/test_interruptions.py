import os
import signal
import subprocess

import psutil

from tests.client.fixtures import GAMESRV, PATIENCE
from tests.contest.fixtures import TICTACTOE, ContestCase, is_gone
from tests.waiting import until

#: It stalls in its third match, with a child, while the file `stall` exists.
STALLS = """
import os, random, subprocess, time
print(file=open("loads", "a"), flush=True)
def bot(view, moves):
    if os.path.exists("stall") and os.path.getsize("loads") == 3:
        subprocess.Popen(["sleep", "200"])
        open("stalled", "w")
        time.sleep(200)
    return random.choice(moves)
"""
WORDS = TICTACTOE, "stalls.py", "easy", "--rounds=3", "--time=100", "--jobs=1"


class InterruptionTests(ContestCase):
    def stalled(self):
        self.save({"stalls.py": STALLS, "stall": ""})
        contest = subprocess.Popen(
            [*GAMESRV, "contest", *WORDS, "--seed=7", "--out=out"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=self.heed_signals,
        )
        self.addCleanup(contest.kill)
        until((self.folder / "stalled").exists, PATIENCE)
        return contest

    @staticmethod
    def heed_signals():
        """Tests that run in the background, or under nohup, inherit these as ignored."""
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)

    def interrupt(self, contest, number):
        """As a terminal does, to the whole job. Gives what it printed."""
        family = psutil.Process(contest.pid).children(recursive=True)
        self.assertIn("sleep", [one.name() for one in family])
        os.killpg(contest.pid, number)
        output, _ = contest.communicate(timeout=PATIENCE)
        until(lambda: all(map(is_gone, family)), PATIENCE)
        self.assertNotIn("Traceback", output)
        (self.folder / "stall").unlink()
        return output

    def assert_goes_on(self):
        self.assertIn("--seed 7\nIt goes on after 2 matches", self.contest(*WORDS))
        self.assertEqual((self.folder / "loads").stat().st_size, 3 + 4)
        self.contest(*WORDS, "--seed=7", out="whole")
        self.assertEqual(self.table("matches"), self.table("matches", "whole"))
        self.assertEqual(list(self.folder.glob("out/unfinished*")), [])

    def assert_leaves_a_table(self, number):
        output = self.interrupt(contest := self.stalled(), number)
        self.assertEqual(contest.returncode, 128 + number)
        self.assertIn("It stopped after 2 matches. To go on", output)
        self.assertEqual(sum(float(row["points"]) for row in self.table()), 2)
        self.assertIn('"seed":null', (self.folder / "out/index.html").read_text())

    def test_after_ctrl_c_there_is_a_table_and_it_goes_on(self):
        self.assert_leaves_a_table(signal.SIGINT)
        self.assert_goes_on()

    def test_after_sighup_there_is_a_table(self):
        self.assert_leaves_a_table(signal.SIGHUP)

    def test_after_sigkill_it_goes_on_past_a_line_that_was_cut_short(self):
        self.interrupt(self.stalled(), signal.SIGKILL)
        with (self.folder / "out/unfinished.jsonl").open("ab") as file:
            file.write(b'\n{"fixture":{"na')
        self.assert_goes_on()

    def test_it_goes_on_only_alone_and_as_it_was(self):
        contest, again = self.stalled(), ["contest", *WORDS, "--out=out"]
        self.assert_refused(again, "A contest is running")
        self.interrupt(contest, signal.SIGTERM)
        self.assert_refused([*again, "--rounds=4"], "differs in --rounds")
        self.save({"stalls.py": STALLS + "# better"})
        self.assert_refused(again, "differs in the bot stalls")
