"""The server, the Python client and the JavaScript client agree on what an input may hold."""

import json
from pathlib import Path

from gamesrv.protocol.text import check_input
from tests.client.fixtures import ServerTestCase
from tests.client.test_client import sit
from tests.web.test_library import LibraryCase

TEXTS = json.loads(Path(__file__).with_name("input_texts.json").read_text())
SENT, RECEIVED = map(list, zip(*TEXTS["accepted"], strict=True))


class PythonTests(ServerTestCase):
    def test_what_the_server_accepts_reaches_the_game(self):
        sit(client := self.guest(), "notebook")
        for text in SENT:
            client.play(text)
        self.until(client, lambda: len(client.picture.data) == len(SENT))
        self.assertEqual(client.picture.data, RECEIVED)

    def test_a_bots_move_is_the_same_in_a_contest_as_on_a_server(self):
        self.assertEqual([check_input(text) for text in SENT], RECEIVED)

    def test_the_rest_is_not_sent(self):
        client = self.guest()
        for text in TEXTS["refused"]:
            self.assertRaises(ValueError, client.play, text)


class JavaScriptTests(LibraryCase):
    def test_it_sends_and_refuses_the_same(self):
        for text, received in TEXTS["accepted"]:
            self.ann.sit("ledger", "players=1")
            self.ann.do("play", text)
            self.ann.reaches(view=[received])
        for text in TEXTS["refused"]:
            self.assertEqual(self.refusal("play", text), "RangeError")
