"""In JSON, what to type travels apart from the text, and the server's own reasons have codes."""

from tests.server.harness import ServerCase


class HintTests(ServerCase):
    def test_an_errors_hint_is_apart_but_telnet_shows_both(self):
        reply = self.guest("ann").ask("bogus")
        self.assertEqual(reply["message"], "Unknown command bogus")
        self.assertEqual(reply["hint"], "; try: help")
        self.assertEqual(self.telnet("bob").send("bogus"), ["err Unknown_command_bogus;_try:_help"])

    def test_an_error_without_a_hint_has_no_such_key(self):
        self.assertNotIn("hint", self.guest("ann").ask("join", 9))

    def test_a_rosters_hint_is_in_its_line(self):
        ann = self.guest("ann")
        self.seat("duel players=2", ann)
        [roster] = [one for one in ann.events("roster") if one["text"]]
        self.assertEqual(roster["text"], "Waiting for 1 more")
        self.assertEqual(roster["lines"][0]["hint"], ". A friend can type: join 1, or type: bot")

    def test_telnet_shows_each_text_with_its_hint_behind_it(self):
        ann = self.guest("ann")
        bob = self.telnet("bob")
        self.seat("duel players=2", ann)
        shown = bob.send("join 1")
        start = ann.last("start")
        self.assertEqual(start["text"], "The match begins: ann (guest), bob (guest)")
        self.assertIn("the command: play INPUT", start["hint"])
        self.assertIn(start["text"] + start["hint"], "\n".join(shown))

        ann.do("play", "win")
        result = ann.last("result")
        self.assertNotIn("rematch", result["text"])
        self.assertIn("the command: rematch", result["hint"])
        self.assertIn(result["text"] + result["hint"], "\n".join(bob.lines()))

        ann.do("play", "add")
        refused = ann.last("refused")
        self.assertEqual(refused["message"], "The match is over")
        self.assertEqual(bob.send("play add"), [refused["text"] + refused["hint"]])


class CodeTests(ServerCase):
    def test_giving_up_has_a_code_in_the_event_and_in_the_record(self):
        ann, rival = self.guests("ann J.R.")
        self.begin("duel players=2", ann, rival)
        rival.do("leave")
        told = [
            ann.last("result"),
            ann.do("record", 1)["record"]["result"],
            ann.do("history")["records"][0]["result"],
        ]
        for result in told:
            self.assertEqual(result["reason"], "J.R. (guest) gave up")
            self.assertEqual(result["code"], "gave_up")
            self.assertEqual(result["fields"], {"name": "J.R. (guest)"})

    def test_a_games_own_reason_has_no_code(self):
        ann, bob = self.guests("ann bob")
        self.begin("duel players=2", ann, bob)
        ann.do("play", "win")
        self.assertNotIn("code", ann.last("result"))
        self.assertNotIn("code", ann.do("history")["records"][0]["result"])

    def test_history_tells_a_failed_game_from_a_draw(self):
        ann, bob = self.guests("ann bob")
        self.begin("duel players=2", ann, bob)
        ann.do("play", "boom")
        self.flushLoggedErrors(ZeroDivisionError)
        self.assertEqual(ann.do("history")["records"][0]["result"]["code"], "game_failed")

    def test_a_killed_world_has_a_code(self):
        ann = self.guest("ann")
        ann.do("kill", self.seat("duel players=2", ann))
        self.assertEqual(ann.last("closed")["code"], "shut_down")

    def test_a_bad_option_comes_with_the_values_that_it_takes(self):
        fields = self.guest("ann").ask("run", "duel", "level=odd")["fields"]
        self.assertEqual(fields["option"], "level")
        self.assertEqual(set(fields["schema"]["enum"]), {"easy", "normal", "hard"})
