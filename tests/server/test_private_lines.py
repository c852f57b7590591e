"""A line of chat goes only to those for whom it was begun."""

from tests.server.harness import ServerCase

CHANGED = "err That_was_not_sent,_since_who_hears_you_has_changed."


class ProgramTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cy, self.dee = self.guests("ann bob cy dee")
        self.world = self.begin("tug", self.ann, self.bob, self.cy, self.dee)
        self.team = self.ann.last("chat_hearers")["circle"]

    def assert_refused(self, speaker, circle, error="hearers_changed"):
        self.assertEqual(speaker.error("say", "psst", circle=circle), error)
        for other in self.ann, self.bob, self.cy, self.dee:
            self.assertEqual(other.events("said"), [])

    def test_a_line_without_a_circle_is_for_those_whom_its_speaker_was_last_told_of(self):
        self.game(self.world).play(1, "talk open")
        self.assert_refused(self.ann, None)
        self.ann.do("say", "hello")
        self.assertEqual(self.bob.last("said")["text"], "hello")

    def test_a_line_for_the_team_is_refused_while_others_would_hear(self):
        self.bob.do("play", "talk open")
        self.assert_refused(self.ann, self.team)
        self.bob.do("play", "talk team")
        self.ann.do("say", "psst", circle=self.team)
        self.assertEqual((self.cy.last("said")["to"], self.bob.events("said")), ("team", []))

    def test_it_is_refused_after_the_result_and_in_the_lobby(self):
        self.bob.do("play", "win")
        self.assert_refused(self.ann, self.team)
        self.ann.do("kill", self.world)
        self.assert_refused(self.ann, self.team, "not_in_world")

    def test_it_is_refused_when_the_change_has_not_been_told_yet(self):
        self.bob.write('{"cmd": "play", "args": ["talk open"]}')
        self.assert_refused(self.ann, self.team)

    def test_it_is_refused_when_another_has_the_team_mates_seat(self):
        self.cy.do("play", "win")
        self.cy.do("leave")
        self.guest("eve").do("join", self.world)
        told = self.ann.last("chat_hearers")
        self.assertEqual((told["to"], told["seats"]), ("team", [2]))
        self.assert_refused(self.ann, self.team)

    def test_a_line_for_everyone_may_reach_fewer(self):
        self.ann.do("say", "hello", circle="everyone")
        self.assertEqual((self.cy.last("said")["to"], self.bob.events("said")), ("team", []))

    def test_a_watchers_line_does_not_reach_the_players_after_the_result(self):
        (eve := self.guest("eve")).do("watch", self.world)
        circle = eve.last("chat_hearers")["circle"]
        self.bob.do("play", "win")
        self.assert_refused(eve, circle)

    def test_a_circle_outlasts_a_restart(self):
        tokens = [one.do("token")["token"] for one in (self.ann, self.cy)]
        self.restart()
        ann, cy = (self.program("resume", token) for token in tokens)
        ann.do("say", "psst", circle=self.team)
        self.assertEqual(cy.last("said")["text"], "psst")


class TelnetTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.ann = self.telnet("ann")
        self.bob, self.cy, self.dee = self.guests("bob cy dee")
        self.ann.send("run tug", "join 1")
        for other in self.bob, self.cy, self.dee:
            other.do("join", 1)
        self.ann.send("ready")
        self.wait(2)

    def says(self, text):
        """Gives the last line that the speaker gets."""
        self.wait(2)
        return self.ann.send(f"say {text}")[-1]

    def test_the_first_line_after_the_change_is_refused_and_the_next_is_sent(self):
        self.bob.do("play", "talk open")
        self.wait(20)
        self.assertEqual(self.says("psst"), f"{CHANGED}_Everyone_hears_what_you_say")
        self.assertEqual(self.says("hello"), "ok")
        self.assertEqual([one["text"] for one in self.bob.events("said")], ["hello"])

    def test_a_line_that_crosses_the_change_is_refused_once(self):
        self.bob.write('{"cmd": "play", "args": ["talk open"]}')
        self.assertIn(CHANGED, "".join(self.ann.send("say psst")))
        self.assertEqual(self.says("hello"), "ok")

    def test_a_line_that_follows_another_command_was_begun_after_the_change(self):
        self.bob.do("play", "talk open")
        self.wait(1)
        self.ann.send("look")
        self.assertEqual(self.says("hello"), "ok")

    def test_a_line_is_sent_when_the_same_team_hears_again(self):
        self.bob.do("play", "talk open")
        self.bob.do("play", "talk team")
        self.assertEqual(self.says("psst"), "ok")
        self.assertEqual(self.cy.last("said")["to"], "team")

    def test_a_line_that_was_typed_ahead_while_nobody_heard_is_sent(self):
        self.bob.do("play", "talk hush")
        self.wait(1)
        self.ann.send("look")
        self.bob.do("play", "talk open")
        self.assertEqual(self.says("hello"), "ok")

    def test_a_line_for_a_world_that_has_closed_does_not_reach_the_lobby(self):
        eve = self.guest("eve")
        self.admin().do("kill", 1)
        self.assertIn("no_longer_where", self.says("psst"))
        self.assertEqual(self.says("hello"), "ok")
        self.assertEqual([one["text"] for one in eve.events("said")], ["hello"])

    def test_someone_who_leaves_can_talk_to_the_lobby_at_once(self):
        self.ann.send("leave")
        self.assertEqual(self.says("hello"), "ok")
