from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.requests import UNHEEDED, Requests


class RequestTests(SynchronousTestCase):
    def test_requests_are_numbered_and_their_arguments_are_text(self):
        requests = Requests()
        self.assertEqual(requests.ask("join", 7), {"ref": 1, "cmd": "join", "args": ["7"]})
        self.assertEqual(
            requests.ask("play", "r", turn=3), {"ref": 2, "cmd": "play", "args": ["r"], "turn": 3}
        )

    def test_only_the_newest_requests_reply_counts(self):
        requests = Requests()
        self.assertFalse(requests.receive({"ref": UNHEEDED, "ok": True}))
        requests.ask("id")
        requests.ask("id")
        for other in {"ref": 1}, {"ref": None}, {"ref": UNHEEDED}, {"event": "cue", "ref": 2}:
            self.assertFalse(requests.receive(other))
        self.assertEqual(requests.reply, {})
        self.assertTrue(requests.receive({"ref": 2, "ok": True}))
        self.assertEqual(requests.reply, {"ref": 2, "ok": True})
        requests.ask("id")
        self.assertEqual(requests.reply, {})

    def test_a_line_that_was_too_long_to_be_read_answers_a_long_request(self):
        requests, refusal = Requests(), {"ref": None, "ok": False, "error": "line_too_long"}
        requests.ask("id")
        self.assertFalse(requests.receive(refusal))
        requests.ask("say", "x" * 2000)
        self.assertTrue(requests.receive(refusal))
