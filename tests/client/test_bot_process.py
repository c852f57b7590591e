import sys

import psutil

from gamesrv.bots import process as bot_process
from gamesrv.bots.file import BrokenBot
from gamesrv.bots.process import Allowance, BotProcess
from gamesrv.bots.program import program_of
from gamesrv.bots.runner import running
from tests.contest.fixtures import ContestCase, doing, is_gone
from tests.waiting import until

#: Uses so many seconds of processor time, however busy the machine is.
THINK = """
import time
def think(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
"""
SPIN = "sh -c 'while :; do :; done'"


class BotProcessTests(ContestCase):
    def start(self, name, source, seconds=20, megabytes=1024):
        self.save({name: source})
        program, self.log = program_of(str(self.folder / name)), bytearray()
        bot = BotProcess(program, Allowance(seconds, megabytes), self.log.extend, "7")
        self.addCleanup(bot.stop)
        return bot

    def fault(self, bot):
        return str(self.assertRaises(BrokenBot, bot.ask, {}, ["a"]))

    def test_a_command_reads_a_line_and_writes_one_or_waits(self):
        script = r"""read -r line; printf '%s\n' "$line $GAMESRV_SEED" >&2
            printf '\357\273\277 é \r\n'
            read -r line; echo; read -r line"""
        bot = self.start("bot.sh", script)
        self.assertEqual([bot.ask({"a": "\n"}, ["é"]), bot.ask(0, [])], ["é", None])
        until(lambda: self.log.decode() == '{"view":{"a":"\\n"},"moves":["é"]} 7\n')

    def test_each_fault_of_a_command_has_a_name(self):
        for script, fault in [
            ("exit 3", "ended its process, with status 3"),
            ("kill -KILL $$", "ended its process, by SIGKILL"),
            (r"printf '\377\n'; cat", "which is not an input"),
            (r"printf '\033[2J\n'; cat", r"wrote '\x1b[2J', which is not an input"),
            (r"printf 'a\nb\n'; cat", "more than one line"),
            ("cat /dev/zero", "a line of more than 4096 bytes"),
            ("for n in $(seq 110); do sleep 60 & done; wait", "more than 100 processes"),
        ]:
            self.assertIn(fault, self.fault(self.start("bot.sh", script)))

    def test_a_command_that_neither_reads_nor_flushes_is_given_a_hint(self):
        self.patch(bot_process, "LOADING_SECONDS", 0)
        bot = self.start("bot.sh", "sleep 60", seconds=0.05)
        error = self.assertRaises(BrokenBot, bot.ask, "x" * 2**20, [])
        self.assertIn("does it flush", str(error))

    def test_a_function_may_return_any_whole_number_or_any_kind_of_text(self):
        source = """
import enum, numpy
numbers, texts = enum.IntEnum("N", "a b"), enum.Enum("T", {"a": "up"}, type=str)
answers = iter([numbers.b, numpy.int64(3), texts.a, numpy.str_("é"), True])
bot = lambda view: next(answers)
"""
        bot = self.start("bot.py", source)
        self.assertEqual([bot.ask({}, []) for _ in range(4)], ["2", "3", "up", "é"])
        self.assertEqual(self.fault(bot), "returned True, which is not an input")

    def test_a_child_thinks_on_its_parents_time(self):
        source = THINK + (
            "import concurrent.futures\n"
            "def bot(view):\n"
            "    with concurrent.futures.ProcessPoolExecutor(1) as pool:\n"
            "        return pool.submit(think, 0.6).result() or 'a'"
        )
        self.assertEqual(self.start("bot.py", source).ask({}, []), "a")
        slow = self.start("bot.py", source, seconds=0.3)
        self.assertEqual(self.fault(slow), "took more than 0.3 s for a move")

    def test_an_orphan_thinks_on_its_bots_time_also_between_moves(self):
        self.patch(bot_process, "LOADING_SECONDS", 0.1)
        script = f"read -r line; ({SPIN} & echo $!); cat"
        bot = self.start("bot.sh", script, seconds=0.3)
        orphan = psutil.Process(int(bot.ask({}, [])))
        until(lambda: is_gone(orphan))
        self.assertEqual(self.fault(bot), "took more than 0.3 s for a move")

    def test_loading_has_its_own_allowance(self):
        self.save({"answers.py": THINK + "think(0.4)\nwhile input(): print('a', flush=True)"})
        function = "bot.py", THINK + "think(0.4)\nbot = lambda view: 'a'"
        command = "bot.sh", f"exec {sys.executable} answers.py"
        for program in function, command:
            bot = self.start(*program, seconds=0.1)
            self.assertEqual([bot.ask({}, []), bot.ask({}, [])], ["a", "a"])
        self.patch(bot_process, "LOADING_SECONDS", 0.2)
        for program in function, command:
            self.assertIn("s to load", self.fault(self.start(*program, seconds=0.1)))

    def test_memory_is_capped_for_all_its_processes_together(self):
        self.save({"hog.py": "import time\nheld = b'x' * 60 * 2**20\ntime.sleep(60)"})
        script = f"{sys.executable} hog.py & {sys.executable} hog.py"
        bot = self.start("bot.sh", script, megabytes=110)
        self.assertEqual(self.fault(bot), "used more than 110 MB of memory")

    def test_stopping_ends_a_child_that_has_a_session_of_its_own(self):
        child = "__import__('subprocess').Popen(['sleep', '60'], start_new_session=True)"
        bot = self.start("bot.py", doing(f"return {child}.pid"))
        sleeper = psutil.Process(int(bot.ask({}, [])))
        bot.stop()
        until(lambda: is_gone(sleeper))

    def test_one_that_has_failed_while_it_waited_for_a_match_starts_again(self):
        self.patch(bot_process, "LOADING_SECONDS", 0.1)
        self.save({"bot.sh": f"[ -e ran ] || {{ touch ran; {SPIN}; }}; read -r line; echo a; cat"})
        with running(program_of(str(self.folder / "bot.sh")), Allowance(0.1)) as runner:
            until(lambda: runner.process.fault)
            self.assertEqual(runner.ask({}, []), "a")


class PlainStartTests(BotProcessTests):
    """As on Windows and macOS."""

    def setUp(self):
        super().setUp()
        self.patch(bot_process, "start", bot_process.start_plainly)
