from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Random
from gamesrv.games.board import Board
from gamesrv.testing import Player, Refused, Simulation, check_game


def table(picture, hand=(1, 2, 3)):
    """The grid's top left corner, with pawns from A and gems. Everyone holds the same hand."""
    cells = {
        (row, column): mark
        for row, line in enumerate(picture.split())
        for column, mark in enumerate(line)
    }
    pawns = sorted((cell for cell in cells if cells[cell].isalpha()), key=cells.get)
    sim = Simulation(Board, players=len(pawns))
    sim.game.pawns, sim.game.hands = pawns, [list(hand) for _ in pawns]
    sim.game.gems = [[0] * 7 for _ in range(7)]
    for (row, column), mark in cells.items():
        if mark.isdigit():
            sim.game.gems[row][column] = int(mark)
    return sim


def pass_turns(sim, count):
    """Gives the seats that had a turn."""
    seats = []
    for _ in range(count):
        seats.append(seat := sim.view(None)["current"])
        sim.play(seat, f"pass {sim.view(seat)['hand'][0]}")
    return seats


class SetUpTests(SynchronousTestCase):
    def test_the_seed_strews_gems_and_deals_hands(self):
        first, again, other = (Simulation(Board, players=6, seed=seed).game for seed in "aab")
        self.assertEqual(first, again)
        self.assertNotEqual(first.gems, other.gems)
        gems = [gem for row in first.gems for gem in row if gem]
        self.assertEqual((len(gems), set(gems)), (24, {1, 2, 3, 4, 5}))
        self.assertEqual([len(hand) for hand in first.hands], [3] * 6)
        self.assertEqual({card for hand in first.hands for card in hand}, {1, 2, 3, 4})
        self.assertEqual([first.gems[row][column] for row, column in set(first.pawns)], [0] * 6)

    def test_two_to_six_seats_and_no_late_joiner(self):
        self.assertEqual(len(Simulation(Board).players), 2)
        self.assertRaises(Refused, Simulation, Board, players=7)
        self.assertIn("started", str(self.assertRaises(Refused, Simulation(Board).join)))


class TurnTests(SynchronousTestCase):
    def test_a_pawn_goes_exactly_that_far_and_takes_only_the_gem_there(self):
        sim = table("A2B5")
        sim.play(0, "3 right")
        view = sim.view(0)
        self.assertEqual((view["pawns"][0], view["scores"]), ([0, 3], [5, 0]))
        self.assertEqual(view["gems"][0], [0, 2, 0, 0, 0, 0, 0])
        self.assertEqual((view["hand"][:2], len(view["hand"])), ([1, 2], 3))
        *_, moved, turn = sim.events(1)
        self.assertEqual(moved["text"], "player0 goes 3 right to (0, 3) and takes a 5. Score: 5.")
        self.assertEqual((moved["position"], moved["gem"], moved["score"]), ([0, 3], 5, 5))
        self.assertEqual((turn["event"], turn["seat"]), ("turn", 1))

    def test_any_case_and_spacing(self):
        for text in "2 DOWN", "2down", " 2 \t Down ":
            sim = table("AB1")
            sim.play(0, text)
            self.assertEqual(sim.view(0)["pawns"][0], [2, 0])

    def test_a_pass_swaps_a_card_without_naming_it(self):
        sim = table("AB1")
        sim.play(0, "PASS  2")
        view = sim.view(0)
        self.assertEqual((view["hand"][:2], len(view["hand"])), ([1, 3], 3))
        self.assertEqual((view["pawns"][0], view["current"]), ([0, 0], 1))
        self.assertEqual(
            sim.events(1, "passed"),
            [{"event": "passed", "seat": 0, "timed_out": False, "text": "player0 passes."}],
        )

    def test_refusals_give_a_reason_and_change_nothing(self):
        sim = table("A.B1")
        before = sim.match.snapshot()
        for seat, text, reason in [
            (1, "1 down", "player0's turn"),
            (0, "1 up", "leave the grid"),
            (0, "2 right", "land on a pawn"),
            (0, "4 down", "no 4"),
            (0, "pass 4", "no 4"),
            (0, "pass", "Send a card"),
            (0, "٣ down", "Send a card"),
            (0, "1 down 5", "Send a card"),
        ]:
            self.assertIn(reason, str(self.assertRaises(Refused, sim.play, seat, text)))
        self.assertEqual(sim.match.snapshot(), before)

    def test_the_server_passes_after_30_seconds(self):
        sim = table("AB1")
        sim.advance(10)
        pass_turns(sim, 1)
        sim.advance(29.9)
        self.assertEqual(sim.view(None)["current"], 1)
        sim.advance(0.1)
        self.assertEqual((sim.view(None)["current"], sim.view(1)["hand"][:2]), (0, [2, 3]))
        self.assertTrue(sim.events(None, "passed")[-1]["timed_out"])
        self.assertEqual(sim.match.clock, 30)


