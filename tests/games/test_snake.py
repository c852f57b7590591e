from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.rules import default_options, help_of
from gamesrv.game import Random
from gamesrv.games.snake import Snake
from gamesrv.testing import Refused, Simulation, check_game

OPEN = "1" * 14 + ("1" + "0" * 12 + "1") * 11 + "1" * 14
# A ring of 12 cells for each seat, from its start.
RINGS = "wwwdddsssaaa" * 2, "sssaaawwwddd" * 2


def walled(*cells, base=OPEN, mark="1"):
    marks = list(base)
    for row, column in cells:
        marks[row * 14 + column] = mark
    return "".join(marks)


def duel(first="", second="", **options):
    sim = Simulation(Snake, **{"map": OPEN, "pace": 0, **options})
    steer(sim, first, second)
    return sim


def steer(sim, first, second):
    for steps in zip(first, second, strict=True):
        sim.play(0, steps[0])
        sim.play(1, steps[1])


class MapTests(SynchronousTestCase):
    def test_walls_come_in_pairs_and_leave_a_way_between_the_starts(self):
        for seed, walls in enumerate([0, 2, 36] + [60] * 10):
            map = Simulation(Snake, seed=str(seed), walls=walls).game.map
            self.assertEqual(map, map[::-1])
            self.assertEqual(map.count("1"), OPEN.count("1") + walls)
            reached = [11 * 14 + 1]
            for cell in reached:
                beside = cell - 14, cell - 1, cell + 1, cell + 14
                reached += [n for n in beside if map[n] == "0" and n not in reached]
            self.assertIn(1 * 14 + 12, reached)

    def test_the_seed_places_36_walls(self):
        first, again, other = (Simulation(Snake, seed=seed).game.map for seed in "aab")
        self.assertEqual(first.count("1"), OPEN.count("1") + 36)
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_a_given_map_need_not_be_symmetric(self):
        grid = duel(map=walled((1, 2))).view(None)["grid"]
        self.assertEqual((grid[1], grid[11]), ("#.#.........b#", "#a...........#"))

    def test_bad_options_are_refused_with_a_reason(self):
        for option, value, reason in [
            ("walls", "35", "walls is an even number from 0 to 60"),
            ("walls", "62", "0 to 60"),
            ("walls", "-2", "0 to 60"),
            ("walls", "lots", "walls=lots"),
            ("map", "", "182 characters"),
            ("map", OPEN + "1", "182 characters"),
            ("map", walled((5, 5), mark="2"), "0 and 1"),
            ("map", walled((5, 13), mark="0"), "border"),
            ("map", walled((11, 1)), "starts"),
            ("map", walled((1, 12)), "starts"),
            ("pace", "-1", "pace is from 0 to 10 seconds"),
            ("pace", "11", "0 to 10"),
            ("pace", "nan", "pace"),
            ("timeout", "0", "timeout is from 0.1 to 3600 seconds"),
            ("timeout", "3601", "0.1 to 3600"),
            ("timeout", "inf", "timeout"),
        ]:
            error = self.assertRaises(Refused, Simulation, Snake, **{option: value})
            self.assertIn(reason, str(error))

    def test_the_help_explains_each_of_the_games_own_options(self):
        for option in default_options(Snake).keys() - {"level"}:
            self.assertIn(f"{option}=", help_of(Snake))


