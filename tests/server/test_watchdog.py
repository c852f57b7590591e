import contextlib
import io
import os
import pdb
import signal
import subprocess
import sys
import threading
import time
import traceback

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.server.runtime import watchdog
from gamesrv.server.runtime.watchdog import Hung, Watchdog
from tests.server import hanging
from tests.waiting import until

PULSE = 0.02


class _Tests:
    """The clock stands still, as it does before the reactor runs and while it is stalled."""

    def setUp(self):
        self.patch(watchdog, "_PULSE", PULSE)
        self.clock, self.pulses = Clock(), 0
        self.watchdog = Watchdog(self.clock, 4 * PULSE, self.is_game)
        self.watchdog.start()
        self.addCleanup(self.watchdog.stop)

    def is_game(self, name):
        # Each pulse asks once about the frame that `for_pulses` makes.
        self.pulses += name == "pulse counter"
        return name == hanging.__name__

    def for_pulses(self, count, step=lambda: None):
        end = self.pulses + count
        names = {"__name__": "pulse counter", "until": until}
        exec("until(done)", {**names, "done": lambda: step() or self.pulses >= end})

    def hung(self, function, *args):
        try:
            function(*args)
        except Hung as hung:
            self.assertIsNone(sys.gettrace())
            return "".join(traceback.format_exception(hung))
        return self.fail("It was not ended")

    def test_a_loop_is_ended_at_its_line_each_time(self):
        for _ in range(2):
            report = self.hung(hanging.call, hanging.spin)
            self.assertIn("while time.monotonic() < end: pass", report)
            self.assertRegex(report, r"call ran for more than 0.08 s, at .*hanging.py, line 13")

    def test_a_game_that_swallows_it_is_ended(self):
        for function in hanging.swallow_once, hanging.swallow_at_every_depth:
            self.assertIn("line 13, in spin", self.hung(function))
        self.assertEqual(hanging.call(abs, -1), 1)

    def test_a_game_is_ended_after_a_library_has_swallowed_it(self):
        def library():
            for _ in range(3):
                with contextlib.suppress(Hung):
                    hanging.spin()

        self.assertIn("in call_for_ever", self.hung(hanging.call_for_ever, library))

    def test_a_loop_around_our_code_is_ended(self):
        self.assertIn("in call_for_ever", self.hung(hanging.call_for_ever, lambda: sum(range(99))))

    def test_our_own_code_and_many_short_calls_are_left_alone(self):
        self.for_pulses(10)
        self.for_pulses(10, lambda: hanging.spin(PULSE))
        self.assertGreaterEqual(self.pulses, 20)

    def test_a_subprocess_is_left_alone(self):
        command = [sys.executable, "-c", "import time; time.sleep(0.2); print(1)"]
        self.assertEqual(subprocess.check_output(command).strip(), b"1")

    def test_a_module_has_longer_to_load(self):
        self.patch(watchdog, "_LOADING_SECONDS", 30 * PULSE)
        names = {"__name__": hanging.__name__, "wait": self.for_pulses, "spin": hanging.spin}
        exec("wait(10)", names)
        self.assertIn("<module> ran for more than 0.6 s", self.hung(exec, "spin()", names))

    def test_a_game_is_left_alone_until_the_debugger_lets_go(self):
        class Keyboard:
            def readline(_):
                self.for_pulses(10)
                return "continue\n"

        # As `breakpoint()` makes it.
        backend = {"backend": "monitoring"} if sys.version_info >= (3, 14) else {}
        screen = io.StringIO()
        debugger = pdb.Pdb(stdin=Keyboard(), stdout=screen, nosigint=True, readrc=False, **backend)
        names = {"__name__": hanging.__name__, "debugger": debugger, "spin": hanging.spin}
        exec("def play():\n debugger.set_trace()\n spin()", names)
        self.assertIn("in spin", self.hung(names["play"]))
        self.assertGreaterEqual(self.pulses, 10)

    def test_a_beat_clears_suspicion(self):
        self.watchdog.stop()
        self.watchdog = Watchdog(self.clock, 10 * PULSE, self.is_game)
        self.watchdog.start()
        self.addCleanup(self.watchdog.stop)
        hanging.call(lambda: [(self.for_pulses(2), self.clock.advance(PULSE)) for _ in range(8)])
        self.assertGreaterEqual(self.pulses, 16)

    def test_stopping_leaves_nothing_behind(self):
        self.assertNotEqual(signal.getsignal(self.number), signal.SIG_DFL)
        self.watchdog.stop()
        self.assertEqual(signal.getsignal(self.number), signal.SIG_DFL)
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.assertEqual(signal.getitimer(signal.ITIMER_REAL), (0, 0))
        self.assertNotIn("watchdog", [thread.name for thread in threading.enumerate()])


class TimerTests(_Tests, SynchronousTestCase):
    number = signal.SIGALRM

    def test_a_sleep_a_read_and_a_regular_expression_are_ended(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        self.addCleanup(os.close, writing)
        self.assertIn("in sleep", self.hung(hanging.sleep))
        self.assertIn("in read", self.hung(hanging.read, reading))
        self.assertIn("in match", self.hung(hanging.match))


class ThreadTests(_Tests, SynchronousTestCase):
    number = signal.SIGABRT

    def setUp(self):
        self.patch(watchdog, "_TimerPulses", watchdog._ThreadPulses)
        super().setUp()

    def test_time_without_pulses_blames_nobody(self):
        # No pulse of this kind is handled during a sleep, as none is in a suspended process.
        self.assertIsNone(hanging.call(time.sleep, 15 * PULSE))
