import os
import shutil
from contextlib import chdir

from gamesrv.contest.entrants import entrants_of
from tests.client.fixtures import ANY_MOVE
from tests.contest.fixtures import TICTACTOE, ContestCase, doing

THAI, RUSSIAN = "สมชาย ศรีสุวรรณ" * 5, "Александра Преображенская-Воскресенская"
FIRST_FREE = """require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.parse(line).moves[0]));
"""


def moodle(name, number=1):
    return f"class/{name}_{number}_assignsubmission_file"


class EntrantTests(ContestCase):
    def entrants(self, *given):
        with chdir(self.folder):
            return entrants_of(given)

    def names(self, *paths):
        self.save(dict.fromkeys(paths, ""))
        return list(self.entrants(*paths)[0])

    def test_a_folder_as_a_course_site_exports_it(self):
        self.save(
            {
                f"{moodle(THAI)}/my bot (1).PY": "\ufeff" + ANY_MOVE.replace("\n", "\r\n"),
                f"{moodle(RUSSIAN)}/hw/bot.py": doing("return moves[int(open('book.txt').read())]"),
                f"{moodle(RUSSIAN)}/hw/book.txt": "0\r\n",
                f"{moodle(RUSSIAN)}/__MACOSX/hw/._bot.py": b"\0\5",
                f"{moodle('Ann Lee')}/play.js": FIRST_FREE.replace("\n", "\r\n"),
                f"{moodle('Ann Lee', 2)}/command.txt": "node a.cjs\r\n".encode("utf-16"),
                f"{moodle('Ann Lee', 2)}/a.cjs": FIRST_FREE,
                f"{moodle('Ann Lee', 2)}/b.cjs": "",
                f"{moodle('王小明')}/bot.py": "def bot(",
                f"{moodle('Bob')}/bot.zip": b"PK\3\4",
                "class/__MACOSX/._x": b"\0\5",
                os.fsdecode(b"class/M\x81ller.pdf"): "",
            }
        )
        # As on Windows, where the shell expands nothing, and a pipe takes few letters.
        output = self.contest(TICTACTOE, "class/*", "--time=20", PYTHONIOENCODING="ascii")
        sound = "Ann_Lee.1", "Ann_Lee.2", THAI.replace(" ", "_")[:60], RUSSIAN.replace(" ", "_")
        faults = {row["bot"]: row["faults"] for row in self.table()}
        self.assertEqual(faults, {**dict.fromkeys(sound, "0"), "王小明": "8"})
        self.assertEqual(len(list(self.folder.glob("out/matches/*"))), 20)
        self.assertEqual(output.count("Left out"), 2)
        self.assertIn("Bob_1_assignsubmission_file has no program; unpack", output)

    def test_names_tell_bots_apart_also_where_files_ignore_case(self):
        for paths, names in [
            (["a/one.py", "b/two.py"], ["one", "two"]),
            (["ann/bot.py", "bob/bot.py", "cy/own.py"], ["ann.bot", "bob.bot", "own"]),
            (["x/bot.py", "x/bot.js"], ["bot.js", "bot.py"]),
            (["x/a b.py", "x/A_b.py"], ["A_b.2", "a_b"]),
            (["Jose\u0301.py", "x/-=1+1.py"], ["José", "_1_1"]),
            (["leeann_LATE_123_4567890_bot.py", "wubo_45_4567891_bot-2.py"], ["leeann", "wubo"]),
            ([f"{moodle('Cy')}/new.py", f"{moodle('Cy')}/old.py"], ["Cy.new", "Cy.old"]),
        ]:
            self.assertEqual(self.names(*paths), names)

    def test_a_command_runs_beside_the_file_that_it_names(self):
        self.save({"ann lee/bot.sh": ""})
        entrants, _ = self.entrants("sh 'ann lee/bot.sh' deep", "sh 'ann lee/bot.sh' fast")
        bot, script = entrants["bot_deep"], self.folder.resolve() / "ann lee" / "bot.sh"
        self.assertEqual((bot.words[1:], bot.folder), ((str(script), "deep"), script.parent))

    def test_a_text_file_that_is_marked_executable_is_no_program(self):
        self.save({"ann/Makefile": "all:", "ann/README": "Hello"})
        shutil.copy(shutil.which("cat"), self.folder / "ann" / "a.out")
        for path in self.folder.glob("ann/*"):
            path.chmod(0o755)
        [word] = self.entrants("ann", "easy")[0]["ann"].words
        self.assertTrue(word.endswith("a.out"))

    def test_of_several_modules_the_one_with_the_function_is_the_bot(self):
        self.save({"ann/agent.py": ANY_MOVE, "ann/utils.py": "def bottom(): pass"})
        [word] = self.entrants("ann", "easy")[0]["ann"].words
        self.assertTrue(word.endswith("agent.py"))

    def test_what_cannot_be_run_is_left_out_with_the_cause(self):
        files = {"a/x.py": "", "a/y.py": "", "b/bot.sh": "echo up\r\n", "c/command.txt": "./gone"}
        self.save(files)
        entrants, left_out = self.entrants("a", "b", "c", "easy", "hard")
        self.assertEqual(list(entrants), ["easy", "hard"])
        causes = "several programs", "Windows line ends", "command does not exist"
        for note, cause in zip(left_out, causes, strict=True):
            self.assertIn(cause, note)
