"""Matches go on, whatever happens around them."""

import os
import signal
import socket
import sys
import time
from contextlib import closing

from twisted.trial.unittest import SkipTest

from tests.process.case import GAMES, PASSWORD, ProcessCase, is_alive
from tests.support.launch import LineClient
from tests.waiting import until

# Before Twisted is imported, since it keeps a reference to the function.
STEPPED_CLOCK = """
import os, time
real = time.time
time.time = lambda: real() + 3600 * (os.path.exists("ahead") - os.path.exists("behind"))
"""
SLOW_HASHES = """
import argon2, os, time
verify = argon2.PasswordHasher.verify
def slowly(*args):
    open("hashing", "w").close()
    while not os.path.exists("go"):
        time.sleep(0.02)
    return verify(*args)
argon2.PasswordHasher.verify = slowly
"""


class DisturbanceTests(ProcessCase):
    def present_tick(self, client):
        client.do("id")
        client.events.clear()
        return client.event("frame")["tick"]

    def assertTicksOn(self, client):
        first = self.present_tick(client)
        ticks = [client.event("frame")["tick"] for _ in range(10)]
        self.assertEqual(ticks, list(range(first + 1, first + 11)))

    def test_the_wall_clock_steps_an_hour_each_way(self):
        folder = self.serve(*GAMES, prelude=STEPPED_CLOCK).folder
        ann, bob = self.match("tictactoe")
        counting, _ = self.match("counter")
        # An hour would also end the time that this one has to log in.
        newcomer = self.connect()
        for step, mover, cell in ("ahead", ann, 1), ("behind", bob, 2):
            (folder / step).touch()
            self.assertTicksOn(counting)
            mover.do("play", cell)
            (folder / step).unlink()
        self.state(ann, lambda state: state["data"]["board"] == "XO3456789")
        newcomer.do("guest", "cat")

    def test_a_stall_costs_nobody_the_match_and_brings_no_rush_of_ticks(self):
        process = self.serve(*GAMES).process
        counting, _ = self.match("counter")
        stall, players = 2.5, self.match("snake", "walls=0", "timeout=2")
        states = [self.state(player, lambda state: state["seat"] is not None) for player in players]
        before = self.present_tick(counting)
        began = time.monotonic()
        process.send_signal(signal.SIGSTOP)
        try:
            for player, state in zip(players, states, strict=True):
                player.send(f"play {state['data']['safe'][0]}")
            time.sleep(stall)
        finally:
            process.send_signal(signal.SIGCONT)
        self.assertEqual(players[0].event("move", "result")["event"], "move")
        after, awake = self.present_tick(counting), time.monotonic() - began - stall
        self.assertLess(after - before, 30 * (awake + stall / 2))

    def test_a_match_ticks_through_thirty_logins(self):
        folder = self.serve(*GAMES, trust=False, prelude=SLOW_HASHES).folder
        ann, _ = self.match("counter", verb="register")
        crowd = [self.connect() for _ in range(30)]
        for client in crowd:
            client.send(f"auth ann {PASSWORD}")
        until((folder / "hashing").exists)
        self.assertTicksOn(ann)
        (folder / "go").touch()
        self.assertEqual({client.line() for client in crowd}, {"ok"})

    def test_a_watcher_who_never_reads_skips_frames_and_is_cut_off_for_other_output(self):
        self.serve(*GAMES)
        [ann] = self.match("counter", "players=1", names=["ann"])
        watcher = self.player("bob")
        watcher.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        watcher.do("watch", 1)
        ann.do("play", 200_000)
        for _ in range(30):
            ann.event("frame")
        self.assertEqual(self.metric("gamesrv_sessions"), 2)
        watcher.send("\n".join(["look"] * 20))
        until(lambda: ann.event("frame") and self.metric('gamesrv_drops_total{kind="slow_reader"}'))
        ann.do("play", 0)
        self.assertTicksOn(ann)
        self.assertEqual(self.metric("gamesrv_sessions"), 1)

    def test_descriptors_and_sessions_return_to_the_baseline(self):
        if sys.platform != "linux":
            raise SkipTest("Only Linux reports descriptors")
        self.serve(*GAMES)
        self.match("counter")

        def descriptors_after(visits):
            for _ in range(visits):
                with closing(LineClient(self.server.port)) as client:
                    client.ask("guest cat\nvia tcp\nwatch 1\nhistory")
            until(lambda: self.metric("gamesrv_sessions") == 2)
            return self.metric("process_open_fds")

        baseline = descriptors_after(50)
        descriptors_after(1000)
        # A database connection, of two files, may have opened late.
        until(lambda: descriptors_after(0) <= baseline + 4)


class WorkerTests(ProcessCase):
    def thinker(self):
        file = self.server.folder / "thinking"
        pid = int(until(lambda: file.exists() and file.read_text()))
        file.unlink()
        return pid

    def test_a_match_outlasts_its_bots_process(self):
        self.serve(*GAMES)
        [ann] = self.match("ponder", "players=1", names=["ann"])
        os.kill(self.thinker(), signal.SIGKILL)
        # What systemd sends to all of a service's processes is for the server alone.
        os.kill(self.thinker(), signal.SIGTERM)
        (self.server.folder / "go").touch()
        self.assertEqual(ann.event("result", "closed")["event"], "result")

    def test_a_busy_worker_does_not_outlive_a_killed_server(self):
        self.serve(*GAMES)
        self.match("ponder", "players=1", names=["ann"])
        worker = self.thinker()
        self.server.stop(signal.SIGKILL)
        until(lambda: not is_alive(worker), seconds=10)
