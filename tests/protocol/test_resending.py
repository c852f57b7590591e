"""Every client sends inputs again by the same rules, which resending.json lists as cases.

A step is an input to `play`, or an `event` or `error` from the server. `sent` has the number and
text of each `play` request that results, and `gives_up` says whether the client then disconnects.
"""

import json
import socket
from contextlib import closing
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.client.session import REPEAT_SECONDS, Session
from gamesrv.load.failure import LoadFailed
from gamesrv.load.streamed import StreamedInputs
from gamesrv.protocol.action.player import ActionPlayer
from gamesrv.protocol.inputs import Inputs
from gamesrv.protocol.things_reader import ThingsReader
from tests.web.node import NO_NODE, call

CASES = json.loads(Path(__file__).with_name("resending.json").read_text())


class FakeStream:
    """Keeps what a session sends, and gives it what a test has put in `arriving`."""

    has_unsent = False

    def __init__(self):
        # A session only watches this socket, so nothing ever passes through it.
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.requests = []
        self.arriving = []
        self.things = ThingsReader()

    def send(self, request):
        self.requests.append(request)

    def flush(self):
        pass

    def read(self):
        arrived = self.arriving
        self.arriving = []
        return arrived


def follow_with_session(steps):
    stream = FakeStream()
    with closing(Session(stream, lambda event: None, ActionPlayer(), timeout=20)) as session:
        try:
            for step in steps:
                if "play" in step:
                    session.play(step["play"], None)
                else:
                    stream.arriving.append({"ref": None, **step})
                    session.poll(0)
        except ConnectionError:
            return stream.requests, True
    return stream.requests, False


def follow_with_generator(steps):
    requests = []
    inputs = StreamedInputs(Inputs(REPEAT_SECONDS), lambda line: requests.append(json.loads(line)))
    try:
        for step in steps:
            if "play" in step:
                inputs.play(step["play"], None)
            elif "error" in step:
                inputs.refused(step["error"])
            else:
                inputs.state_arrived()
    except LoadFailed:
        return requests, True
    return requests, False


class ResendingCase(SynchronousTestCase):
    def check(self, outcomes):
        """Take each case's outcome: the requests that were sent, and whether the client gave up."""
        for case, (requests, gives_up) in zip(CASES, outcomes, strict=True):
            plays = [request for request in requests if request["cmd"] == "play"]
            sent = [f"{play['number']} {play['args'][0]}" for play in plays]
            self.assertEqual((sent, gives_up), (case["sent"], case["gives_up"]), case["rule"])


class PythonTests(ResendingCase):
    def test_the_client(self):
        self.check([follow_with_session(case["steps"]) for case in CASES])

    def test_a_reply_does_not_confirm_an_input_that_went_after_its_request(self):
        stream = FakeStream()
        with closing(Session(stream, lambda event: None, ActionPlayer(), timeout=20)) as session:
            asking = session.request("who")
            next(asking)
            session.play("a", None)
            stream.arriving = [{"ref": 1, "ok": True}]
            session.poll(0)
            self.assertRaises(StopIteration, next, asking)
            stream.arriving = [{"ref": None, "error": "unavailable"}, {"event": "state"}]
            session.poll(0)
        self.assertEqual([request["args"] for request in stream.requests], [[], ["a"], ["a"]])

    def test_the_load_generator(self):
        self.check([follow_with_generator(case["steps"]) for case in CASES])


class JavaScriptTests(ResendingCase):
    needs_processes = True
    skip = NO_NODE

    def test_the_client(self):
        arguments = [[case["steps"]] for case in CASES]
        self.check(call("tests/protocol/resending.js", "follow", arguments))
