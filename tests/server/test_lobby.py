"""The lobby's news, and chat that is heard only where it was meant to be."""

from tests.server.harness import PASSWORD, ServerCase


class LobbyTests(ServerCase):
    def test_followers_are_told_at_once_and_then_only_of_changes(self):
        first, second, player = self.connect(), self.connect(), self.guest("a")
        first.do("lobby", "on")
        self.wait(5)
        self.assertEqual([news["total"] for news in first.events("lobby_changed")], [0])
        self.seat("duel", player)
        self.guest("b").do("match", "duel")
        self.wait(5)
        second.do("lobby", "on")
        [news] = first.events("lobby_changed")
        self.assertEqual(news["counts"]["duel"], {"worlds": 1, "players": 1, "queued": 1})
        self.assertEqual((news["worlds"][0]["id"], second.events("lobby_changed")), (1, [news]))

    def test_nothing_runs_once_nobody_follows(self):
        first, second = self.guests("a b")
        for follower in first, second:
            follower.do("lobby", "on")
        first.do("lobby", "off"), second.drop()
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_chat_that_names_its_place_is_heard_nowhere_else(self):
        a, b, outsider = self.guests("a b c")
        world = self.seat("duel", a, b)
        self.assertEqual(a.error("say", "for all", world=0), "not_in_world")
        a.do("say", "for b", world=world)
        a.do("kill", world)
        self.assertEqual(a.error("say", "for b too", world=world), "not_in_world")
        heard = [[(s["text"], s["world"]) for s in one.events("said")] for one in (b, outsider)]
        self.assertEqual(heard, [[("for b", world)], []])

    def test_the_name_that_history_takes_for_oneself_cannot_be_registered(self):
        self.assertEqual(self.connect().error("register", "-", PASSWORD), "invalid_name")
