"""When a bot is asked, and what the server's bot does with the answer."""

import attrs
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.bots import BotQuestion, BotSchedule
from gamesrv.engine.versions.loading import plain_version
from gamesrv.game import Game
from gamesrv.server.worlds.bots import Bot
from gamesrv.testing import Simulation


@attrs.define
class Count(Game):
    """There is a move while the turn is below 3."""

    def play(self, seat, text):
        self.turn += 1

    def view(self, seat):
        return self.turn

    @staticmethod
    def moves(view):
        return ["go"] if view < 3 else []

    @staticmethod
    def bot_delay(view, level):
        return 2


@attrs.define
class Ticking(Count):
    tick_rate = 10


class ScheduleTests(SynchronousTestCase):
    def setUp(self):
        self.match, self.schedule = Simulation(Count).match, BotSchedule()

    def shown(self, level="easy"):
        self.schedule.note_shown()
        return self.schedule.question(self.match, 0, level)

    def test_it_is_asked_once_for_each_view_that_has_moves(self):
        for turn in range(3):
            self.assertEqual(self.shown(), BotQuestion(b"%d" % turn, 2, turn))
            self.schedule.note_answered()
            self.assertIsNone(self.shown())
            self.match.play(0, "go")
        self.assertIsNone(self.shown())

    def test_what_it_is_shown_while_it_answers_waits(self):
        self.shown()
        self.match.play(0, "go")
        self.assertIsNone(self.shown())
        self.schedule.note_answered()
        self.assertEqual(self.schedule.question(self.match, 0, None), BotQuestion(b"1", 0, 1))

    def test_with_ticks_each_showing_is_new_and_nothing_else_is(self):
        self.match = Simulation(Ticking).match
        self.shown()
        self.schedule.note_answered()
        self.assertIsNone(self.schedule.question(self.match, 0, "easy"))
        self.assertTrue(self.shown())


class ServerBotTests(SynchronousTestCase):
    def bot(self, play):
        self.clock, self.played = Clock(), []

        def noted(*move):
            self.played.append(move)
            return play()

        match = Simulation(Count).match
        return Bot(
            plain_version(type(match.game)),
            match,
            0,
            "easy",
            self.clock,
            None,
            lambda run, *args: run(*args),
            noted,
        )

    def test_a_refused_move_is_tried_again_but_not_for_ever(self):
        self.bot(lambda: "No").look()
        self.clock.advance(1.9)
        self.assertEqual(self.played, [])
        self.clock.pump([2] * 50)
        self.assertEqual(self.played, [(0, "go", 0)] * 21)

    def test_stopped_by_its_own_move_it_waits_for_the_next_look(self):
        bot = self.bot(lambda: bot.stop() or "No")
        for looks in 1, 2:
            bot.look()
            self.clock.pump([2] * 5)
            self.assertEqual(len(self.played), looks)

    def test_stopping_drops_an_answer_on_its_way(self):
        bot = self.bot(lambda: None)
        bot.look()
        bot.stop()
        self.assertEqual(self.clock.getDelayedCalls(), [])
