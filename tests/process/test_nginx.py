"""The manual's recipes for a public server and a cluster, with only ports and paths changed."""

import contextlib
import json
import re
import resource
import shutil
import signal
import socket
import ssl
import subprocess
from http.client import HTTPSConnection
from pathlib import Path

from twisted.trial.unittest import SkipTest
from websockets.sync.client import connect

from tests.cluster.services import new_database
from tests.process.case import PASSWORD, ROOT, ProcessCase
from tests.process.test_access import EVERYONE_IS_REMOTE
from tests.support.certificate import write_certificate
from tests.support.launch import HOST, PATIENCE, free_port, read_metrics
from tests.support.services import Redis
from tests.waiting import until

STREAM_MODULE = Path("/usr/lib/nginx/modules/ngx_stream_module.so")


def blocks(language, page="operations"):
    manual = (ROOT / f"docs/{page}.md").read_text()
    return re.findall(rf"```{language}\n(.+?)```", manual, re.DOTALL)


class RecipeCase(ProcessCase):
    def setUp(self):
        if not (shutil.which("nginx") and STREAM_MODULE.exists()):
            raise SkipTest("It needs Debian's nginx and libnginx-mod-stream")
        self.folder = self.scratch()
        self.tls = write_certificate(self.folder)
        self.https_port, self.tls_port = free_port(), free_port()
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))

    def node(self, *options, settings=""):
        (config := self.folder / "gamesrv.toml").write_text(blocks("toml")[0] + settings)
        proxy_port = free_port()
        server = self.serve(
            *("--config", str(config), "--interface", HOST, "--proxy-port", str(proxy_port)),
            *options,
            prelude=EVERYONE_IS_REMOTE,
            trust=False,
        )
        server.proxy_port, server.metrics_port = proxy_port, self.metrics_port
        return server

    def start_nginx(self, site, rest, changes):
        folder = self.folder
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        text = (
            f"load_module {STREAM_MODULE}; daemon off; worker_processes 2; pid {folder}/pid;\n"
            f"user root; http {{ access_log off; {temporary}\n{site}}}\n{rest}"
        )
        for pattern, ours in {
            r"listen \[::\].*": "",
            r"listen 443\b": f"listen {HOST}:{self.https_port}",
            r"listen 9997\b": f"listen {HOST}:{self.tls_port}",
            r"/etc/\S+/fullchain": f"{folder}/cert",
            r"/etc/\S+/privkey": f"{folder}/key",
            **changes,
        }.items():
            text, count = re.subn(pattern, ours, text)
            self.assertTrue(count, pattern)
        (folder / "nginx.conf").write_text(text)
        nginx = ["nginx", "-p", folder, "-e", folder / "log", "-c", folder / "nginx.conf"]
        # With the limit on descriptors that systemd gives it.
        limited = ["sh", "-c", 'ulimit -Sn 1024; exec "$@"', "sh", *nginx]
        self.nginx = self.enterContext(subprocess.Popen(limited))
        self.addCleanup(self.nginx.terminate)
        until((folder / "pid").exists)


class NginxCase(RecipeCase):
    def setUp(self):
        super().setUp()
        limit = "limits.connections_per_address = 1"
        node = self.node("--database", "sqlite:///gamesrv.db", "--trust", HOST, settings=limit)
        ports = {":9998;": f":{node.web_port};", ":9996;": f":{node.proxy_port};"}
        self.start_nginx(*blocks("nginx"), ports)


