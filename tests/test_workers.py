import os
import signal
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, gatherResults, inlineCallbacks
from twisted.internet.task import deferLater
from twisted.logger import formatEvent, globalLogPublisher
from twisted.trial.unittest import TestCase

from gamesrv.bots.workers import pool as pool_module
from gamesrv.bots.workers import worker
from gamesrv.bots.workers.pool import ProcessPool, WorkerDied
from gamesrv.engine.record import CannotReplay
from gamesrv.protocol.errors import CommandError
from tests import jobs
from tests.jobs import Version
from tests.support.launch import PATIENCE


def run(pool, function, *args, game="chess"):
    return pool.run(jobs.call, Version(game), function, *args)


@inlineCallbacks
def eventually(condition):
    """Like `until`, while the reactor runs."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("The condition never came true")
        yield deferLater(reactor, 0.02)


class _NoProcesses:
    def spawnProcess(self, *args, **kwargs):
        raise OSError(24, "Too many open files")


class _Watched:
    """The reactor, with a note of each process."""

    def __init__(self):
        self.callLater, self.processes = reactor.callLater, []

    def spawnProcess(self, *args, **kwargs):
        self.processes.append(reactor.spawnProcess(*args, **kwargs))

    def alive(self):
        return [process.pid for process in self.processes if process.pid]


class PoolCase(TestCase):
    is_slow = True

    def pool(self, size=1, seconds=60):
        self.reactor = _Watched()
        pool = ProcessPool(self.reactor, size, seconds)
        self.addCleanup(pool.stop)
        return pool

    def flag(self):
        return Path(self.enterContext(TemporaryDirectory())) / "flag"

    def log(self):
        lines = []

        def observe(event):
            lines.append(formatEvent(event))

        globalLogPublisher.addObserver(observe)
        self.addCleanup(globalLogPublisher.removeObserver, observe)
        return lines


class ProcessPoolTests(PoolCase):
    @inlineCallbacks
    def test_jobs_share_a_bounded_number_of_processes(self):
        self.patch(worker, "_OVERDUE_SECONDS", 600)
        pool = self.pool(2)
        pids = set((yield gatherResults([run(pool, os.getpid) for _ in range(20)])))
        self.assertEqual(len(pids - {os.getpid()}), 2)

    @inlineCallbacks
    def test_large_jobs_errors_and_cancellations_leave_a_worker_usable(self):
        pool = self.pool()
        pid = yield run(pool, os.getpid)
        self.assertEqual((yield run(pool, bytes.upper, b"a" * 10**6)), b"A" * 10**6)
        error = yield self.assertFailure(run(pool, int, "x"), RuntimeError)
        self.assertIn("ValueError", str(error))
        for job in run(pool, time.sleep, 0.01), run(pool, os._exit, 1):
            job.cancel()
            self.failureResultOf(job, CancelledError)
        self.assertEqual((yield run(pool, os.getpid)), pid)

    @inlineCallbacks
    def test_a_job_that_kills_its_workers_fails_alone(self):
        pool = self.pool()
        deadly, next_one = run(pool, os._exit, 3), run(pool, abs, -1)
        yield self.assertFailure(deadly, WorkerDied)
        self.assertEqual((yield next_one), 1)

    @inlineCallbacks
    def test_a_job_given_to_a_worker_that_has_just_died_goes_to_another(self):
        pool = self.pool()
        os.kill((yield run(pool, os.getpid)), signal.SIGKILL)
        self.assertEqual((yield run(pool, abs, -1)), 1)

    @inlineCallbacks
    def test_a_job_that_hangs_in_c_code_is_ended(self):
        hanging = self.pool(seconds=0.2).run(jobs.match_for_ever, Version())
        error = str((yield self.assertFailure(hanging, TimeoutError)))
        self.assertIn("more than 0.2 s", error)
        self.assertRegex(error, r'jobs.py", line \d+ in match_for_ever')
        self.assertEqual(error.count("most recent call first"), 1)

    @inlineCallbacks
    def test_stopping_ends_busy_workers(self):
        pool = self.pool()
        pid = yield run(pool, os.getpid)
        job = run(pool, time.sleep, 50)
        yield pool.stop()
        self.assertNoResult(job)
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_jobs_fail_while_no_process_can_start(self):
        pool = ProcessPool(_NoProcesses(), 1, 1)
        for _ in range(2):
            self.failureResultOf(run(pool, abs, -1), WorkerDied)

    @inlineCallbacks
    def test_an_exit_fails_its_job_like_any_exception(self):
        pool = self.pool()
        pid = yield run(pool, os.getpid)
        error = yield self.assertFailure(run(pool, sys.exit, 4), RuntimeError)
        self.assertIn("SystemExit: 4", str(error))
        error = yield self.assertFailure(pool.run(jobs.refuse, Version()), CannotReplay)
        self.assertEqual(str(error), "It is too old")
        error = yield self.assertFailure(pool.run(jobs.put_off, Version()), CommandError)
        self.assertEqual(error.code, "busy")
        self.assertEqual((yield run(pool, os.getpid)), pid)

    @inlineCallbacks
    def test_a_worker_ignores_the_signals_that_stop_its_server(self):
        pool = self.pool()
        for number in signal.SIGINT, signal.SIGTERM:
            self.assertIsNone((yield run(pool, signal.raise_signal, number)))

    @inlineCallbacks
    def test_a_busy_worker_ends_when_the_servers_pipe_closes(self):
        self.patch(worker, "_OVERDUE_SECONDS", 0)
        pool = self.pool(seconds=600)
        pool.run(jobs.wait_for, Version(), self.flag())
        yield run(pool, abs, -1)
        first = self.reactor.processes[0]
        first.closeStdin()
        yield eventually(lambda: first.pid is None)
        self.assertEqual(first.status, 0)

    @inlineCallbacks
    def test_a_jobs_own_child_does_not_hold_up_its_failure(self):
        (flag := self.flag()).touch()
        hanging = self.pool(seconds=0.5).run(jobs.hang_with_a_child, Version(), str(flag))
        hanging.addTimeout(30, reactor)
        yield self.assertFailure(hanging, WorkerDied)

    @inlineCallbacks
    def test_what_a_job_prints_goes_to_the_log_and_it_has_nothing_to_read(self):
        log = self.log()
        self.assertEqual((yield self.pool().run(jobs.chatter, Version())), "")
        yield eventually(lambda: "from C" in "".join(log))
        self.assertIn("thinking {hard} é \\ud800", "".join(log))

    @inlineCallbacks
    def test_a_flood_of_printing_is_cut_short(self):
        log, pool = self.log(), self.pool()
        yield run(pool, print, "x" * 10**6)
        yield pool.stop()
        self.assertIn("the rest is left out", "".join(log))
        self.assertLess(len("".join(log)), 20_000)


class SharedTests(PoolCase):
    @inlineCallbacks
    def test_it_is_pickled_once_and_the_worker_keeps_the_object(self):
        pool, files = self.pool(), bytes(16 << 20)
        self.assertEqual((yield pool.run(jobs.count_uses, Version(files=files))), (1, 16 << 20))
        self.assertEqual((yield pool.run(jobs.count_uses, Version("go"))), (1, 0))
        equal = Version(files=files)
        equal.unpicklable = lambda: None
        self.assertEqual((yield pool.run(jobs.count_uses, equal)), (2, 16 << 20))

    @inlineCallbacks
    def test_a_job_goes_to_the_worker_that_has_its_object(self):
        pool = self.pool()
        pids = yield gatherResults([run(pool, os.getpid, game=game) for game in "ab"])
        self.assertNotEqual(*pids)
        for game, pid in zip("ab", pids, strict=True):
            self.assertEqual((yield run(pool, os.getpid, game=game)), pid)

    @inlineCallbacks
    def test_one_that_cannot_cross_fails_its_own_jobs(self):
        pool = self.pool()
        yield self.assertFailure(pool.run(id, Version(files=threading.Lock())), TypeError)
        for _ in range(2):
            error = yield self.assertFailure(pool.run(id, jobs.Unloadable()), RuntimeError)
            self.assertIn("unloadable", str(error))
        self.assertEqual((yield pool.run(jobs.count_uses, Version())), (1, 0))

    @inlineCallbacks
    def test_a_worker_that_holds_many_is_replaced(self):
        pool = self.pool()
        asked = [pool.run(jobs.call, Version(number=n), os.getpid) for n in range(20)]
        pids = yield gatherResults(asked)
        self.assertEqual([pids.count(pids[0]), pids.count(pids[-1])], [16, 4])
        yield eventually(lambda: self.reactor.alive() == pids[-1:])


class FairnessTests(PoolCase):
    def hang(self, pool, count, game="chess"):
        flag = self.flag()
        return flag, [pool.run(jobs.wait_for, Version(game), flag) for _ in range(count)]

    @inlineCallbacks
    def test_a_game_does_not_wait_behind_anothers_jobs(self):
        self.patch(worker, "_OVERDUE_SECONDS", 600)
        pool = self.pool(2)
        self.hang(pool, 10)
        self.assertEqual((yield run(pool, abs, -1, game="go")), 1)
        self.assertEqual(len(self.reactor.processes), 3)

    @inlineCallbacks
    def test_a_few_overdue_jobs_do_not_hold_up_their_own_game(self):
        self.patch(worker, "_OVERDUE_SECONDS", 0)
        pool = self.pool()
        self.hang(pool, 3)
        self.assertEqual((yield run(pool, abs, -1)), 1)
        flag, _ = self.hang(pool, 1)
        waiting = run(pool, abs, -2)
        yield run(pool, abs, -1, game="go")
        self.assertNoResult(waiting)
        self.assertEqual(len(self.reactor.processes), 5)
        flag.touch()
        self.assertEqual((yield waiting), 2)

    @inlineCallbacks
    def test_in_a_crowded_pool_a_game_gets_one_worker(self):
        self.patch(pool_module, "_FULL_SHARES", 1)
        self.patch(pool_module, "_MOST_OVERDUE", 0)
        pool = self.pool(2)
        self.hang(pool, 2)
        pids = yield gatherResults([run(pool, os.getpid, game="go") for _ in range(4)])
        self.assertEqual([len(set(pids)), len(self.reactor.processes)], [1, 3])

    @inlineCallbacks
    def test_surplus_idle_workers_go(self):
        self.patch(worker, "_IDLE_SECONDS", 0)
        pool = self.pool()
        yield gatherResults([run(pool, os.getpid, game=game) for game in "abc"])
        yield eventually(lambda: len(self.reactor.alive()) == 1)
        self.assertEqual([(yield run(pool, os.getpid))], self.reactor.alive())
        self.assertEqual(len(self.reactor.processes), 3)
