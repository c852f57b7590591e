from twisted.trial.unittest import SynchronousTestCase

from gamesrv.games.rps import Rps
from gamesrv.testing import Refused, Simulation, check_game


def lines(sim):
    return [event["text"] for event in sim.events(0, "round")]


class AloneTests(SynchronousTestCase):
    def test_each_letter_is_a_round_scored_server_first(self):
        sim = Simulation(Rps)
        sim.play(0, "rsppsrrrps")
        server = player = 0
        for line, pick in zip(lines(sim), "rsppsrrrps", strict=True):
            pair = line[0] + pick
            server += pair in ("pr", "sp", "rs")
            player += pair in ("rp", "ps", "sr")
            outcome = "Tie!" if line[0] == pick else f"score: {server}-{player}"
            self.assertEqual(line, f"{pair} {outcome}")

    def test_the_servers_pick_ignores_the_players(self):
        rocks, papers = Simulation(Rps), Simulation(Rps)
        rocks.play(0, "r" * 64)
        papers.play(0, "P" * 64)
        self.assertEqual([line[0] for line in lines(rocks)], [line[0] for line in lines(papers)])

    def test_words_and_spaces(self):
        sim = Simulation(Rps)
        sim.play(0, "Rock  p scissors")
        self.assertEqual([line[1] for line in lines(sim)], ["r", "p", "s"])

    def test_a_bad_input_plays_no_round(self):
        sim = Simulation(Rps)
        for text in "", "rpx", "r" * 65:
            self.assertRaises(Refused, sim.play, 0, text)
        self.assertEqual(lines(sim), [])

    def test_there_is_no_clock_and_no_result(self):
        sim = Simulation(Rps)
        sim.advance(3600)
        sim.leave(0)
        self.assertIsNone(sim.result)

    def test_random_play(self):
        check_game(Rps, matches=3)


class DuelTests(SynchronousTestCase):
    def setUp(self):
        self.sim = Simulation(Rps, players=2)

    def test_first_to_three(self):
        for first, second in "rs", "rr", "sr", "pr", "sp":
            self.assertIsNone(self.sim.result)
            self.sim.play(0, first)
            self.sim.play(1, second)
        self.assertEqual((self.sim.result.winners, self.sim.result.reason), ([0], "3-1"))

    def test_a_pick_is_final(self):
        self.sim.play(0, "r")
        self.assertRaises(Refused, self.sim.play, 0, "p")

    def test_whoever_has_not_picked_in_time_loses(self):
        self.sim.play(1, "r")
        self.sim.advance(14.9)
        self.assertIsNone(self.sim.result)
        self.sim.advance(0.1)
        self.assertEqual(self.sim.result.winners, [1])

    def test_the_hard_bot_punishes_a_favourite(self):
        results = [
            Simulation(Rps, players=2, seed=str(n)).autoplay({0: "hard", 1: lambda view: "r"})
            for n in range(50)
        ]
        self.assertGreater(sum(result.winners == [0] for result in results), 40)

    def test_random_play_never_shows_a_pending_pick(self):
        def assert_hidden(sim):
            for seat, pick in enumerate(sim.game.picks):
                seen = sim.view(1 - seat), sim.view(None)
                sim.game.picks[seat] = pick and ("p" if pick == "r" else "r")
                self.assertEqual((sim.view(1 - seat), sim.view(None)), seen)
                sim.game.picks[seat] = pick
            self.assertEqual(len(sim.events(None, "round")), sim.game.turn)

        check_game(Rps, players=2, each_step=assert_hidden)
