"""A browser holds on to a guest who has a match by correspondence."""

import contextlib
import sqlite3

from playwright.sync_api import expect

from tests.waiting import until
from tests.web.test_page_seats import FOUR, SeatCase

DAY = 24 * 3600


class LastingGuestTests(SeatCase):
    def setUp(self):
        self.open_page(f"--game={FOUR}")
        self.sit("four", rivals=["bob"])
        self.follow("Play")
        self.has_match(self.page)

    def has_match(self, page):
        expect(page.get_by_label("Your match 1")).to_be_visible()

    def set_browsers_clock_ahead(self, seconds):
        script = f"{{ const now = Date.now; Date.now = () => now() + {seconds * 1000}; }}"
        self.page.context.add_init_script(script)

    def change_database(self, statement):
        with contextlib.closing(sqlite3.connect(self.server.folder / "gamesrv.db")) as db, db:
            db.execute(statement)

    def test_logging_in_takes_effect_without_leaving_the_seat(self):
        self.websocket().do("register", "ann", "long-enough")
        self.submit_login("ann", "Log in")
        expect(self.button("Account: ann")).to_be_visible()
        self.sees("Log out to play them")
        expect(self.page.get_by_text("Your seat is gone")).to_have_count(0)
        self.log_out(self.page)
        self.has_match(self.page)

    def test_so_does_registering_which_keeps_it(self):
        self.register("ann")
        self.follow("Back to the game")
        self.is_seated("playing")
        self.assertEqual(self.held(), [1])

    def test_one_who_keeps_coming_outlasts_their_first_token(self):
        first = self.client("token")
        self.change_database(f"UPDATE tokens SET expires = expires - {20 * DAY}")
        self.set_browsers_clock_ahead(20 * DAY)
        self.page.reload()
        self.has_match(self.page)
        until(lambda: self.client("token") != first)
        self.change_database(f"UPDATE tokens SET expires = expires - {20 * DAY}")
        self.page.reload()
        self.has_match(self.page)

    def test_a_tab_that_is_killed_leaves_its_guest_to_a_later_one(self):
        # A tab that is killed gets no last event.
        self.page.add_init_script("addEventListener('pagehide', e => e.stopImmediatePropagation())")
        self.page.reload()
        self.has_match(self.page)
        other = self.another_page("")
        expect(other.locator("#account")).to_contain_text("(guest)")
        name = self.client("state.me.name")
        expect(other.locator("#account")).not_to_have_text(name)
        self.page.goto("about:blank")
        self.set_browsers_clock_ahead(600)
        self.has_match(self.another_page(""))

    def test_a_time_without_guests_costs_no_match(self):
        self.websocket().do("register", "root", "long-enough")
        self.change_database("UPDATE accounts SET is_admin = 1")
        (admin := self.websocket()).do("auth", "root", "long-enough")
        admin.do("guests", "off")
        self.page.reload()
        self.sees("Log in to play")
        admin.do("guests", "allowed")
        self.page.reload()
        self.has_match(self.page)
