"""All tabs agree on who the player is."""

from playwright.sync_api import expect

from tests.support.relay import Relay
from tests.waiting import until
from tests.web.browser import LEDGER, TICTACTOE, BrowserCase

TOKEN = "JSON.parse(localStorage.account).token"


class LoginTests(BrowserCase):
    def setUp(self):
        self.open_page(f"--game={TICTACTOE}", f"--game={LEDGER}")

    def is_called(self, name, *pages):
        for page in pages or [self.page]:
            expect(page.locator("#account")).to_contain_text(name)

    def log_out(self):
        self.page.get_by_role("button", name="Account:").click()
        self.button("Log out").click()

    def is_void(self, token):
        return self.fetch("/api/records", {"Authorization": f"Bearer {token}"}).status == 401

    def play_ledger(self, *options):
        world = self.guest("host").do("run", "ledger", "players=1", *options)["world"]
        self.go(f"play/{world}/sesame")
        for count in range(1, 5):
            self.button("note").click()
            self.sees("lines:" + " note" * count)

    def test_a_login_and_a_logout_reach_every_tab_and_its_history(self):
        second = self.another_page("history")
        self.is_called("(guest)", second)
        self.register("ann")
        self.is_called("ann", second)
        token = self.page.evaluate(TOKEN)
        self.play_ledger()
        self.follow("Mine", second)
        expect(second.get_by_role("link", name="Replay")).to_have_count(1)
        self.log_out()
        self.is_called("(guest)", self.page, second)
        expect(second.locator(".empty")).to_be_visible()
        until(lambda: self.is_void(token))

    def test_logging_out_works_while_the_server_is_down(self):
        self.register("ann")
        token, second = self.page.evaluate(TOKEN), self.another_page("history")
        self.is_called("ann", second)
        self.server.stop()
        self.log_out()
        self.is_called("Log in", self.page, second)
        self.server.start()
        self.is_called("(guest)", self.page, second)
        until(lambda: self.is_void(token))

    def test_a_tab_whose_login_is_void_leaves_a_fresh_one_alone(self):
        relay = Relay(self.server.web_port)
        self.addCleanup(relay.stop)
        self.page.goto(f"http://localhost:{relay.port}/")
        self.register("ann")
        (bob := self.websocket()).do("register", "bob", "long-enough")
        bob.do("forget", self.page.evaluate(TOKEN))
        # A tab gets no event for its own write, so it is as stale as one that was frozen.
        fresh = {"name": "bob", "guest": False, "token": bob.do("token")["token"]}
        self.page.evaluate("login => localStorage.account = JSON.stringify(login)", fresh)
        relay.reset()
        self.is_called("bob")
        self.assertEqual(self.page.evaluate(TOKEN), fresh["token"])

    def test_a_guest_who_logs_in_keeps_the_match_that_was_just_found(self):
        self.go("queue/tictactoe")
        self.sees("You are in the queue")
        self.page.get_by_role("button", name="Account:").click()
        self.guest("bob").do("match", "tictactoe")
        self.is_seated("starting")
        self.page.get_by_label("Name", exact=True).fill("ann")
        self.page.get_by_label("Password").fill("long-enough")
        self.button("Register").click()
        self.sees("will be ann once you leave")
        self.page.reload()
        self.is_seated("starting")
        self.button("Leave").click()
        self.button("Call it off").click()
        self.is_called("ann")

    def test_a_search_carries_over_a_login_and_ends_when_another_tab_takes_it(self):
        self.go("queue/tictactoe")
        self.sees("Log in to play for a rating")
        self.register("ann")
        self.sees("Against an account, it is rated")
        second = self.another_page("queue/tictactoe")
        self.sees("You are in the queue", second)
        self.sees("You are not in the queue")
        self.button("Search again").click()
        self.sees("took over your search", second)

    def test_a_guest_is_warned_by_rename_and_sees_a_private_replay_in_a_new_tab(self):
        self.play_ledger("password=sesame")
        expect(self.button("Play again")).to_be_visible()
        self.sees("Ledger replay", self.another_page("replay/1"))
        self.page.get_by_role("button", name="Account:").click()
        self.sees("without your history")
        self.page.get_by_label("Or play as a guest").fill("zoe")
        self.button("Rename").click()
        self.is_called("zoe (guest)")

    def test_a_new_password_keeps_this_browser_in_its_match(self):
        self.register("ann")
        token, second = self.page.evaluate(TOKEN), self.another_page("")
        self.meet("tictactoe")
        self.button("Account: ann").click()
        self.page.get_by_text("Change your password").click()
        self.page.get_by_label("Present password").fill("long-enough")
        self.page.get_by_label("New password").fill("even-longer")
        self.button("Change password").click()
        self.sees("Your password is changed")
        self.button("5").click()
        self.sees_mark("X", 5)
        expect(second.locator("#connection")).to_be_hidden()
        self.is_called("ann", second)
        self.assertTrue(self.is_void(token))
        self.assertEqual(self.websocket().do("auth", "ann", "even-longer")["name"], "ann")
