import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.match import Match
from gamesrv.engine.record import CannotReplay, replay
from gamesrv.game import Game, Random, Refused
from gamesrv.testing import Player, Simulation


@attrs.define
class Room(Game):
    """A drop-in game that logs all that happens to it."""

    seats = range(1, 4)
    drop_in = True
    log: list[str] = attrs.Factory(list)

    def joined(self, seat):
        if self.players[seat].name == "banned":
            raise Refused("Not you")
        self.log.append(f"{self.players[seat].name} in {seat}")

    def left(self, seat):
        self.log.append(f"{seat} left")

    def play(self, seat, text):
        match text.split():
            case ["roll"]:
                self.turn += 1
                self.log.append(f"rolled {self.random.below(10**9)}")
            case ["ring" | "clock" as kind, name, seconds]:
                self.after(float(seconds), self.ring, name, shown=kind == "clock")
            case ["cancel", name]:
                self.cancel(self.ring, name)
            case ["eject", other]:
                self.eject(int(other), "Out you go")
            case _:
                raise Refused("What?")

    def ring(self, name):
        self.log.append(f"{name} at {self.now}")
        if name == "end":
            self.finish([0], "the bell")

    def view(self, seat):
        return self.log


@attrs.define
class TickingRoom(Room):
    tick_rate = 10
    show_every = 0.5

    def tick(self):
        self.log.append(f"tick at {self.now}")


def room(*inputs, rules=Room):
    sim = Simulation(rules, seed="seed")
    sim.game.log.clear()
    for text in inputs:
        sim.play(0, text)
    return sim


class JournalTests(SynchronousTestCase):
    def test_it_holds_what_was_accepted_and_when_and_the_first_of_idle_refusals(self):
        sim = room("roll")
        sim.advance(1.5)
        for _ in range(3):
            self.assertRaises(Refused, sim.play, 0, "nonsense")
        sim.leave(sim.join("anna"))
        sim.match.end(1, "stopped")
        self.assertEqual(
            [entry[:3] for entry in sim.match.journal],
            [
                (0, "play", 0),
                (1.5, "refused", 0),
                (1.5, "join", 1),
                (1.5, "leave", 1),
                (1.5, "end", 1),
            ],
        )
        self.assertEqual(sim.result.winners, [0])

    def test_an_input_for_another_turn_is_refused(self):
        sim = room("roll")
        self.assertRaises(Refused, sim.play, 0, "roll", turn=0)
        sim.play(0, "roll", turn=1)
        self.assertEqual(sim.game.turn, 2)

    def test_nothing_happens_after_the_result(self):
        sim = room("ring end 1", "ring late 2")
        sim.advance(5)
        self.assertRaises(Refused, sim.play, 0, "roll")
        self.assertRaises(Refused, sim.join)
        self.assertEqual((sim.game.log, sim.game.now), (["end at 1.0"], 1))
        self.assertIsNone(sim.match.next_due)

    def test_a_snapshot_and_the_journals_tail_recover_a_match(self):
        for rules in Room, TickingRoom:
            sim = room("roll", "ring bell 1", rules=rules)
            sim.advance(0.5)
            restored, stored = Match.restore(rules, sim.match.snapshot()), len(sim.match.journal)
            sim.advance(1)
            sim.play(sim.join(), "roll")
            for entry in sim.match.journal[stored:]:
                restored.apply(entry)
            self.assertIn("bell at 1.0", restored.game.log)
            self.assertEqual(restored.snapshot(), sim.match.snapshot())


class TimeTests(SynchronousTestCase):
    def test_timers_fire_in_order_at_their_own_time(self):
        sim = room("ring c 2", "ring a 1", "ring b 1", "ring never 9")
        self.assertEqual(sim.match.next_due, 1)
        sim.advance(3)
        self.assertEqual(sim.game.log, ["a at 1.0", "b at 1.0", "c at 2.0"])

    def test_a_timer_is_replaced_or_cancelled_by_its_call(self):
        sim = room("ring a 1", "ring b 1", "ring a 2", "cancel b")
        sim.advance(3)
        self.assertEqual(sim.game.log, ["a at 2.0"])

    def test_a_timer_always_lets_time_pass(self):
        self.assertGreater(room("ring a 0").match.next_due, 0)

    def test_a_timer_takes_only_a_method(self):
        self.assertRaises(TypeError, room().game.after, 1, lambda: None)

    def test_only_a_shown_timer_is_the_clock(self):
        sim = room("ring a 2")
        self.assertIsNone(sim.match.clock)
        sim.play(0, "clock b 5")
        sim.advance(1)
        self.assertEqual(sim.match.clock, 4)

    def test_time_never_runs_back(self):
        sim = room()
        sim.advance(2)
        sim.match.advance(1)
        self.assertEqual(sim.game.now, 2)

    def test_timers_fire_between_ticks(self):
        sim = room("ring a 0.15", "ring end 0.3", rules=TickingRoom)
        sim.advance(1)
        self.assertEqual(sim.game.log, ["tick at 0.1", "a at 0.15", "tick at 0.2", "end at 0.3"])

    def test_views_are_shown_after_each_input_or_every_so_many_ticks(self):
        plain, ticking = room().match, room(rules=TickingRoom).match
        for match in plain, ticking:
            match.news()
            match.play(0, "roll")
            match.advance(0.4)
        self.assertEqual((plain.news().shown, ticking.news()), ([0, None], None))
        ticking.advance(0.5)
        self.assertEqual(ticking.news().shown, [0, None])


