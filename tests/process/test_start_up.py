import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from gamesrv.store.engine import open_engine, parse_url
from tests.process.case import FIXTURES, ProcessCase, is_alive
from tests.support.certificate import write_certificate
from tests.support.launch import HOST, PATIENCE, RunningServer, free_port
from tests.waiting import until

FOREGROUND, DAEMON, TWIST = ["twistd", "-n"], ["twistd"], ["twist"]

NO_IPV6 = """
import errno, socket
class Socket(socket.socket):
    def __init__(self, family=-1, *args, **kwargs):
        if family == socket.AF_INET6:
            raise OSError(errno.EAFNOSUPPORT, "Address family not supported by protocol")
        super().__init__(family, *args, **kwargs)
socket.socket = Socket
"""
# Keeps the test on loopback, and says what was asked for.
ONLY_LOOPBACK = """
import gamesrv.net.sockets as sockets
bind = sockets.bind
sockets.bind = lambda at, *rest: bind({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(at, at), *rest)
sockets._own_addresses = list
sockets.lan_address = lambda: "192.0.2.5"
"""


class LauncherCase(ProcessCase):
    def launch(self, launcher, folder, *options):
        program, *flags = launcher
        ports = "--port", str(free_port()), "--web-port", str(free_port())
        process = subprocess.Popen(
            [Path(sys.executable).with_name(program), *flags, "gamesrv", *ports, *options],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(self.stop_daemon, folder)
        self.addCleanup(process.kill)
        return process

    def stop_daemon(self, folder):
        if (pid_file := folder / "twistd.pid").exists():
            pid = int(pid_file.read_text())
            if is_alive(pid):
                os.kill(pid, signal.SIGTERM)
                until(lambda: not is_alive(pid))


class RefusalTests(LauncherCase):
    def assertRefused(self, cause, *options, launchers=(FOREGROUND,)):
        for launcher in launchers:
            folder = self.scratch()
            process = self.launch(launcher, folder, *options)
            said = process.communicate(timeout=PATIENCE)[0]
            self.assertEqual(process.returncode, 1, said)
            self.assertRegex(said, cause)
            # A daemon tidies up after it has told the terminal.
            until(lambda pid_file=folder / "twistd.pid": not pid_file.exists())
            logs = "".join(log.read_text() for log in folder.glob("twistd.log"))
            self.assertNotIn("Traceback", said + logs)

    def test_a_taken_port(self):
        port = self.enterContext(socket.create_server((HOST, 0))).getsockname()[1]
        cause, launchers = f"TCP port {port}: Address already in use", (FOREGROUND, DAEMON, TWIST)
        self.assertRefused(cause, "--web-port", str(port), launchers=launchers)

    def test_a_taken_udp_port(self):
        udp = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind((HOST, port := free_port()))
        self.assertRefused(f"UDP port {port}", "--port", str(port))

    def test_an_unknown_option(self):
        self.assertRefused("--prot not recognized", "--prot", "1", launchers=(FOREGROUND, TWIST))

    def test_a_broken_game_file(self):
        (game := self.scratch() / "broken.py").write_text("\n1 / 0")
        self.assertRefused("ZeroDivisionError.*line 2", "--game", game, launchers=[DAEMON])

    def test_a_key_of_another_certificate(self):
        for folder in (folders := [self.scratch(), self.scratch()]):
            write_certificate(folder)
        files = "--certificate", folders[0] / "cert.pem", "--key", folders[1] / "key.pem"
        self.assertRefused("key.pem is not the key of .*cert.pem", *files)

    def test_a_second_server_on_the_same_file_by_another_name(self):
        self.serve()
        (link := self.scratch() / "link.db").symlink_to(self.server.folder / "gamesrv.db")
        cause, launchers = "Another server is using the database", (FOREGROUND, DAEMON)
        self.assertRefused(cause, "--database", f"sqlite:///{link}", launchers=launchers)
        self.player("ann").do("run", "rps")

    def test_a_database_from_a_newer_release(self):
        file = self.scratch() / "new.db"
        open_engine(parse_url(f"sqlite:///{file}")).dispose()
        with closing(sqlite3.connect(file)) as db, db:
            db.execute("UPDATE alembic_version SET version_num = '9999'")
        self.assertRefused("A newer release.*new.db", "--database", f"sqlite:///{file}")

    def test_another_programs_database(self):
        with closing(sqlite3.connect(file := self.scratch() / "theirs.db")) as db:
            db.execute("CREATE TABLE recipes (name)")
        self.assertRefused("Another program.*theirs.db", "--database", f"sqlite:///{file}")


class StartTests(LauncherCase):
    def test_a_daemon_serves_and_has_workers(self):
        folder, port = self.scratch(), free_port()
        (folder / "go").touch()
        process = self.launch(DAEMON, folder, "--port", str(port), "--game", FIXTURES)
        self.assertEqual(process.communicate(timeout=PATIENCE)[0], "")
        self.assertEqual(process.returncode, 0)
        client = self.connect(port)
        for request in "guest ann", "via tcp", "run ponder players=1", "join 1", "ready":
            client.do(*request.split())
        self.assertEqual(client.event("result")["winners"], [1])

    def test_twist_serves_with_a_short_log_no_metrics_and_private_files(self):
        server = RunningServer()
        server.command[:2] = [str(Path(sys.executable).with_name("twist")), "--log-format=text"]
        self.server = self.enterContext(server)
        self.player("ann", "register").do("run", "rps")
        self.assertIn(f"telnet localhost {server.port}", server.log)
        self.assertNotIn("Metrics", server.log)
        self.assertLess(len(server.log.splitlines()), 12)
        modes = {file.stat().st_mode & 0o777 for file in server.folder.glob("gamesrv.db*")}
        self.assertEqual(modes, {0o600})

    def test_without_ipv6(self):
        self.assertIn("Listening on 127.0.0.1:", self.serve(prelude=NO_IPV6).log)

    def test_lan_listens_everywhere_and_gives_the_address_to_share(self):
        server = self.serve("--lan", prelude=ONLY_LOOPBACK)
        self.assertIn("Listening on 0.0.0.0", server.log)
        self.assertIn(f"http://192.0.2.5:{server.web_port} or run: telnet 192.0.2.5", server.log)

    def test_with_few_descriptors_a_full_server_still_refuses_in_words(self):
        self.serve(prelude="import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (140, 140))")
        greetings = [self.connect().greeting for _ in range(150)]
        self.assertIn("server_is_full", greetings[-1])
        self.assertIn("Only 12 connections fit", self.server.log)
