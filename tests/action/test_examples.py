"""The action games that a newcomer reads: those in scripts/examples, and those in the docs."""

import sys
import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.versions.loading import load_games
from gamesrv.testing import Player, Simulation, check_game
from tests.support.blocks import save_block, titled_blocks

EXAMPLES = Path(__file__).resolve().parents[2] / "scripts" / "examples"


def kinds_seen(sim):
    return [thing["_kind"] for thing in sim.view(0)["things"].values()]


def lines_of_code(path):
    lines = path.read_text().splitlines()
    return sorted(line for line in lines if line and not line.startswith('"""'))


class ExampleCase(SynchronousTestCase):
    def setUp(self):
        self.patch(sys, "path", sys.path[:])

    def load(self, path):
        [rules] = load_games(str(path))
        return rules


class CoinsTests(ExampleCase):
    def setUp(self):
        super().setUp()
        self.rules = self.load(EXAMPLES / "coins.py")

    def test_it_is_sound_and_has_no_javascript(self):
        check_game(self.rules, matches=2, steps=60)
        self.assertFalse((EXAMPLES / "coins.js").exists())

    def test_bots_fill_it_and_give_way(self):
        sim = Simulation(self.rules)
        self.assertEqual(kinds_seen(sim).count("Runner"), 4)
        sim.join("bob")
        names = [name for name, _ in sim.view(0)["data"]["leaders"]]
        self.assertEqual(len(names), 4)
        self.assertIn("bob", names)

    def test_the_nearer_runner_takes_a_coin_which_sparkles_and_is_replaced(self):
        sim = Simulation(self.rules, seed="1", seated=[Player("ann"), Player("bob")])
        coin = next(one for one in sim.game.space.all() if type(one).__name__ == "Coin")
        ann, bob = sim.game.runners.values()
        ann.x, ann.y = coin.x - 20, coin.y
        bob.x, bob.y = coin.x + 10, coin.y
        sim.advance(1 / 30)
        self.assertEqual(sim.view(0)["data"]["leaders"], [["bob", 1], ["ann", 0]])
        self.assertEqual(sim.scores, {"bob": 1})
        self.assertEqual(kinds_seen(sim).count("Coin"), 12)
        self.assertEqual(kinds_seen(sim).count("Sparkle"), 1)

    def test_after_a_minute_the_better_bots_are_ahead(self):
        sim = Simulation(self.rules, seed="1")
        result = sim.autoplay({0: "easy", 1: "hard", 2: "normal"})
        easy, hard, normal, idle = result.scores
        self.assertEqual(sim.game.now, 60)
        self.assertEqual(result.winners, [1])
        self.assertTrue(hard > normal > easy > idle, result.scores)


class ShooterTests(ExampleCase):
    def test_it_is_sound(self):
        check_game(self.load(EXAMPLES / "shooter.py"), matches=2, steps=60)

    def test_bots_alone_make_kills_and_are_ranked_by_them(self):
        sim = Simulation(self.load(EXAMPLES / "shooter.py"), seed="1", players=4)
        sim.autoplay(dict.fromkeys(sim.game.present, "hard"), seconds=20)
        sim.game.end_round()
        kills = sim.game.kills
        self.assertGreater(sum(kills.values()), 3)
        self.assertEqual(sim.result.scores, [kills[seat] for seat in sorted(kills)])

    def test_it_is_short_and_has_no_javascript(self):
        self.assertLessEqual(len((EXAMPLES / "shooter.py").read_text().splitlines()), 220)
        self.assertEqual(list(EXAMPLES.glob("shooter*js")), [])


class DocsTests(ExampleCase):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save_page(self, page):
        for title, source in titled_blocks(page):
            save_block(self.folder, title, source)

    def test_the_tutorials_steps_add_up_to_the_example(self):
        self.save_page("tutorial.md")
        for name in "coins.py", "assets/coin.svg":
            self.assertEqual(lines_of_code(self.folder / name), lines_of_code(EXAMPLES / name))

    def test_the_tutorials_game_plays_after_each_step(self):
        places = []
        for title, source in titled_blocks("tutorial.md"):
            save_block(self.folder, title, source)
            if title.startswith("coins.py"):
                sim = Simulation(self.load(self.folder / "coins.py"))
                sim.play(0, "move=left")
                sim.advance(4)
                places.append(sim.game.runners[0].x)
        self.assertEqual(places, [22] * 4)

    def test_the_game_on_the_page_on_action_games_is_sound(self):
        self.save_page("action.md")
        check_game(self.load(self.folder / "lasers.py"), matches=2, steps=60)

    def test_the_game_on_the_page_on_pictures_is_sound(self):
        self.save_page("pictures.md")
        meadow = self.load(self.folder / "meadow.py")
        check_game(meadow, matches=1, steps=30)
        self.assertIn("Honey 0", Simulation(meadow).drawing(0))