class SeatTests(SynchronousTestCase):
    def test_a_late_joiner_takes_the_lowest_free_seat(self):
        sim = room()
        self.assertEqual([sim.join("anna"), sim.join("bert")], [1, 2])
        self.assertRaises(Refused, sim.join)
        sim.leave(1)
        sim.join("cleo")
        self.assertEqual(sim.game.log, ["anna in 1", "bert in 2", "1 left", "cleo in 1"])

    def test_a_refused_joiner_takes_no_seat(self):
        sim = room()
        before = sim.match.snapshot()
        self.assertRaises(Refused, sim.join, "banned")
        kinds = [entry[1] for entry in sim.match.journal]
        self.assertEqual((sim.match.snapshot(), kinds), (before, ["refused join"]))

    def test_an_ejected_player_alone_is_told(self):
        sim = room()
        sim.play(0, f"eject {sim.join('anna')}")
        news = sim.match.news()
        self.assertEqual([(event.text, event.to) for event in news.events], [("Out you go", (1,))])
        self.assertEqual((news.ejected, sim.game.present, sim.game.log), ([1], [0], ["anna in 1"]))

    def test_winners_and_places_follow_from_each_other(self):
        for given, winners, places in [
            ({"winners": [2]}, [2], [2, 2, 1]),
            ({}, [], [1, 1, 1]),
            ({"places": [1, 3, 1]}, [0, 2], [1, 3, 1]),
            ({"places": [1, 1, 1]}, [], [1, 1, 1]),
        ]:
            sim = Simulation(Room, players=3)
            sim.game.finish(**given)
            self.assertEqual((sim.result.winners, sim.result.places), (winners, places))
        self.assertRaises(ValueError, room().game.finish, [1])


class ReplayTests(SynchronousTestCase):
    def finished(self, rules=Room):
        sim = Simulation(rules, seed="seed", seated=[Player("anna")])
        sim.play(0, "ring end 0.95")
        sim.advance(0.5)
        sim.play(sim.join("bert"), "roll")
        sim.leave(1)
        sim.advance(1)
        return sim

    def test_a_replay_ends_as_the_match_did(self):
        for rules in Room, TickingRoom:
            sim = self.finished(rules)
            *_, match = replay(rules, sim.record())
            self.assertEqual(match.snapshot(), sim.match.snapshot())

    def test_it_stops_at_each_entry_and_timer(self):
        times = [match.state.now for match in replay(Room, self.finished().record())]
        self.assertEqual(times, [0, 0, 0.5, 0.5, 0.5, 0.95])

    def test_a_record_that_cannot_be_replayed_says_why(self):
        record = self.finished().record()
        for change, reason in [
            ({"seed": None}, "secret"),
            ({"journal": None}, "too many"),
            ({"version": "old"}, "has changed"),
            ({"journal": []}, "the same way"),
        ]:
            steps = replay(Room, attrs.evolve(record, **change))
            self.assertIn(reason, str(self.assertRaises(CannotReplay, list, steps)))


class RandomTests(SynchronousTestCase):
    def test_its_numbers_never_change_since_stored_replays_depend_on_them(self):
        random = Random("pinned")
        drawn = [
            random.below(1000),
            random.between(-50, 50),
            random.fraction(),
            random.choice("abcdef"),
            random.sample(range(10), 3),
            random.shuffled(range(5)),
        ]
        self.assertEqual(drawn, [170, 37, 0.9992428050811671, "e", [1, 0, 2], [2, 0, 3, 1, 4]])

    def test_between_includes_both_ends(self):
        random = Random("")
        self.assertEqual({random.between(1, 3) for _ in range(50)}, {1, 2, 3})

    def test_there_must_be_something_to_choose(self):
        self.assertRaises(ValueError, Random("").choice, [])

    def test_a_fresh_seed_has_128_bits_and_is_not_shown(self):
        random = Random()
        self.assertEqual(len(bytes.fromhex(random.seed)), 16)
        self.assertNotEqual(random.seed, Random().seed)
        self.assertNotIn(random.seed, repr(random))
