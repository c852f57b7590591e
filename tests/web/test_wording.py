"""Each code that the server can send has words in the page, and a row in the protocol's manual."""

import re
from typing import get_args

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.errors import Code
from tests.web.node import NO_NODE, ROOT, call

WORDS = "gamesrv/web/static/words.js"
# Only a program's own mistake, or a terminal, meets these.
NEVER_ON_THE_PAGE = {
    *("bad_encoding", "bad_json", "bad_request", "body_not_allowed", "extra_argument"),
    *("forbidden_host", "forbidden_origin", "handshake_required", "invalid_password"),
    *("method_not_allowed", "no_udp", "out_of_order", "unknown_command", "unknown_topic"),
    "upgrade_required",
}
# It holds a game's words about its option.
QUOTED = {"invalid_option"}


def codes_in_source():
    """The code of each `Sentence`, and each error's `cause`."""
    codes = set()
    for path in (ROOT / "gamesrv").rglob("*.py"):
        source = path.read_text("utf-8")
        codes.update(re.findall(r'\bSentence\(\s*"(\w+)"', source))
        codes.update(re.findall(r'"(?:cause|code)": "(\w+)"', source))
    return codes


def explain(*said):
    return call(WORDS, "explain", [[one] for one in said])


class CoverageTests(SynchronousTestCase):
    def test_the_page_has_words_for_each_code(self):
        table = (
            (ROOT / WORDS).read_text("utf-8").partition("const WORDS = {")[2].partition("\n};")[0]
        )
        worded = set(re.findall(r"^  (\w+):", table, re.MULTILINE))
        codes = codes_in_source() | set(get_args(Code))
        self.assertIn("your_move", codes)
        self.assertEqual(codes - worded - NEVER_ON_THE_PAGE - QUOTED, set())

    def test_the_manual_has_each_code(self):
        manual = (ROOT / "docs/protocol.md").read_text("utf-8")
        section = manual.partition("### Codes and fields")[2].partition("\n### ")[0]
        listed = set(re.findall(r"`(\w+)`", section))
        self.assertEqual(codes_in_source() - set(get_args(Code)) - listed, set())


class ExplainTests(SynchronousTestCase):
    needs_processes = True
    skip = NO_NODE

    def test_an_unknown_code_does_not_show_the_servers_sentence(self):
        told = explain({"code": "of_a_later_release", "message": "No; use: help"})
        self.assertEqual(told, [{"text": "That did not work."}])

    def test_a_games_words_are_whole_and_the_servers_are_the_pages_own(self):
        text = "No. Instead, try: e4"
        told = explain(
            {"text": text},
            {"code": "refused", "message": text, "fields": {}},
            {"code": "refused", "message": text, "fields": {"cause": "paused"}},
        )
        self.assertEqual([one["text"] for one in told], [text, text, "The match is paused."])

    def test_a_term_is_rounded_up(self):
        terms = [None, 1, 3599, 3 * 3600 + 1, 14 * 86400]
        told = explain(*({"code": "muted", "fields": {"seconds": one}} for one in terms))
        endings = [".", " for 1 second.", " for 1 hour.", " for 4 hours.", " for 2 weeks."]
        self.assertEqual([one["text"] for one in told], [f"You are muted{end}" for end in endings])
