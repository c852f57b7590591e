"""A contest's index.html, in Chromium."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.client.fixtures import ANY_MOVE
from tests.contest.fixtures import TICTACTOE, ContestCase, doing
from tests.support.launch import HOST
from tests.web.chromium import NO_CHROMIUM, shared_browser
from tests.web.node import ROOT

MARKUP = "</script><img src=x>"
DRAWING = """
import { WORD } from "./word.js";
export default function (stage) {
  const level = fetch(stage.asset("a #1.json")).then((answer) => answer.json());
  const show = async ({ board }) => (stage.root.textContent = `${WORD} ${await level} ${board}`);
  return { show };
}
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class ReportTests(ContestCase):
    skip = NO_CHROMIUM

    def open_report(self, url=None):
        self.page, errors = shared_browser(self).new_page(), []
        self.page.on("pageerror", errors.append)
        self.page.on("requestfailed", errors.append)
        self.addCleanup(self.assertEqual, errors, [])
        self.page.goto(url or (self.folder / "out" / "index.html").as_uri())

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def test_from_a_file_it_has_standings_faults_a_cross_table_and_replays(self):
        name = "Ж" * 60
        bots = {name: ANY_MOVE, "rude": doing(f"print({MARKUP!r}); return {MARKUP!r}")}
        self.save({"notes.txt": ""})
        self.contest("snake", *self.write(**bots), "normal", "notes.txt", "--seed=1")
        self.open_report()
        self.page.set_viewport_size({"width": 360, "height": 700})
        expect(self.page.get_by_role("rowheader")).to_have_text(["normal", name, "rude"])
        self.sees("100%21–100%")
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 360)
        self.follow("Entries left out: 1")
        self.sees("notes.txt is no program")
        self.sees(f"4×played '{MARKUP}', which was refused")
        self.follow("Cross table")
        self.follow(f"normal against {name}: 2 of 2")
        self.follow("Replay")
        expect(self.page.locator(".stage canvas[role=img]")).to_be_visible()
        self.page.get_by_role("slider").fill("2")
        self.page.wait_for_url("**/3")
        self.page.reload()
        self.sees("step 3 of")

    def test_from_a_static_host_a_bracket_leads_to_a_replay_with_tiles(self):
        files = self.write(**{f"bot{n}": ANY_MOVE for n in range(3)})
        self.contest(TICTACTOE, *files, "--knockout", "--seed=1", out="a site/out")
        handler = functools.partial(QuietHandler, directory=self.folder)
        host = ThreadingHTTPServer((HOST, 0), handler)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        self.addCleanup(host.server_close)
        self.addCleanup(host.shutdown)
        self.open_report(f"http://{HOST}:{host.server_port}/a site/out/")
        self.follow("Bracket")
        expect(self.page.get_by_role("heading", level=2)).to_have_text(["Stage 1", "Final"])
        expect(self.page.locator(".tie .through")).to_have_count(2)
        self.page.locator("a.tie").last.click()
        self.follow("Replay")
        expect(self.page.get_by_role("button", name=", O").first).to_be_visible()

    def test_an_authors_drawing_has_its_imports_and_assets(self):
        self.save(
            {
                "duel/__init__.py": "",
                "duel/duel.py": TICTACTOE.read_text(),
                "duel/duel.js": DRAWING,
                "duel/word.js": "export const WORD = 'level';",
                "duel/assets/a #1.json": "3",
            }
        )
        self.contest("duel/duel.py", "easy", "hard")
        self.open_report((self.folder / "out/index.html").as_uri() + "#/replay/easy-vs-hard-1/1")
        self.sees("level 3 123456789")

    def test_a_picture_is_drawn_with_its_overlay(self):
        tanks = (ROOT / "tests/web/drawn/tanks.py").read_text()
        self.save({"tanks.py": tanks.replace("self.after(90,", "self.after(2,")})
        self.contest("tanks.py", "easy", "hard", "--option=players=2")
        self.open_report((self.folder / "out/index.html").as_uri() + "#/replay/easy-vs-hard-1/1")
        expect(self.page.get_by_role("img", name="The picture of Tanks")).to_be_visible()
        expect(self.page.get_by_role("timer")).to_have_text("0:02")

    def test_a_drawing_gets_the_things_of_a_space(self):
        self.contest(ROOT / "tests/web/drawn/drift.py", "easy", "hard", "--option=players=2")
        self.open_report((self.folder / "out/index.html").as_uri() + "#/replay/easy-vs-hard-1/1")
        self.sees("Buoy Raft Raft, unknown cargo, score 41, at 0.")
