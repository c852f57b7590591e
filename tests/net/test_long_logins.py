"""A site's token may pass the limit on a line, which holds for all else."""

import json

from twisted.internet.testing import StringTransport

from gamesrv.net.websocket import Pinger, WebSocketProtocol
from gamesrv.server.sessions.admission import LOGIN_BYTES, Admission
from tests.server.harness import ServerCase
from tests.web.clients import masked

LONG = "x" * 5000


class LongLoginTests(ServerCase):
    def by_tcp(self, line):
        data = line.encode() + b"\r\n"
        return "".join(self.connect().send(data[:2000], data[2000:]))

    def by_websocket(self, line):
        link, wire = WebSocketProtocol(*self.entrance, Pinger(self.clock)), StringTransport()
        link.makeConnection(wire)
        link.open("127.0.0.1", is_encrypted=True)
        link.dataReceived(masked(line.encode()))
        return wire.value().decode(errors="replace")

    def assert_too_long(self, expected, *lines):
        for send in self.by_tcp, self.by_websocket:
            for line in lines:
                self.assertEqual("1024_bytes_at_most" in send(line), expected, (send, line[:20]))

    def test_without_a_sites_logins_no_line_is_longer(self):
        self.assert_too_long(True, f"login {LONG}")

    def test_with_them_only_login_is(self):
        async def verify(token):
            await self.store.accounts.redeem_token(token)

        self.restart(admission=Admission(verify=verify))
        as_json = json.dumps({"ref": 1, "cmd": "login", "args": [LONG]})
        self.assert_too_long(False, f"LOGIN {LONG}", as_json, "login ".ljust(LOGIN_BYTES, "x"))
        others = f"guest {LONG}", as_json.replace("login", "say"), as_json[:-1], " " * 1025
        self.assert_too_long(True, *others, "login ".ljust(LOGIN_BYTES + 1, "x"))
