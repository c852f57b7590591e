"""Each code that the server can send has words in the page, and a row in the protocol's manual."""

import re
from typing import get_args

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.errors import Code
from tests.web.node import NO_NODE, ROOT, call

WORDS = "gamesrv/web/static/words.js"
VERDICT = "gamesrv/web/static/verdict.js"
# Only a program's own mistake, or a terminal, meets these.
NEVER_ON_THE_PAGE = {
    *("bad_encoding", "bad_json", "bad_request", "body_not_allowed", "extra_argument"),
    *("forbidden_host", "forbidden_origin", "handshake_required", "invalid_password"),
    *("method_not_allowed", "no_udp", "out_of_order", "unknown_command", "unknown_topic"),
    "upgrade_required",
}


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
        self.assertEqual(codes - worded - NEVER_ON_THE_PAGE, set())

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

    def test_a_bad_option_is_explained_from_its_fields(self):
        cases = [
            {"option": "think_time", "schema": {"type": "number", "exclusiveMinimum": 0}},
            {"option": "size", "schema": {"enum": [9, 13, 19]}},
            {"option": "motto", "schema": {"type": "string", "maxLength": 3}},
            {"reason": "No. Instead, try: 12"},
            {},
        ]
        told = explain(*({"code": "invalid_option", "fields": fields} for fields in cases))
        expected = [
            "Think time must be a number that is above 0.",
            "Size must be 9, 13 or 19.",
            "Motto cannot have that value.",
            "No. Instead, try: 12",
            "The game does not take those options.",
        ]
        self.assertEqual([one["text"] for one in told], expected)

    def test_only_a_reason_that_the_server_gave_is_reworded(self):
        results = [
            {"reason": "its world was closed", "code": "world_closed"},
            {"reason": "its world was closed by a flood"},
        ]
        told = call(WORDS, "reasonWords", [[result] for result in results])
        self.assertEqual(told, ["The match was stopped before its end.", results[1]["reason"]])

    def test_a_match_whose_game_failed_is_no_draw(self):
        results = [{"winners": [], "code": "game_failed"}, {"winners": []}]
        told = call(VERDICT, "verdict", [[["ann", "bob"], result] for result in results])
        self.assertEqual(told, ["No result", "A draw"])

    def test_a_term_is_rounded_up(self):
        terms = [None, 1, 3599, 3 * 3600 + 1, 14 * 86400]
        told = explain(*({"code": "muted", "fields": {"seconds": one}} for one in terms))
        endings = [".", " for 1 second.", " for 1 hour.", " for 4 hours.", " for 2 weeks."]
        self.assertEqual([one["text"] for one in told], [f"You are muted{end}" for end in endings])
