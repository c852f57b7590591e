"""Real servers with a site of their own, and their clients."""

import json
import os
import signal
import ssl
import subprocess
import sys
from unittest import mock

from playwright.sync_api import expect

from gamesrv.client import Client
from tests.client import test_client
from tests.integrations.site import HOOK_SECRET, JWT_TABLE, Site, is_genuine, reply, token
from tests.integrations.test_logins import published, signed
from tests.process.case import PASSWORD, ProcessCase
from tests.server.harness import temporary_folder
from tests.support.launch import HOST, PATIENCE
from tests.waiting import until
from tests.web.browser import TICTACTOE, BrowserCase

ONLY_THE_SITE = 'passwords = "off"\nguests = "off"\n' + JWT_TABLE
STORED_TOKEN = "JSON.parse(localStorage.account).token"
# A browser tells each tab of the others' writes a moment late. This prolongs that moment.
FALL_BEHIND = """() => {
  const seen = { ...localStorage };
  const { getItem } = Storage.prototype;
  Storage.prototype.getItem = function (key) {
    return this === localStorage ? (seen[key] ?? null) : getItem.call(this, key);
  };
  window.catchUp = () => {
    Storage.prototype.getItem = getItem;
    dispatchEvent(new Event("storage"));
  };
}"""
STAY_OFFLINE = """() => {
  const Socket = WebSocket;
  window.WebSocket = function (url) {
    return new Socket(url + "-nowhere");
  };
  window.goOnline = () => (window.WebSocket = Socket);
}"""


def config(case, text):
    (file := temporary_folder(case) / "gamesrv.toml").write_text(text)
    return f"--config={file}"