class EndTests(SynchronousTestCase):
    def test_the_highest_score_wins_after_twelve_rounds(self):
        sim = table("ABC5 .2")
        pass_turns(sim, 1)
        sim.play(1, "1 down")
        pass_turns(sim, 33)
        self.assertIsNone(sim.result)
        pass_turns(sim, 1)
        self.assertEqual((sim.result.winners, sim.result.places), ([1], [2, 1, 2]))
        self.assertEqual([Board.moves(sim.view(seat)) for seat in range(3)], [[], [], []])

    def test_the_last_gem_ends_it_and_equal_scores_draw(self):
        sim = table("AB 33")
        sim.play(0, "1 down")
        sim.play(1, "1 down")
        self.assertEqual((sim.result.winners, sim.result.reason), ([], "the gems ran out"))

    def test_the_turn_order_closes_over_a_gap(self):
        for leaver, order in (0, [1, 2, 3, 1]), (1, [2, 3, 0, 2]), (2, [1, 3, 0, 1]):
            sim = table("ABCD1")
            pass_turns(sim, 1)
            sim.advance(10)
            sim.leave(leaver)
            self.assertEqual(sim.match.clock, 30 if leaver == 1 else 20)
            self.assertEqual(pass_turns(sim, 4), order)
            self.assertEqual(sim.view(None)["round"], 2)

    def test_a_leavers_cell_is_free(self):
        sim = table("ABC1")
        sim.leave(1)
        sim.play(0, "1 right")
        self.assertEqual(sim.view(None)["pawns"], [[0, 1], None, [0, 2]])

    def test_a_leaver_comes_last_whatever_the_score(self):
        sim = table("ABC 51")
        sim.play(0, "1 down")
        sim.leave(0)
        sim.play(1, "1 down")
        self.assertEqual(sim.result.places, [3, 1, 2])

    def test_the_last_player_left_wins(self):
        sim = table("ABC 51")
        sim.play(0, "1 down")
        sim.leave(0)
        sim.leave(1)
        self.assertEqual((sim.result.winners, sim.result.places), ([2], [2, 2, 1]))


class ViewTests(SynchronousTestCase):
    def test_the_drawing(self):
        sim = table("A4BC .5", hand=(2, 1, 2))
        sim.leave(2)
        lines = sim.drawing(0).splitlines()
        self.assertEqual(
            lines[:6] + lines[9:],
            [
                "Round 1 of 12. A cell is (row, column).",
                "    0 1 2 3 4 5 6",
                "  +--------------",
                "0 | A 4 B . . . .   > A player0 (you): 0",
                "1 | . 5 . . . . .     B player1: 0",
                "2 | . . . . . . .     C player2 (left): 0",
                "6 | . . . . . . .",
                "Your cards: 2 1 2",
                "Send one of: 1 right, 1 down, pass 1",
                "             2 down, pass 2",
            ],
        )

    def test_the_largest_drawing_fits_a_terminal(self):
        sim = Simulation(Board, seated=[Player("x" * 32 + " (guest)")] * 6)
        sim.game.pawns[0], sim.game.hands[0] = (3, 3), [1, 2, 3]
        lines = sim.drawing(0).splitlines()
        self.assertLess(max(map(len, lines)), 80)
        self.assertLess(len(lines), 16)

    def test_other_hands_change_nothing_that_a_seat_is_told(self):
        told = []
        for hand in [1, 2, 3], [4, 4, 1]:
            sim = table("AB5")
            sim.game.hands[0] = hand
            sim.play(0, "1 down")
            pass_turns(sim, 3)
            sim.advance(30)
            told.append([(sim.events(seat), sim.view(seat)) for seat in (1, None)])
        self.assertEqual(*told)

    def assert_hidden(self, sim):
        hands = sim.game.hands
        for seat in *sim.game.present, None:
            seen = sim.view(seat)
            sim.game.hands = [
                hand if n == seat else [card % 4 + 1 for card in hand]
                for n, hand in enumerate(hands)
            ]
            self.assertEqual(sim.view(seat), seen)
            sim.game.hands = hands
        for event in sim.events(None)[-2:]:
            self.assertIn(event["event"], ("turn", "moved", "passed"))
            self.assertEqual("card" in event, event["event"] == "moved")

    def test_random_play_by_two_never_shows_a_hand(self):
        check_game(Board, matches=3, each_step=self.assert_hidden)

    def test_random_play_by_five_never_shows_a_hand(self):
        check_game(Board, matches=3, players=5, each_step=self.assert_hidden)


class BotTests(SynchronousTestCase):
    def test_normal_grabs_while_hard_plans_until_the_last_round(self):
        sim = table("A2....B 1...... ....... 5......", hand=(1, 2, 4))
        self.assertEqual(Board.bot(sim.view(0), "normal", Random("")), "1 right")
        self.assertEqual(Board.bot(sim.view(0), "hard", Random("")), "1 down")
        sim.game.round = 12
        self.assertEqual(Board.bot(sim.view(0), "hard", Random("")), "1 right")

    def test_each_level_beats_the_one_below(self):
        for stronger, weaker in ("normal", "easy"), ("hard", "normal"):
            wins = 0
            for n in range(20):
                result = Simulation(Board, seed=str(n)).autoplay(
                    {n % 2: stronger, 1 - n % 2: weaker}
                )
                wins += result.winners == [n % 2]
            self.assertGreater(wins, 11)
