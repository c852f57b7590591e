"""A match in Chromium over HTTPS, through nginx as the manual sets it up."""

from playwright.sync_api import expect

from tests.process.case import PASSWORD
from tests.process.test_nginx import NginxCase
from tests.support.launch import HOST
from tests.web.chromium import NO_CHROMIUM, own_browser

SITE = "https://games.example.org"


class PageByNginxTests(NginxCase):
    skip = NO_CHROMIUM

    def test_an_account_plays_a_friend_by_invitation(self):
        # Every name leads to nginx, on loopback.
        args = ["--no-proxy-server", f"--host-resolver-rules=MAP * {HOST}:{self.https_port}"]
        browser = own_browser(self, *args)
        ann, bob = (browser.new_page(ignore_https_errors=True) for _ in range(2))
        ann.goto(SITE)
        # The server would refuse a password that it did not know to be encrypted.
        ann.get_by_role("button", name="Account:").click()
        ann.get_by_label("Name", exact=True).fill("ann")
        ann.get_by_label("Password", exact=True).fill(PASSWORD)
        ann.get_by_role("button", name="Register").click()
        expect(ann.get_by_role("button", name="Account: ann")).to_be_visible()

        world = self.player("host").do("run", "rps", "players=2")["world"]
        ann.goto(f"{SITE}/#/play/{world}")
        expect(link := ann.get_by_label("Invite link")).to_have_value(f"{SITE}/#/play/{world}")
        bob.goto(link.input_value())
        for _ in range(3):
            ann.get_by_role("button", name="Paper", exact=True).click()
            expect(ann.get_by_role("button", name="Paper", exact=True)).to_have_count(0)
            bob.get_by_role("button", name="Rock", exact=True).click()
        expect(ann.get_by_role("heading", name="You win!")).to_be_visible()
        expect(bob.get_by_role("heading", name="You lose")).to_be_visible()
