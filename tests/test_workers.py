import os
import re
import signal
import time

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, gatherResults, inlineCallbacks
from twisted.trial.unittest import TestCase

from gamesrv.workers.pool import ProcessPool, WorkerDied


class _NoProcesses:
    def spawnProcess(self, *args, **kwargs):
        raise OSError(24, "Too many open files")


class ProcessPoolTests(TestCase):
    def pool(self, size=1, seconds=60):
        pool = ProcessPool(reactor, [], size, seconds)
        self.addCleanup(pool.stop)
        return pool

    @inlineCallbacks
    def test_jobs_share_a_bounded_number_of_processes(self):
        pool = self.pool(2)
        pids = set((yield gatherResults([pool.run(os.getpid) for _ in range(20)])))
        self.assertEqual(len(pids - {os.getpid()}), 2)

    @inlineCallbacks
    def test_large_jobs_errors_and_cancellations_leave_a_worker_usable(self):
        pool = self.pool()
        pid = yield pool.run(os.getpid)
        self.assertEqual((yield pool.run(bytes.upper, b"a" * 10**6)), b"A" * 10**6)
        error = yield self.assertFailure(pool.run(int, "x"), RuntimeError)
        self.assertIn("ValueError", str(error))
        for job in pool.run(time.sleep, 0.01), pool.run(os._exit, 1):
            job.cancel()
            self.failureResultOf(job, CancelledError)
        self.assertEqual((yield pool.run(os.getpid)), pid)

    @inlineCallbacks
    def test_a_job_that_kills_its_workers_fails_alone(self):
        pool = self.pool()
        deadly, next_one = pool.run(os._exit, 3), pool.run(abs, -1)
        yield self.assertFailure(deadly, WorkerDied)
        self.assertEqual((yield next_one), 1)

    @inlineCallbacks
    def test_a_job_given_to_a_worker_that_has_just_died_goes_to_another(self):
        pool = self.pool()
        os.kill((yield pool.run(os.getpid)), signal.SIGKILL)
        self.assertEqual((yield pool.run(abs, -1)), 1)

    @inlineCallbacks
    def test_a_job_that_hangs_in_c_code_is_ended(self):
        hanging = self.pool(seconds=0.2).run(re.fullmatch, "(a+)+b", "a" * 60)
        self.assertIn("more than 0.2 s", str((yield self.assertFailure(hanging, WorkerDied))))

    @inlineCallbacks
    def test_stopping_ends_busy_workers(self):
        pool = self.pool()
        pid = yield pool.run(os.getpid)
        job = pool.run(time.sleep, 50)
        yield pool.stop()
        self.assertNoResult(job)
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_jobs_fail_while_no_process_can_start(self):
        pool = ProcessPool(_NoProcesses(), [], 1, 1)
        for _ in range(2):
            self.failureResultOf(pool.run(abs, -1), WorkerDied)