class NginxTests(NginxCase):
    def browser(self, source):
        sock = socket.create_connection((HOST, self.https_port), PATIENCE, (source, 0))
        page = "games.example.org"
        return self.enterContext(
            connect(
                f"wss://{page}/ws",
                sock=sock,
                ssl=self.tls,
                server_hostname=HOST,
                origin=f"https://{page}",
            )
        )

    def test_both_ways_in_are_secure_and_keep_clients_apart(self):
        ann = self.connect(self.tls_port, source="127.0.0.2", tls=self.tls)
        self.assertEqual(ann.ask(f"register ann {PASSWORD}"), "ok")
        bob = self.browser("127.0.0.3")
        bob.recv(PATIENCE)
        bob.send(json.dumps({"ref": 1, "cmd": "register", "args": ["bob", PASSWORD]}))
        self.assertTrue(json.loads(bob.recv(PATIENCE))["ok"])
        for source in "127.0.0.2", "127.0.0.3":
            self.assertIn("Too_many_connections", self.connect(source=source).greeting)

    def test_a_renewed_certificate_cuts_nobody_off(self):
        ann = self.connect(self.tls_port, tls=self.tls)
        renewed = write_certificate(self.folder)
        self.nginx.send_signal(signal.SIGHUP)

        def is_renewed():
            with contextlib.suppress(ssl.SSLError):
                return self.connect(self.tls_port, tls=renewed)

        until(is_renewed)
        self.assertEqual(ann.ask("guest ann"), "ok")

    def test_two_workers_carry_more_players_than_1024_descriptors_each_would(self):
        players = [self.connect(self.tls_port, tls=self.tls) for _ in range(1100)]
        self.assertEqual({player.greeting.split()[0] for player in players}, {"id"})


class ClusterRecipeTests(RecipeCase):
    def setUp(self):
        super().setUp()
        shared = "--database", new_database(), "--redis", self.enterContext(Redis()).url
        self.nodes = [self.node(*shared) for _ in range(2)]
        self.udp_port = free_port()
        site, rest = blocks("nginx")
        [recipe] = blocks("nginx", "cluster")
        pages, streams = recipe.split("# In the stream block.")
        changes = {
            "http://127.0.0.1:9998": "http://pages",
            "127.0.0.1:9996": "commands",
            r"listen 9999\b": f"listen {HOST}:{self.udp_port}",
        }
        for number, node in enumerate(self.nodes, 1):
            for theirs, ours in (9996, node.proxy_port), (9998, node.web_port), (9999, node.port):
                changes[f"10.0.0.{number}:{theirs}"] = f"{HOST}:{ours}"
        self.start_nginx(pages + site, rest.replace("stream {", "stream {" + streams), changes)

    def datagrams(self, source):
        udp = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        udp.settimeout(PATIENCE)
        udp.bind((source, 0))
        udp.connect((HOST, self.udp_port))
        return udp

    def test_no_plain_input_is_lost_on_either_node(self):
        for number in range(2, 10):
            source = f"127.0.0.{number}"
            player = self.connect(self.tls_port, source=source, tls=self.tls)
            player.ask(f"guest ann{number}")
            udp = self.datagrams(source)
            udp.send(player.greeting.split()[1].encode() + b"\n")
            challenge = udp.recv(2000)
            udp.send(challenge)
            world = player.ask("run rps").split()[1]
            until(lambda player=player, world=world: player.ask(f"join {world}") == "ok")
            self.assertIn(b"Welcome", udp.recv(2000))
            for _ in range(20):
                udp.send(b"r\n")
                self.assertRegex(udp.recv(2000), rb"^[rps]r ")
        for node in self.nodes:
            self.assertGreater(read_metrics(node.metrics_port)["gamesrv_users"], 0)

    def test_the_page_is_served_by_either_node(self):
        self.nodes[0].stop()
        for _ in self.nodes:
            with contextlib.closing(
                HTTPSConnection(HOST, self.https_port, context=self.tls)
            ) as link:
                link.request("GET", "/api/games", headers={"Host": "games.example.org"})
                self.assertEqual(link.getresponse().status, 200)

    def test_visitors_by_udp_do_not_use_up_nginx(self):
        player = self.connect(self.tls_port, source="127.0.0.2", tls=self.tls)
        for _ in range(1100):
            self.datagrams("127.0.0.3").send(b"hello\n")
        udp = self.datagrams("127.0.0.2")
        udp.settimeout(0.2)

        def is_challenged():
            udp.send(player.greeting.split()[1].encode() + b"\n")
            with contextlib.suppress(TimeoutError):
                return udp.recv(2000)

        until(is_challenged)
        self.assertNotRegex((self.folder / "log").read_text(), "not enough|Too many open")
