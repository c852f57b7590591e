"""What a page on another site may do."""

from tests.support.launch import free_port
from tests.web.clients import WebCase

OURS, OTHER = "http://localhost:5173", "http://localhost:5174"
ALLOW = "Access-Control-Allow-Origin"
PREFLIGHT = {
    "Access-Control-Request-Method": "GET",
    "Access-Control-Request-Headers": "authorization",
}


class OriginTests(WebCase):
    def test_by_default_no_other_site_may_do_anything(self):
        self.serve()
        self.assertEqual(self.websocket({"Origin": OURS}).status, 403)
        self.assertIsNone(self.fetch("/api/games", {"Origin": OURS}).headers[ALLOW])
        asked = self.fetch("/api/games", PREFLIGHT | {"Origin": OURS}, "OPTIONS")
        self.assertEqual(asked.status, 403)
        headers = self.fetch("/").headers
        self.assertEqual(headers["X-Frame-Options"], "DENY")
        self.assertTrue(headers["Content-Security-Policy"].endswith("frame-ancestors 'none'"))

    def test_an_allowed_site_may_connect_and_read_and_no_other(self):
        metrics = free_port()
        self.serve("--origin", "HTTP://localhost:5173/", "--metrics-port", str(metrics))
        for origin, status in (OURS, 101), (OTHER, 403), ("null", 403), (f"{OURS}0", 403):
            self.assertEqual(self.websocket({"Origin": origin}).status, status, origin)
        refusals = "/api/worlds/7", "/assets/rps/none.png"
        for path in "/client.js", "/api/games", "/games/snake/1/paint.js", *refusals:
            for origin, allowed in (OURS, OURS), (OTHER, None), ("", None):
                headers = self.fetch(path, {"Origin": origin}).headers
                self.assertEqual(headers[ALLOW], allowed, path)
                self.assertIn("Origin", headers["Vary"])
        self.assertEqual(
            self.fetch("/games/rps/1/rps.js").headers["Vary"], "Accept-Encoding, Origin"
        )
        for path, port in ("/", None), ("/healthz", None), ("/api/metrics", metrics):
            self.assertIsNone(self.fetch(path, {"Origin": OURS}, port=port).headers[ALLOW])

    def test_a_token_may_be_sent_after_a_preflight(self):
        self.serve("--origin", OURS)
        answer = self.fetch("/api/records", PREFLIGHT | {"Origin": OURS}, "OPTIONS")
        self.assertEqual((answer.status, answer.headers[ALLOW]), (200, OURS))
        self.assertIn("Authorization", answer.headers["Access-Control-Allow-Headers"])
        answer = self.fetch("/api/records", PREFLIGHT | {"Origin": OTHER}, "OPTIONS")
        self.assertEqual((answer.status, answer.headers[ALLOW]), (403, None))
        self.assertEqual(self.fetch("/api/records", {"Origin": OURS}, "OPTIONS").status, 405)

    def test_allowed_sites_may_frame_the_page(self):
        self.serve("--origin", OURS, "--origin", "https://my.example:443")
        headers = self.fetch("/").headers
        self.assertIsNone(headers["X-Frame-Options"])
        ancestors = headers["Content-Security-Policy"].partition("frame-ancestors ")[2]
        self.assertEqual(ancestors, f"{OURS} https://my.example")
