"""What the terminal client and `gamesrv bot` print for the server's events."""

from gamesrv.client.terminal.wording import event_text
from tests.server.harness import ServerCase


class EventTextTests(ServerCase):
    def test_a_result_is_left_out_only_if_it_is_marked_as_missed(self):
        self.begin("duel players=1", ann := self.guest("ann"))
        ann.do("play", "win")
        result = ann.last("result")
        self.assertEqual(event_text(result), "ann (guest) won: said so")
        del result["hint"]
        self.assertEqual(event_text(result), "ann (guest) won: said so")
        self.assertEqual(event_text(result | {"missed": True}), "")

    def test_a_waiting_table_is_worded_by_its_codes(self):
        ann, bob = self.guests("ann bob")
        self.seat("race players=3", ann, bob)
        bob.do("look")
        ann.do("leave")
        self.wait(1)
        rosters = bob.events("roster")
        self.assertEqual(
            [text for text in map(event_text, rosters) if text],
            ["Already here: ann (guest).", "ann (guest) has left. Waiting for 2 more"],
        )
        waiting = {"code": "waiting", "text": "One seat is free", "hint": "; use: bot"}
        joined = {"code": "joined", "text": "cy has joined"}
        self.assertEqual(event_text(rosters[-1] | {"lines": [waiting, joined]}), "cy has joined")
