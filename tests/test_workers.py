import os
import re
import signal
import sys
import time
from types import SimpleNamespace

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, gatherResults, inlineCallbacks
from twisted.trial.unittest import TestCase

from gamesrv.workers.pool import ProcessPool, WorkerDied

GAME = SimpleNamespace(game="one", name="1")


def call(version, function, *args):
    return function(*args)


def count_uses(version):
    version.uses = getattr(version, "uses", 0) + 1
    return version.uses, os.getpid()


class _NoProcesses:
    def spawnProcess(self, *args, **kwargs):
        raise OSError(24, "Too many open files")


class ProcessPoolTests(TestCase):
    def pool(self, size=1, seconds=60, spare=0):
        pool = ProcessPool(reactor, size, seconds, spare)
        self.addCleanup(pool.stop)
        return pool

    @inlineCallbacks
    def test_jobs_share_a_bounded_number_of_processes(self):
        pool = self.pool(2)
        pids = set((yield gatherResults([pool.run(call, GAME, os.getpid) for _ in range(20)])))
        self.assertEqual(len(pids - {os.getpid()}), 2)

    @inlineCallbacks
    def test_large_jobs_errors_and_cancellations_leave_a_worker_usable(self):
        pool = self.pool()
        pid = yield pool.run(call, GAME, os.getpid)
        self.assertEqual((yield pool.run(call, GAME, bytes.upper, b"a" * 10**6)), b"A" * 10**6)
        error = yield self.assertFailure(pool.run(call, GAME, int, "x"), RuntimeError)
        self.assertIn("ValueError", str(error))
        for job in pool.run(call, GAME, time.sleep, 0.01), pool.run(call, GAME, os._exit, 1):
            job.cancel()
            self.failureResultOf(job, CancelledError)
        self.assertEqual((yield pool.run(call, GAME, os.getpid)), pid)

    @inlineCallbacks
    def test_a_job_that_kills_its_workers_fails_alone(self):
        pool = self.pool()
        deadly, next_one = pool.run(call, GAME, os._exit, 3), pool.run(call, GAME, abs, -1)
        yield self.assertFailure(deadly, WorkerDied)
        self.assertEqual((yield next_one), 1)

    @inlineCallbacks
    def test_a_job_given_to_a_worker_that_has_just_died_goes_to_another(self):
        pool = self.pool()
        os.kill((yield pool.run(call, GAME, os.getpid)), signal.SIGKILL)
        self.assertEqual((yield pool.run(call, GAME, abs, -1)), 1)

    @inlineCallbacks
    def test_a_job_that_hangs_in_c_code_is_ended(self):
        hanging = self.pool(seconds=2).run(call, GAME, re.fullmatch, "(a+)+b", "a" * 60)
        problem = str((yield self.assertFailure(hanging, WorkerDied)))
        self.assertIn("more than 2 s", problem)
        self.assertIn("in fullmatch", problem)

    @inlineCallbacks
    def test_a_job_may_print_read_and_exit(self):
        pool = self.pool()
        self.assertIsNone((yield pool.run(call, GAME, print, "thinking")))
        self.assertEqual((yield pool.run(call, GAME, os.read, 0, 1)), b"")
        error = yield self.assertFailure(pool.run(call, GAME, sys.exit), RuntimeError)
        self.assertIn("SystemExit", str(error))

    @inlineCallbacks
    def test_hung_jobs_hold_up_no_other_game_nor_a_few_more_of_their_own(self):
        pool = self.pool(size=2, spare=2)
        hung = [pool.run(call, GAME, time.sleep, 50) for _ in range(2)]
        other = SimpleNamespace(game="other", name="1")
        self.assertEqual((yield pool.run(call, other, abs, -1)), 1)
        self.assertEqual((yield pool.run(call, GAME, abs, -2)), 2)
        for job in hung:
            self.assertNoResult(job)

    @inlineCallbacks
    def test_a_version_is_sent_once_and_a_worker_keeps_only_so_many(self):
        pool = self.pool()
        (_, first), (uses, _) = yield gatherResults([pool.run(count_uses, GAME) for _ in "ab"])
        self.assertEqual(uses, 2)
        for number in range(16):
            _, last = yield pool.run(count_uses, SimpleNamespace(game="one", name=f"v{number}"))
        self.assertNotEqual(first, last)

    @inlineCallbacks
    def test_stopping_ends_busy_workers(self):
        pool = self.pool()
        pid = yield pool.run(call, GAME, os.getpid)
        job = pool.run(call, GAME, time.sleep, 50)
        yield pool.stop()
        self.assertNoResult(job)
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_jobs_fail_while_no_process_can_start(self):
        pool = ProcessPool(_NoProcesses(), 1, 1)
        for _ in range(2):
            self.failureResultOf(pool.run(call, GAME, abs, -1), WorkerDied)
