"""The manual's recipe for a public server, with only its ports and paths changed."""

import json
import re
import shutil
import socket
import subprocess
from pathlib import Path

from twisted.trial.unittest import SkipTest
from websockets.sync.client import connect

from scripts.certificate import write_certificate
from scripts.launch import HOST, PATIENCE, free_port
from tests.process.case import PASSWORD, ROOT, ProcessCase
from tests.process.test_access import EVERYONE_IS_REMOTE
from tests.waiting import until

STREAM_MODULE = Path("/usr/lib/nginx/modules/ngx_stream_module.so")


def blocks(language):
    manual = (ROOT / "docs/operations.md").read_text()
    return re.findall(rf"```{language}\n(.+?)```", manual, re.DOTALL)


class NginxCase(ProcessCase):
    def setUp(self):
        if not (shutil.which("nginx") and STREAM_MODULE.exists()):
            raise SkipTest("It needs Debian's nginx and libnginx-mod-stream")
        folder = self.scratch()
        self.tls = write_certificate(folder)
        self.https_port, self.tls_port, proxy_port = free_port(), free_port(), free_port()
        (config := folder / "gamesrv.toml").write_text(
            blocks("toml")[0] + "limits.connections_per_address = 1"
        )
        self.serve(
            *("--config", str(config), "--interface", HOST, "--database", "sqlite:///gamesrv.db"),
            *("--proxy-port", str(proxy_port), "--trust", HOST),
            prelude=EVERYONE_IS_REMOTE,
            trust=False,
        )
        site, stream = blocks("nginx")
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        text = (
            f"load_module {STREAM_MODULE}; daemon off; master_process off; pid {folder}/pid;\n"
            f"events {{}} http {{ access_log off; {temporary}\n{site}}}\n{stream}"
        )
        for pattern, ours in {
            r"listen \[::\].*": "",
            r"listen 443\b": f"listen {HOST}:{self.https_port}",
            r"listen 9997\b": f"listen {HOST}:{self.tls_port}",
            r":9998;": f":{self.server.web_port};",
            r":9996;": f":{proxy_port};",
            r"/etc/\S+/fullchain": f"{folder}/cert",
            r"/etc/\S+/privkey": f"{folder}/key",
        }.items():
            text, count = re.subn(pattern, ours, text)
            self.assertTrue(count, pattern)
        (folder / "nginx.conf").write_text(text)
        nginx = ["nginx", "-p", folder, "-e", folder / "log", "-c", folder / "nginx.conf"]
        self.addCleanup(self.enterContext(subprocess.Popen(nginx)).kill)
        until((folder / "pid").exists)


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