class MoveTests(SynchronousTestCase):
    def test_every_spelling(self):
        for spellings in "0 w UP", "1 D right", "2 s Down", "3 a left":
            for text in spellings.split():
                sim = duel()
                sim.play(0, f" {text} ")
                self.assertEqual(sim.view(0)["move"], spellings.split()[-1].lower())

    def test_bad_input(self):
        for text in "", "4", "ww", "up up", "north":
            self.assertRaises(Refused, duel().play, 0, text)

    def test_a_later_input_replaces_an_earlier_one(self):
        sim = duel()
        sim.play(0, "left")
        steer(sim, "w", "s")
        self.assertEqual(
            sim.events(None),
            [{"event": "move", "turn": 1, "directions": ["up", "down"], "text": ""}],
        )
        self.assertEqual(sim.view(None)["snakes"], [[[10, 1], [11, 1]], [[2, 12], [1, 12]]])

    def test_a_late_move_is_refused(self):
        self.assertRaises(Refused, duel("w", "s").play, 0, "w", turn=0)

    def test_growth_on_ten_turns_and_then_on_every_third(self):
        sim, lengths = duel(), []
        for first, second in zip("w" * 10 + "d" + "s" * 6, "s" * 10 + "a" + "w" * 6, strict=True):
            steer(sim, first, second)
            lengths.append(len(sim.view(0)["snakes"][0]))
        self.assertEqual(lengths, [*range(2, 12), 11, 11, 12, 12, 12, 13, 13])

    def test_a_wall_kills_and_the_last_turn_is_no_move_event(self):
        sim = duel("ww", "ss", map=walled((3, 12)))
        self.assertEqual((sim.result.winners, sim.result.reason), ([0], "player1 crashed"))
        self.assertEqual(sim.view(None)["crashed"], [False, True])
        self.assertEqual(len(sim.events(0, "move")), 1)
        self.assertEqual(sim.view(None)["grid"][3], "#...........##")

    def test_turning_back_kills(self):
        self.assertEqual(duel("ws", "ss").result.winners, [1])

    def test_the_rivals_body_kills(self):
        sim = duel("wwwwwwwwwddd", "aaaaaaaaaaas")
        self.assertEqual(sim.result.winners, [0])

    def test_heads_that_swap_cells_both_die(self):
        self.assertEqual(duel("wwwwwwwwwwd", "aaaaaaaaaaa").result.reason, "both crashed")

    def test_a_head_may_follow_a_tail_unless_it_grows(self):
        sim = duel(RINGS[0][:14], RINGS[1][:14])
        self.assertEqual(sim.view(0)["safe"], ["up", "right"])
        steer(sim, "w", "s")
        self.assertEqual((sim.view(0)["growing"], sim.view(0)["safe"]), (True, ["up"]))
        steer(sim, "d", "a")
        self.assertEqual(sim.result.winners, [])

    def test_a_thousand_turns_is_a_draw(self):
        sim = duel("w", "s")
        sim.game.turn = 998
        steer(sim, "w", "s")
        self.assertIsNone(sim.result)
        steer(sim, "w", "s")
        self.assertEqual((sim.result.winners, sim.events(0, "move")[-1]["turn"]), ([], 1000))

    def test_leaving_loses(self):
        sim = duel()
        sim.leave(0)
        self.assertEqual(sim.result.winners, [1])

    def test_the_record(self):
        self.assertEqual(
            duel("wd", "sd").record().summary,
            {"starts": [[11, 1], [1, 12]], "map": OPEN, "steps": ["01", "21"]},
        )


class ClockTests(SynchronousTestCase):
    def test_a_turn_waits_for_the_pace_and_may_change_meanwhile(self):
        sim = Simulation(Snake, map=OPEN)
        steer(sim, "ww", "ss")
        sim.advance(0.19)
        sim.play(0, "d")
        self.assertEqual(sim.game.turn, 1)
        sim.advance(0.01)
        self.assertEqual(sim.game.steps, ["01", "22"])
        sim.advance(0.2)
        steer(sim, "w", "s")
        self.assertEqual(sim.game.turn, 3)

    def test_nobody_times_out_while_waiting_for_the_pace(self):
        sim = duel("ww", "ss", pace=3, timeout=1)
        sim.advance(3)
        self.assertEqual((sim.game.turn, sim.result), (2, None))

    def test_whoever_has_not_moved_in_time_loses(self):
        for options, seconds in ({}, 5), ({"players": 1}, 60), ({"players": 1, "timeout": 2}, 2):
            sim = duel(**options)
            sim.advance(1)
            steer(sim, "w", "s")
            self.assertEqual(sim.match.clock, seconds)
            sim.advance(seconds - 0.1)
            sim.play(1, "s")
            self.assertIsNone(sim.result)
            sim.advance(0.1)
            self.assertEqual(sim.result.winners, [1])

    def test_it_is_a_draw_if_neither_has_moved(self):
        sim = duel()
        sim.advance(5)
        self.assertEqual(sim.result.winners, [])


