"""A server that offers only some games, under its own title, and what the games are called."""

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.description import describe_game
from gamesrv.engine.versions.loading import load_catalog, plain_version
from gamesrv.engine.versions.validation import BrokenGame, check_declarations
from gamesrv.engine.versions.version import Version
from gamesrv.game import Game
from gamesrv.games.rps import Rps
from gamesrv.tap import Options, makeService
from tests.process.case import ROOT, TICTACTOE
from tests.web.clients import WebCase


@attrs.define
class Library(Game):
    name = "book_club"
    title: str = "a field of the author's own"


OPEN = {"registration": "open", "passwords": "allowed", "guests": "allowed"}


class OwnSiteTests(WebCase):
    def test_the_title_and_links_are_null_unless_set(self):
        self.serve()
        site = self.json("/api/games")["site"]
        self.assertEqual(site, {"title": None, "rules_url": None, "contact_url": None} | OPEN)
        self.assertIn(b"<title>gamesrv</title>", self.fetch("/").body)

    def test_the_title_stays_text(self):
        site = {
            "title": "Ré & </title><b>",
            "rules_url": "https://a.example/?b#c",
            "contact_url": "mailto:me@a.example",
        }
        self.serve(
            *("--site-title", site["title"]),
            *("--rules-url", site["rules_url"], "--contact-url", site["contact_url"]),
        )
        self.assertEqual(self.json("/api/games")["site"], site | OPEN)
        page = self.fetch("/").body.decode()
        self.assertIn("<title>Ré &amp; &lt;/title&gt;&lt;b&gt;</title>", page)

    def test_an_unknown_game_stops_start_up(self):
        (options := Options()).parseOptions(["--only", "rps", "--only", "chess"])
        with self.assertRaises(SystemExit) as ended:
            makeService(options)
        self.assertIn("--only chess is not loaded; choose from board,", ended.exception.code)

    def test_a_game_that_is_left_out_keeps_its_live_matches_and_replays(self):
        self.serve()
        ann = self.guest("ann")
        token = ann.do("token")["token"]
        ann.do("join", ann.do("run", "snake", "players=1")["world"])
        ann.do("ready")
        self.server.stop()
        self.server.command += ["--game", TICTACTOE, "--only", "TicTacToe", "--only", "rps"]
        self.server.start()

        ann = self.websocket()
        self.assertEqual(ann.do("resume", token)["seats"], [1])
        self.assertEqual(self.fetch("/games/snake/1/duel.js").status, 200)
        ann.do("play", "left")
        record = ann.event("result")["record"]
        self.assertTrue(self.json(f"/api/records/{record}/replay")["scenes"])
        for games in ann.do("games")["games"], self.json("/api/games")["games"]:
            self.assertEqual([game["title"] for game in games], [Rps.display_name, "Tic-tac-toe"])
        for verb in "run", "match":
            self.assertEqual(ann.request(verb, "snake")["error"], "unknown_game")


class TitleTests(SynchronousTestCase):
    def described(self, rules):
        return [describe_game(rules)[key] for key in ("title", "page_help")]

    def test_the_defaults_come_from_the_name_and_the_docstring(self):
        @attrs.define
        class BestOfFive(Rps):
            """Five rounds."""

        self.assertEqual(self.described(BestOfFive), ["Best of five", "Five rounds."])
        check_declarations(Library)
        self.assertEqual(self.described(Library)[0], "Book club")

    def test_a_title_that_is_not_text_is_named_at_load(self):
        @attrs.define
        class Numbered(Game):
            display_name = 2048

        with self.assertRaises(BrokenGame) as broken:
            check_declarations(Numbered)
        self.assertIn("display_name is text", str(broken.exception))

    def test_a_version_that_was_stored_without_them_has_both(self):
        version = plain_version(Rps)
        del version.contents.about["title"], version.contents.about["page_help"]
        about = Version.decode("rps", "1", version.encode()).about
        self.assertEqual((about["title"], about["page_help"]), ("Rps", about["help"]))

    def test_our_games_have_titles_and_help_without_telnets_words(self):
        others = TICTACTOE, str(ROOT / "scripts/examples/coins.py"), "gamesrv.template.game"
        for name, rules in load_catalog(others).items():
            self.assertTrue(rules.display_name and rules.page_help, name)
            self.assertNotRegex(rules.page_help, r'(?i)\b(send|type|pass)\b|=|"|XLLD')
