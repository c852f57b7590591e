"""Quick matches of a drop-in game, whose players are on several nodes."""

from tests.cluster.harness import ROOT, ClusterTestCase


class ArenaTests(ClusterTestCase):
    game = str(ROOT / "tests/server/arena_games.py")

    def test_those_who_ask_at_the_same_moment_end_up_together(self):
        players = [self.connect(number % 3, "guest", f"p{number}") for number in range(3)]
        for game in "yard", "pitch", "stadium", "court", "porch":
            for player in players:
                player.send(f'{{"cmd": "match", "args": ["{game}"]}}')
            worlds = {player.event("matched")["world"] for player in players}
            self.assertEqual(len(worlds), 1, game)
            for player in players:
                player.event("state")
            for player in players:
                player.do("leave")
                player.events.clear()

    def test_bots_go_on_filling_a_world_that_has_moved_to_another_node(self):
        ann, bob = self.register(1, "ann"), self.register(2, "bob")
        world = self.register(0, "maker").do("run", "yard")["world"]
        ann.do("join", world)
        ann.do("ready")
        ann.phase("playing")
        self.nodes[0].stop()
        bob.insist("join", world)
        names = {seat["name"] for seat in bob.insist("world", world)["world"]["seats"]}
        self.assertEqual(names, {"ann", "bob", "Comet (bot)", "Doodle (bot)"})
