import os
import signal

from tests.process.case import ProcessCase
from tests.support.launch import PATIENCE
from tests.waiting import until

# Holds the shutdown until the file `go` exists.
SLOW_TO_STOP = """
import pathlib
from twisted.internet.task import deferLater
from gamesrv.server.server import Server
async def stop(server, stop=Server.stop):
    while not pathlib.Path("go").exists():
        await deferLater(server.clock, 0.02)
    await stop(server)
Server.stop = stop
"""


class SignalTests(ProcessCase):
    def test_sighup_stops_it_in_good_order(self):
        server = self.serve(prelude="import signal as s; s.signal(s.SIGHUP, s.SIG_DFL)")
        ann = self.player("ann")
        server.stop(signal.SIGHUP)
        self.assertIn("The server is stopping", self.assertCloses(ann))
        self.assertIn("Received SIGHUP", server.log)

    def test_under_nohup_it_goes_on(self):
        server = self.serve(prelude="import signal as s; s.signal(s.SIGHUP, s.SIG_IGN)")
        server.process.send_signal(signal.SIGHUP)
        self.player("ann").do("run", "rps")
        self.assertNotIn("SIGHUP", server.log)

    def test_a_second_signal_changes_nothing(self):
        server, ann = self.serve(prelude=SLOW_TO_STOP), self.player("ann")
        server.process.terminate()
        until(lambda: "Received SIGTERM" in server.log)
        for again in signal.SIGTERM, signal.SIGINT:
            server.process.send_signal(again)
        (server.folder / "go").touch()
        self.assertIn("The server is stopping", self.assertCloses(ann))
        server.process.wait(PATIENCE)
        self.assertEqual(server.log.count("shutting down"), 1)

    def test_after_sigkill_it_starts_though_another_program_has_its_pid(self):
        server = self.serve()
        server.stop(signal.SIGKILL)
        (pid_file := server.folder / "twistd.pid").write_text(str(os.getpid()))
        server.start()
        self.assertEqual(int(pid_file.read_text()), server.process.pid)

    def test_a_running_server_keeps_its_pid_file(self):
        server = self.serve()
        first = server.process
        server.spawn()
        second, server.process = server.process, first
        self.assertEqual(second.wait(PATIENCE), 1)
        self.assertEqual(int((server.folder / "twistd.pid").read_text()), first.pid)