class ViewTests(SynchronousTestCase):
    def test_the_drawing(self):
        lines = duel("wd", "as", map=walled((1, 3))).drawing(1).splitlines()
        self.assertEqual(
            lines[:4] + lines[-4:],
            [
                "Turn 2. A: player0, B: player1 (you)",
                "# # # # # # # # # # # # # #",
                "# . . # . . . . . . . b b #",
                "# . . . . . . . . . . B . #",
                "# a A . . . . . . . . . . #",
                "# a . . . . . . . . . . . #",
                "# # # # # # # # # # # # # #",
                "Send w (up), a (left), s (down) or d (right).",
            ],
        )

    def test_a_pending_move_ends_the_seats_moves_but_draws_nothing_new(self):
        sim = duel()
        drawings = [sim.drawing(seat) for seat in (0, 1, None)]
        sim.play(0, "w")
        moves = [Snake.moves(sim.view(seat)) for seat in (0, 1, None)]
        self.assertEqual(moves, [[], ["down", "left"], []])
        self.assertEqual([sim.drawing(seat) for seat in (0, 1, None)], drawings)
        sim.play(1, "w")
        self.assertEqual(Snake.moves(sim.view(0)), [])

    def test_random_play_never_shows_a_pending_move(self):
        def assert_hidden(sim):
            for seat, move in enumerate(sim.game.pending):
                seen = sim.view(1 - seat), sim.view(None)
                sim.game.pending[seat] = move and ("down" if move == "up" else "up")
                self.assertEqual((sim.view(1 - seat), sim.view(None)), seen)
                sim.game.pending[seat] = move
            # All but a seat's own receipts are public, and tell of turns that were played.
            public = sim.events(None)
            self.assertEqual(public, sim.events(None, "move"))
            self.assertLessEqual(len(public), sim.game.turn)

        check_game(Snake, matches=6, each_step=assert_hidden)

    def test_only_the_mover_gets_a_receipt(self):
        sim = duel()
        sim.play(0, "w")
        self.assertEqual(sim.events(0, "waiting")[0]["direction"], "up")
        self.assertEqual(sim.events(1) + sim.events(None), [])

    def test_one_is_told_to_wait_for_a_person_but_not_for_a_bot(self):
        for players, text in (2, "You go up once player1 has moved."), (1, ""):
            sim = duel(players=players)
            sim.play(0, "w")
            self.assertEqual(sim.events(0, "waiting")[0]["text"], text)


class BotTests(SynchronousTestCase):
    def choices(self, sim, level):
        return {Snake.bot(sim.view(0), level, Random(str(n))) for n in range(8)}

    def test_every_level_avoids_a_dead_end(self):
        sim = duel(map=walled((9, 1), (10, 2)))
        for level in "easy", "normal", "hard":
            self.assertEqual(self.choices(sim, level), {"right"})

    def test_only_easy_enters_a_long_dead_end(self):
        sim = duel(map=walled((7, 1), (8, 2), (9, 2), (10, 2)))
        self.assertEqual(self.choices(sim, "easy"), {"up", "right"})
        self.assertEqual(self.choices(sim, "normal"), {"right"})
        self.assertEqual(self.choices(sim, "hard"), {"right"})

    def test_a_trapped_bot_still_moves(self):
        sim = duel(map=walled((10, 1), (11, 2)))
        self.assertEqual(sim.autoplay({0: "hard", 1: "easy"}).reason, "player0 crashed")

    def test_each_level_beats_the_one_below(self):
        for stronger, weaker, games in ("normal", "easy", 20), ("hard", "normal", 4):
            wins = 0
            for n in range(games):
                result = Simulation(Snake, seed=str(n)).autoplay(
                    {n % 2: stronger, 1 - n % 2: weaker}
                )
                wins += result.winners == [n % 2]
            self.assertGreater(wins, games * 0.6)
