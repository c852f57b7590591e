import json
import re
import sys

from tests.client.fixtures import ANY_MOVE, EXAMPLES, ROOT, FolderTestCase


class TrainingPageTests(FolderTestCase):
    def test_the_monte_carlo_bot_beats_a_random_one_in_a_contest(self):
        bots = EXAMPLES / "monte_carlo_bot.py", *self.write(lucky=ANY_MOVE)
        terms = "--rounds", "15", "--seed", "0", "--time", "30", "--out", "out"
        self.gamesrv("contest", EXAMPLES / "tictactoe.py", *bots, *terms)
        records = [json.loads(path.read_text()) for path in self.folder.glob("out/matches/*.json")]
        winners = [one["players"][n]["name"] for one in records for n in one["result"]["winners"]]
        self.assertEqual(len(records), 30)
        # A second random bot would win about 13.
        self.assertGreaterEqual(winners.count("monte_carlo_bot"), 22)

    def test_the_examples_run(self):
        page = (ROOT / "docs" / "training.md").read_text()
        blocks = dict(re.findall(r'```python title="(\w+).py"\n(.*?)```', page, re.S))
        ahead, train = self.write(**blocks)
        self.assertEqual(self.execute(sys.executable, ahead), "1 0\n")
        for script in train, EXAMPLES / "snake_env.py":
            self.assertRegex(self.execute(sys.executable, script), r"player_\d -?[01]\.0\n")
