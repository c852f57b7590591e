"""The admin's screen, and what the page does with bans and with an account's data."""

import json
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.server import lasting_games
from tests.web.tables import TableCase


class CommunityCase(TableCase):
    def setUp(self):
        self.open_page()

    def make_admin(self, name):
        command = [sys.executable, "-m", "gamesrv", "user", "admin", name]
        subprocess.run(command, cwd=self.server.folder, check=True, capture_output=True)

    def account(self, name):
        client = self.websocket()
        client.do("register", name, "long-enough")
        return client


class AdminTests(CommunityCase):
    def setUp(self):
        super().setUp()
        self.register("root")
        self.make_admin("root")
        self.bob = self.guest("bob")
        self.visit("")
        self.follow("Admin")

    def act(self, action, whom=None):
        self.page.get_by_role("listitem").filter(has_text="bob (guest)").get_by_text("Act").click()
        if whom:
            self.page.get_by_label("Whom").select_option(index=whom)
        self.page.get_by_label("Reason").fill("<b>spam</b>")
        self.page.get_by_role("dialog").get_by_role("button", name=action).click()

    def test_a_mute_is_listed_logged_and_lifted(self):
        self.act("Mute")
        self.assertEqual(self.bob.event("notice")["text"], "You are muted for 1 hour: <b>spam</b>")
        self.follow("Log")
        self.sees("mute bob (guest) 1h <b>spam</b>")
        self.follow("Sanctions")
        self.button("Lift").click()
        self.sees("Nobody is muted or banned")
        self.bob.do("say", "thanks")

    def test_an_address_ban_says_how_many_it_would_hit(self):
        self.guest("cat")
        self.act("Ban", whom=1)
        self.sees("That would hit 2 people")
        self.button("Go ahead").click()
        self.assertIn("Your address is banned", self.bob.event("goodbye")["text"])
        self.sees("1 online")

    def test_a_private_world_is_measured_watched_and_closed(self):
        world = self.bob.do("run", "puyo", "players=1", "password=sesame")["world"]
        self.bob.do("join", world, "sesame")
        self.bob.do("ready")
        self.follow("Worlds")
        self.sees("% CPU")
        self.follow("Watch")
        expect(self.page.locator(".table[data-phase=playing] .seats")).to_contain_text("bob")
        self.go("admin/worlds/bytes")
        self.button("Close").click()
        self.button("Go ahead").click()
        self.sees("There is no world")
        self.follow("Stored")
        self.sees("Every world could be recovered")

    def test_guests_and_the_notice(self):
        self.follow("Site")
        self.page.get_by_label("Guests (now allowed)").select_option("silent")
        self.button("Change").click()
        self.sees("Guests (now silent)")
        self.page.get_by_label("Notice at each login").fill("Be kind")
        self.button("Set").click()
        self.assertEqual(self.bob.event("notice")["text"], "Notice: Be kind")
        self.assertEqual(self.bob.request("say", "hi")["error"], "muted")


class ScoreTests(CommunityCase):
    def setUp(self):
        self.open_page("--game", lasting_games.__file__)

    def test_an_admin_removes_a_score_and_then_all(self):
        for name, score in ("rude", 9.5), ("kind", 3):
            self.finish_alone(self.guest(name), "patience", [f"score {score}", "end"])
        self.visit("rankings/patience")
        self.sees("rude (guest)")
        expect(self.page.get_by_role("button", name="Remove")).to_have_count(0)
        self.register("root")
        self.make_admin("root")
        self.page.reload()
        self.go("rankings/patience")
        self.page.get_by_role("listitem").filter(has_text="rude").get_by_text("Remove").click()
        self.button("Go ahead").click()
        expect(self.page.locator(".rows li")).to_have_text([re.compile("kind")])
        self.button("Reset these scores").click()
        self.button("Go ahead").click()
        self.sees("Patience has no ranking")


class OthersTests(CommunityCase):
    def test_nobody_else_gets_the_admins_screen(self):
        self.register("ann")
        self.visit("admin")
        self.sees("Only an admin may do that")
        expect(self.page.get_by_role("link", name="Admin")).to_be_hidden()

    def test_a_banned_guest_does_not_come_back_as_a_new_one(self):
        root = self.account("root")
        self.make_admin("root")
        expect(self.page.get_by_role("button", name="Account:")).to_be_visible()
        root.do("ban", self.page.locator("#account").inner_text(), "1h", "spam")
        self.sees("You are banned for 1 hour: spam")
        self.page.reload()
        self.sees("You are banned for 1 hour: spam")
        self.assertEqual(root.do("online")["total"], 1)

    def test_the_result_stays_when_the_opponent_deletes_their_account(self):
        self.register("ann")
        bob = self.meet("rps", rival="register bob long-enough")
        bob.do("delete", "bob", "long-enough")
        self.sees("You win")
        self.page.reload()
        self.sees("You win")
        self.sees("deleted#")

    def test_a_new_rating_is_marked_as_provisional(self):
        players = ann, bob = self.account("ann"), self.account("bob")
        for player in players:
            player.do("match", "rps")
        for player in players:
            player.event("start")
            player.do("ready")
        ann.do("play", "r")
        bob.do("leave")
        ann.event("result")
        for path in "rankings/rps", "history/ann":
            self.visit(path)
            self.sees("even a draw can raise it")
            marked = self.page.get_by_title("Provisional rating").first
            expect(marked).to_have_text(re.compile(r"^\d+\?$"))

    def test_a_players_page_and_their_data(self):
        self.register("ann")
        bob = self.meet("rps", rival="register bob long-enough")
        bob.do("leave")
        self.sees("You win")
        self.go("history/ANN")
        expect(self.page.get_by_role("region", name="Player")).to_contain_text("1 won · 0 lost")
        self.button("Account: ann").click()
        self.page.get_by_text("Your data").click()
        with self.page.expect_download() as download:
            self.button("Download it").click()
        self.assertEqual(len(json.loads(Path(download.value.path()).read_text())["records"]), 1)
        self.page.get_by_label("Your account's name").fill("ann")
        for password, outcome in ("wrong", "not your password"), ("long-enough", "is deleted"):
            self.page.get_by_label("Its password").fill(password)
            self.button("Delete my account").click()
            self.sees(outcome)
        expect(self.page.locator("#account")).to_contain_text("(guest)")
        self.sees("There is no account of that name")
        expect(self.page.locator("#connection")).to_be_hidden()