class ServerTests(ProcessCase):
    def test_unused_they_import_nothing(self):
        unused = {"jwt", "certifi", "gamesrv.integrations.http"}
        code = f"import sys, gamesrv.tap; print({unused} & set(sys.modules))"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", code]).strip(), b"set()")

    def test_keys_and_webhooks_by_https_through_a_failure_and_a_crash(self):
        self.folder, tls = self.scratch(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate := test_client.certificate(self.folder))
        self.enterContext(mock.patch.dict(os.environ, SSL_CERT_FILE=certificate))
        key_set, status = json.dumps({"keys": [published("RS256")]}).encode(), [500]
        keys = Site(self, lambda to: reply(to, body=key_set), tls)
        hooks = Site(self, lambda to: reply(to, status[0]), tls)
        text = f'[jwt]\naudience = "games"\nkeys_url = "{keys.url}"\n'
        text += f'[webhook]\nurl = "{hooks.url}"\nsecret = "{HOOK_SECRET}"\n'
        self.serve(config(self, text.replace(HOST, "localhost")))
        anna, bob = self.player(jwt := signed("RS256"), "login"), self.player("bob")
        anna.do("run", "board", "players=2")
        for command in ("join", 1), ("ready",):
            anna.do(*command), bob.do(*command)
        bob.do("leave")
        until(lambda: self.metric("gamesrv_webhook_backlog") == 1)
        first, second = hooks.request(), hooks.request()
        self.assertEqual(first[0]["webhook-id"], second[0]["webhook-id"])
        self.assertIn("will be sent again: status 500", log := self.server.log)
        for secret in jwt, HOOK_SECRET, "hush", "Traceback":
            self.assertNotIn(secret, log)
        self.server.stop(signal.SIGKILL)
        status[0] = 204
        self.server.start()
        until(lambda: self.metric('gamesrv_webhooks_total{outcome="sent"}') == 1)
        until(lambda: self.metric("gamesrv_webhook_backlog") == 0)
        self.assertTrue(is_genuine(HOOK_SECRET, *hooks.request()))

    def test_an_untrusted_certificate_gives_no_keys(self):
        self.folder, tls = self.scratch(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(test_client.certificate(self.folder))
        url = Site(self, reply, tls).url.replace(HOST, "localhost")
        self.serve(config(self, f'[jwt]\naudience = "games"\nkeys_url = "{url}"'))
        self.assertRegex(self.connect().ask(f"login {signed('RS256')}"), "^err .*keys_cannot")
        self.assertIn("jwt.keys_url: TLS failed", self.server.log)

    def test_the_python_client_returns_after_login_and_after_a_guests_register(self):
        self.serve(config(self, JWT_TABLE))
        for *steps, name in (
            [("login", token(groups="x" * 5000)), "anna"],
            [("guest", "b"), ("register", "bob", PASSWORD), "bob"],
        ):
            client = self.enterContext(Client(HOST, self.server.port))
            for step in steps:
                client.request(*step)
            world = test_client.sit(client, "rps")
            test_client.cut(client)
            while client.receive(PATIENCE)["event"] != "reconnected":
                pass
            client.play("r", wait=True)
            self.assertEqual(
                (client.name, client.world["id"], client.picture.turn), (name, world, 1)
            )

    def test_the_command_takes_a_token_from_its_environment(self):
        self.serve(config(self, ONLY_THE_SITE))
        (bot := self.scratch() / "bot.py").write_text(
            "def bot(view, moves):\n    return moves[0]\n"
        )
        words = "bot", "rps", str(bot), "--jwt", "--server", f"{HOST}:{self.server.port}"
        self.assertIn("set GAMESRV_JWT", self.gamesrv(*words).stderr)
        with mock.patch.dict(os.environ, GAMESRV_JWT=token(exp=1)):
            self.assertIn("it has expired", self.gamesrv(*words).stderr)


class PageTests(BrowserCase):
    def test_a_link_from_the_site_logs_in_and_leads_to_a_world(self):
        self.open_page(f"--game={TICTACTOE}", config(self, ONLY_THE_SITE))
        self.sees("Log in to play")
        self.button("Log in").click()
        self.sees("come here from the site")
        expect(self.page.locator("dialog input")).to_have_count(0)
        (bob := self.websocket()).do("login", token(sub="2", name="bob"))
        world = bob.do("run", "tictactoe")["world"]
        home, page = self.page.url.partition("#")[0], self.page.context.new_page()
        page.goto(f"{home}#login={token(groups='x' * 5000)}/play/{world}")
        self.is_seated("waiting", page)
        self.assertEqual(page.url, f"{home}#/play/{world}")
        self.server.stop()
        self.server.start()
        (bea := self.websocket()).do("login", token(name="bea"))
        # Until the second tab is back, a reloaded one would take up its seat.
        until(lambda: bea.do("world", world)["world"]["seats"][0]["connected"])
        self.page.reload()
        self.button("Account: bea").click()
        expect(self.page.get_by_text("Change your password")).to_have_count(0)
        self.button("Log out").click()
        self.sees("Log in to play", page)
        self.page.goto(f"{home}#login={token(exp=1)}")
        self.sees("it has expired")

    def log_in_two_tabs(self):
        """Gives the second tab, on a server that takes no guests."""
        self.open_page(f"--game={TICTACTOE}", config(self, ONLY_THE_SITE))
        self.page.evaluate("hash => location.hash = hash", f"#login={token()}")
        expect(self.button("Account: anna")).to_be_visible()
        second = self.another_page("")
        expect(self.button("Account: anna", page=second)).to_be_visible()
        return second

    def is_void(self, secret):
        return self.fetch("/api/records", {"Authorization": f"Bearer {secret}"}).status == 401

    def test_a_logout_revokes_the_token_where_there_are_no_guests(self):
        self.log_in_two_tabs()
        secret = self.page.evaluate(STORED_TOKEN)
        self.assertFalse(self.is_void(secret))
        self.button("Account: anna").click()
        self.button("Log out").click()
        until(lambda: self.is_void(secret))

    def test_a_logout_reaches_a_reconnecting_tab_whose_seat_was_taken_up(self):
        second = self.log_in_two_tabs()
        (bob := self.websocket()).do("login", token(sub="2", name="bob"))
        world = bob.do("run", "tictactoe")["world"]
        self.go(f"play/{world}", second)
        self.is_seated("waiting", second)
        second.evaluate(STAY_OFFLINE)
        self.server.stop()
        self.server.start()
        self.page.reload()
        expect(self.page.get_by_role("complementary", name="Where you are")).to_contain_text(
            f"Tic-tac-toe #{world}"
        )
        self.button("Account: anna").click()
        self.button("Log out").click()
        self.button("Give it up").click()
        self.sees("Log in to play")
        second.evaluate("() => void goOnline()")
        self.sees("Log in to play", second)

    def test_a_tab_that_learns_a_new_name_does_not_undo_a_logout(self):
        second = self.log_in_two_tabs()
        second.evaluate(STAY_OFFLINE)
        second.evaluate(FALL_BEHIND)
        self.websocket().do("login", token(name="bea"))
        self.server.stop()
        self.page.get_by_role("button", name="Account:").click()
        self.button("Log out").click()
        expect(self.page.locator("#account")).to_have_text("Log in")
        # The first tab would revoke the token as soon as the server is back.
        self.page.close()
        self.server.start()
        second.evaluate("() => void goOnline()")
        expect(self.button("Account: bea", page=second)).to_be_visible()
        second.evaluate("catchUp()")
        self.sees("Log in to play", second)

    def test_a_link_seats_only_whom_it_logs_in(self):
        self.open_page(f"--game={TICTACTOE}", config(self, JWT_TABLE))
        world = (host := self.guest("host")).do("run", "tictactoe", "players=2")["world"]
        home = self.page.url.partition("#")[0]
        self.page.goto(f"{home}#login={token(exp=1)}/play/{world}")
        self.sees("it has expired")
        self.assertEqual(
            (self.page.url, host.do("world", world)["world"]["seats"]), (f"{home}#/", [])
        )
        for user, phase in ("1", "waiting"), ("2", "starting"):
            self.page.goto(f"{home}#login={token(sub=user, name=f'user{user}')}/play/{world}")
            self.is_seated(phase)

    def test_a_guest_who_registers_in_a_match_plays_on_and_keeps_it(self):
        self.open_page(f"--game={TICTACTOE}")
        bob = self.meet("tictactoe")
        self.submit_login("ann", "Register")
        self.sees("will be ann once you leave")
        self.page.reload()
        self.is_seated("playing")
        self.button("5").click()
        self.sees_mark("X", 5)
        bob.do("leave")
        self.button("Leave").click()
        expect(self.button("Account: ann")).to_be_visible()
        self.assertEqual(len(bob.do("history", "ann")["records"]), 1)
