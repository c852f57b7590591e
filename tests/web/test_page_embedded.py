"""What Chromium lets a page on another site do, which is where the headers count."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.support.launch import HOST
from tests.web.tables import COINS, TableCase

TRY_ALL = """async ([server, token]) => {
  const headers = { Authorization: `Bearer ${token}` };
  const tries = await Promise.allSettled([
    import(`${server}/client.js`),
    import(`${server}/games/snake/1/duel.js`),
    fetch(`${server}/api/records?player=-`, { headers }).then((answer) => answer.json()),
    fetch(`${server}/assets/coins/coin.svg`),
  ]);
  return tries.map(({ status }) => status);
}"""


class BlankSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()

    def log_message(self, *_):
        pass


class EmbeddingTests(TableCase):
    def setUp(self):
        site = ThreadingHTTPServer((HOST, 0), BlankSite)
        threading.Thread(target=site.serve_forever).start()
        self.addCleanup(site.server_close)
        self.addCleanup(site.shutdown)
        self.allowed, self.other = (
            f"http://{one}:{site.server_port}" for one in (HOST, "localhost")
        )
        self.open_page("--origin", self.allowed, "--game", COINS)
        self.address = f"http://localhost:{self.server.web_port}"

    def test_only_an_allowed_site_reads_the_client_drawings_api_and_assets(self):
        token = self.guest("ann").do("token")["token"]
        for site, outcome in (self.allowed, "fulfilled"), (self.other, "rejected"):
            self.page.goto(site)
            self.assertEqual(self.page.evaluate(TRY_ALL, [self.address, token]), [outcome] * 4)

    def test_only_an_allowed_site_frames_the_page(self):
        frame = f'<iframe src="{self.address}/" width="900" height="700"></iframe>'
        self.page.goto(self.other)
        with self.page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            self.page.set_content(frame)
        self.page.goto(self.allowed)
        self.page.set_content(f'{frame}<img src="{self.address}/assets/coins/coin.svg">')
        expect(self.page.locator("img")).to_have_js_property("naturalWidth", 32)
        inside = self.page.frame_locator("iframe")
        inside.get_by_role("button", name="Play a bot").first.click()
        expect(inside.locator(".seats .mine")).to_be_visible()
