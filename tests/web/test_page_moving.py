"""Nothing gives up a seat, a world or a search without asking."""

import re

from playwright.sync_api import expect

from tests.support.relay import Relay
from tests.waiting import until
from tests.web.browser import TICTACTOE, BrowserCase

ACCOUNT = "register bob long-enough"


class MovingTests(BrowserCase):
    def setUp(self):
        self.open_page(f"--game={TICTACTOE}")

    def seats(self):
        return [seat["name"] for seat in self.json("/api/worlds/1")["seats"] if seat["connected"]]

    def invite(self, password=""):
        self.button("Invite", "Tic-tac-toe").click()
        self.page.get_by_label("Password").fill(password)
        self.button("Get a link").click()
        self.is_seated("waiting")

    def test_an_invitation_and_a_search_outlast_a_look_at_the_rankings(self):
        self.invite()
        self.follow("Rankings")
        self.sees("Tic-tac-toe #1, which is waiting for players")
        self.guest("bob").do("join", 1)
        self.sees("which has begun")
        self.follow("Back to the game")
        self.is_seated("starting")
        self.button("Leave").click()
        self.sees("Pick a game")
        self.go("queue/tictactoe")
        self.sees("You are in the queue")
        self.follow("History")
        self.sees("You are in the queue for Tic-tac-toe")
        self.guest("eve").do("match", "tictactoe")
        self.is_seated("starting")

    def test_a_replay_keeps_the_seat_and_back_starts_nothing(self):
        bob = self.meet("tictactoe")
        for turn, cell in enumerate("14253"):
            if turn % 2:
                while bob.event("state")["turn"] != turn:
                    pass
                bob.do("play", cell)
            else:
                self.sees("Your move")
                self.button(cell).click()
                self.sees_mark("X", cell)
        self.follow("Replay")
        self.sees("Tic-tac-toe #1, which is over")
        bob.do("rematch")
        self.page.go_back()
        self.sees("bob (guest) would like a rematch")
        self.follow("Replay")
        self.button("Leave").click()
        expect(self.page.locator("#whereabouts")).to_be_empty()
        self.page.go_back()
        expect(self.page.get_by_role("heading", name="You are not in this world")).to_be_visible()
        self.assertEqual(self.seats(), ["bob (guest)"])

    def test_a_paused_match_is_kept_by_a_link_and_by_a_no(self):
        self.meet("tictactoe")
        self.server.stop()
        self.server.start()
        self.is_seated("paused")
        self.follow("Play")
        self.button("Play a bot", "Snake").click()
        self.sees("Give up your match?")
        self.button("Stay").click()
        self.follow("Back to the game")
        self.is_seated("paused")
        self.assertEqual(self.json("/api/worlds")["total"], 1)

    def test_links_in_a_new_tab_leave_a_rated_match_where_it_is(self):
        self.register("ann")
        self.meet("tictactoe", rival=ACCOUNT)
        second = self.another_page("play/99")
        self.sees("That world has closed", second)
        self.go("watch/1", second)
        self.sees("You are watching", second)
        self.is_seated("playing")
        self.button("Play here instead", page=second).click()
        self.sees("You are playing elsewhere")
        self.button("Play here instead").click()
        self.is_seated("playing")

    def test_a_link_out_of_a_rated_match_asks_and_then_leads_on(self):
        self.register("ann")
        bob = self.meet("tictactoe", rival=ACCOUNT)
        self.guest("eve").do("run", "tictactoe")
        self.go("play/2")
        self.sees("It will count as a rated loss")
        self.button("Stay").click()
        self.is_seated("playing")
        expect(self.page).to_have_url(re.compile("play/1$"))
        self.go("play/2")
        self.button("Give up").click()
        self.is_seated("waiting")
        self.assertEqual(bob.event("result")["winners"], [1])

    def test_a_new_tab_takes_up_the_seat_and_copies_the_whole_invitation(self):
        self.register("ann")
        self.invite("sesame")
        # The seat shows a moment before the join has been confirmed, and its password kept.
        until(lambda: "sesame" in self.page.evaluate("JSON.stringify(localStorage)"))
        self.page.goto("about:blank")
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        second = self.another_page("")
        self.follow("Back to the game", second)
        expect(second.get_by_label("Invite link")).to_have_value(re.compile("play/1/sesame$"))
        self.button("Copy link", page=second).click()
        self.sees("Link copied", second)
        link = f"http://localhost:{self.server.web_port}/#/play/1/sesame"
        self.assertEqual(second.evaluate("navigator.clipboard.readText()"), link)

    def test_a_match_that_is_found_on_the_way_to_a_bot_is_kept(self):
        relay = Relay(self.server.web_port)
        self.addCleanup(relay.stop)
        self.page.goto(f"http://localhost:{relay.port}/#/queue/snake")
        self.sees("You are in the queue")
        bob = self.guest("bob")
        relay.is_cut = True
        self.button("Play a bot instead").click()
        bob.do("match", "snake")
        bob.event("matched")
        relay.is_cut = False
        self.is_seated("starting")
        # The first reply follows that to `run`, and the second whatever the page did about it.
        for _ in range(2):
            self.page.evaluate("import('/static/player.js').then(m => m.client.request('id'))")
        self.assertEqual((len(self.seats()), self.fetch("/api/worlds/2").status), (2, 404))
