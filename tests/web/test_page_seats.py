"""The page gives up a seat only by an act that says so."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.integrations.site import JWT_TABLE, token
from tests.integrations.test_served import config
from tests.support.relay import Relay
from tests.waiting import until
from tests.web import screen_games
from tests.web.browser import TICTACTOE
from tests.web.tables import TableCase

FOUR = TICTACTOE.with_name("connect_four.py")
CLIENT = "(await import('/static/player.js')).client"


class SeatCase(TableCase):
    def client(self, code):
        return self.page.evaluate(f"async () => {CLIENT}.{code}")

    def held(self):
        return sorted(seat["world"] for seat in self.client("request('seats')")["seats"])

    def rename(self, name):
        self.page.get_by_role("button", name="Account:").click()
        self.page.get_by_label("Or play as a guest").fill(name)
        self.button("Rename").click()

    def log_out(self, page):
        page.get_by_role("button", name="Account:").click()
        self.button("Log out", page=page).click()


class CorrespondenceTests(SeatCase):
    def setUp(self):
        self.open_page(f"--game={FOUR}", f"--game={TICTACTOE}")

    def test_two_invitations_and_a_bot_cost_no_seat(self):
        self.sit("four", rivals=["bob"])
        for world in 2, 3:
            self.follow("Play")
            self.button("Invite", "Four in a row").click()
            self.button("Get a link").click()
            expect(self.page.get_by_label("Invite link")).to_have_value(re.compile(f"/{world}$"))
        self.follow("Play")
        self.button("Play a bot", "Tic-tac-toe").click()
        self.is_seated("starting")
        self.assertEqual(self.held(), [1, 2, 3])

    def test_a_guest_with_a_match_is_not_renamed(self):
        self.sit("four", rivals=["bob"])
        self.follow("Play")
        self.rename("zoe")
        self.sees("could not return to your matches")
        self.assertEqual(self.held(), [1])

    def test_a_search_that_is_refused_for_another_match_costs_no_seat(self):
        self.register("ann")
        self.sit("four", rivals=["bob"])
        (phone := self.websocket()).do("auth", "ann", "long-enough")
        for player in phone, self.guest("eve"):
            player.do("match", "tictactoe")
        phone.event("start")
        self.go("queue/rps")
        self.sees("You have a quick match to finish first")
        self.assertEqual(self.held(), [1])

    def test_a_guest_with_a_match_outlasts_a_login_and_other_tabs(self):
        self.websocket().do("register", "ann", "long-enough")
        self.sit("four", rivals=["bob"])
        self.client("watch(1)")
        self.follow("Play")
        self.submit_login("ann", "Log in")
        self.sees("Log out to play them")
        self.page.reload()
        expect(self.button("Account: ann")).to_be_visible()
        self.log_out(self.page)
        expect(self.page.get_by_label("Your match 1")).to_be_visible()
        other = self.another_page("")
        expect(other.locator("#account")).to_contain_text("(guest)")
        for page in self.page, other:
            page.goto("about:blank")
        expect(self.another_page("").get_by_label("Your match 1")).to_be_visible()


class LiveMatchTests(SeatCase):
    def setUp(self):
        self.open_page(f"--game={TICTACTOE}", f"--game={screen_games.__file__}")

    def test_back_from_an_invitation_leads_to_the_lobby_and_then_asks(self):
        self.sit("tictactoe", rivals=["bob"])
        self.start()
        # The table draws itself anew between the change of address and that of the screen.
        redraw = "() => document.querySelector('.table .chat input')?.onfocus()"
        self.page.evaluate(f"addEventListener('popstate', {redraw})")
        self.page.go_back()
        self.sees("You have a seat in Tic-tac-toe #1")
        with self.page.expect_event("dialog") as asked:
            self.page.once("dialog", lambda dialog: dialog.dismiss())
            self.page.evaluate("setTimeout(() => history.back())")
        self.assertEqual(asked.value.type, "beforeunload")
        self.follow("Back to the game")
        self.is_seated("playing")

    def test_logging_out_in_another_tab_gives_the_match_up_at_once(self):
        self.register("ann")
        bob = self.meet("tictactoe")
        bob.events.clear()
        self.log_out(self.another_page(""))
        self.assertEqual(bob.event("result")["winners"], [1])
        self.assertNotIn("lost their connection", bob.heard)

    def test_a_name_that_is_refused_costs_no_seat(self):
        self.meet("tictactoe")
        self.rename("not a name!")
        expect(self.page.locator("dialog .problem").last).to_contain_text("name")
        self.page.get_by_label("Or play as a guest").fill("zoe")
        self.is_seated("playing")
        self.button("Rename").click()
        self.button("Give up").click()
        expect(self.button("Account: zoe (guest)")).to_be_visible()

    def test_a_watchers_leave_spares_a_seat_that_was_taken_meanwhile(self):
        self.guest("bob").do("run", "tictactoe")
        self.client("watch(1)")
        self.page.evaluate(f"async () => {{ const c = {CLIENT}; c.join(1); await c.leave(); }}")
        self.assertEqual(self.client("state.place"), "playing")

    def test_resigning_counts_although_the_rival_has_just_moved(self):
        relay = Relay(self.server.web_port)
        self.addCleanup(relay.stop)
        bob = self.guest("bob")
        bob.do("join", bob.do("run", "desk")["world"])
        bob.do("ready")
        self.page.goto(f"http://localhost:{relay.port}/#/play/1")
        self.start()
        self.button("Resign").click()
        relay.is_cut = True
        bob.do("play", "pass")
        self.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
        relay.is_cut = False
        self.assertEqual(bob.event("result")["reason"], "resigned")


class SiteLoginTests(SeatCase):
    def setUp(self):
        self.open_page(f"--game={TICTACTOE}", config(self, JWT_TABLE))

    def load(self, **claims):
        """As a site's page does. Gives the state that follows."""
        self.page.goto(f"http://localhost:{self.server.web_port}/healthz")
        return self.page.evaluate(
            """async (jwt) => {
              const { Client } = await import("/client.js");
              window.client = new Client(location.origin);
              await client.logInWithJwt(jwt);
              await client.request("id");
              return { ...client.state, token: client.token };
            }""",
            token(**claims),
        )

    def count_tokens(self):
        """A revoked token keeps its row until the next login or sweep."""
        with closing(sqlite3.connect(self.server.folder / "gamesrv.db")) as db:
            return db.execute("SELECT count(*) FROM tokens WHERE expires > 0").fetchone()[0]

    def test_a_login_at_each_load_piles_up_no_tokens(self):
        self.load()
        count = self.count_tokens()
        for _ in range(4):
            self.load()
        until(lambda: self.count_tokens() <= count)

    def test_a_login_that_has_expired_is_replaced_without_losing_the_place(self):
        bob, first = self.guest("bob"), self.load()
        bob.do("run", "tictactoe")
        self.page.evaluate("client.join(1)")
        bob.do("forget", first["token"])
        state = self.load()
        self.assertEqual((state["me"]["name"], state["worldId"], state["ended"]), ("anna", 1, None))

    def test_a_user_whom_the_site_has_renamed_keeps_their_seat(self):
        self.guest("bob").do("run", "tictactoe")
        self.load()
        self.page.evaluate("client.join(1)")
        state = self.load(name="bea")
        self.assertEqual((state["me"]["name"], state["worldId"], state["ended"]), ("bea", 1, None))
        self.page.close()
        self.page = self.page.context.new_page()
        self.assertEqual(self.load(name="cy")["worldId"], 1)
        self.assertIsNone(self.load(sub="18", name="dee")["worldId"])
