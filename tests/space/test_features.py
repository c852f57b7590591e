"""A space works with the rest of the engine and the server."""

import copy
import json
import pickle
import re
from collections import Counter
from pathlib import Path

import numpy as np

from gamesrv.engine.match import Match
from gamesrv.engine.sight.whole import WholeThings
from gamesrv.engine.versions.loading import load_games
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.protocol import things
from gamesrv.rl import Environment
from gamesrv.server.reloader import Reloader
from gamesrv.testing import Simulation, check_game
from tests.authors.case import AuthorCase
from tests.server.harness import PASSWORD
from tests.space.authoring import DRIFT, Taker, space_game
from tests.space.programs import VERSIONS, SpaceCase

GAMES = {name: version.rules for name, version in VERSIONS.items()}
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "spaces.md"


def own_ship(seen):
    return seen["things"][seen["followed"]]


class ServedTests(SpaceCase):
    def test_a_killed_server_comes_back_with_the_same_things(self):
        ann = self.follower("ann")
        self.sail("sea", ann)
        ann.send("play jump", "play turn")
        self.run_ticks(60)
        before = {frame["tick"]: frame for frame in ann.frames}
        self.restart()
        ann.wire = None
        ann.connect()
        ann.send("join 1")
        ann.run()
        state = [event for event in ann.events if event.get("event") == "state"][-1]
        self.assertEqual(state["things"], before[state["tick"]]["things"])

    def test_a_replay_shows_what_the_watchers_saw(self):
        ann = self.follower("ann")
        bob = self.follower("bob")
        self.sail("sea", ann)
        bob.send("watch 1")
        self.run_ticks(20)
        ann.send("play win")
        text = self.guest("reader").do("replay", 1, 999)["text"]
        self.assertEqual(json.loads(text)["things"], bob.frames[-1]["things"])

    def test_the_games_own_bot_gets_its_things(self):
        ann = self.guest("ann")
        world = ann.do("run", "pond", "players=1")["world"]
        ann.do("join", world)
        ann.do("ready")
        self.wait(5)
        self.assertEqual(ann.last("result")["winners"], [1])

    def test_a_bot_in_a_game_with_ticks_plays_while_only_updates_are_taken(self):
        ann = self.follower("ann")
        ann.send("run sea players=2", "join 1", "bot", "ready")
        self.run_ticks(60)
        [result] = [event for event in ann.events if event.get("event") == "result"]
        self.assertEqual(result["winners"], [1])

    def test_without_ticks_each_move_brings_a_state_with_things(self):
        ann, bob = self.guests("ann bob")
        ann.do("frames", "things")
        self.begin("pond", ann, bob)
        ann.do("play", "turn")
        self.assertEqual(len(own_ship(ann.last("state"))["cargo"]), 1)
        self.assertEqual(own_ship(bob.last("state"))["code"], "<for bob (guest)>")

    def test_a_match_by_correspondence_sleeps_and_wakes_with_its_things(self):
        ann, bob = self.account("ann"), self.account("bob")
        self.begin("postpond", ann, bob)
        ann.do("play", "jump")
        before = ann.last("state")["things"]
        ann.drop()
        bob.drop()
        self.wait(600)
        self.assertNotIn(1, self.server.worlds.by_id)
        self.restart()
        ann = self.again("ann")
        ann.do("join", 1)
        self.assertEqual(ann.last("state")["things"], before)

    def test_a_profile_is_kept_from_one_visit_to_the_next(self):
        ann, bob = self.account("ann"), self.account("bob")
        self.begin("loggedsea players=2", ann, bob)
        ann.do("leave")
        ann.do("join", 1)
        self.assertEqual(own_ship(ann.last("state"))["cargo"], [2])

    def test_a_deleted_name_is_gone_from_the_things_of_a_replay(self):
        ann = self.account("annabel")
        self.begin("sea players=1", ann)
        # The watchers see only a part of the sea.
        for _ in range(5):
            ann.do("play", "jump")
            self.wait(1)
        ann.do("play", "win")
        reader = self.guest("reader")

        def replayed():
            steps = range(1, reader.do("replay", 1)["steps"] + 1)
            return str([reader.do("replay", 1, step)["text"] for step in steps])

        self.assertIn("annabel", replayed())
        ann.ask("delete", "annabel", PASSWORD)
        self.wait(1)
        self.assertNotIn("annabel", replayed())
        self.assertIn("Ship", replayed())

    def test_the_usage_meter_counts_updates(self):
        root = self.admin()
        ann = self.follower("ann")
        self.sail("sea", ann)
        root.ask("usage", "bytes", 1)
        self.run_ticks(30)
        [reply] = root.replies()
        self.assertGreater(reply["worlds"][0]["bytes_per_second"], 20 * 10)

    def count_views(self, game):
        """How often each seat's `view` is called in the 20 ticks after the first."""
        ann, bob = self.follower("ann"), self.follower("bob", form="whole")
        self.sail(game, ann, bob)
        self.wait(0.07)
        calls = Counter()
        view = GAMES["sea"].view

        def counted_view(game, seat):
            calls[seat] += 1
            return view(game, seat)

        self.patch(GAMES["sea"], "view", counted_view)
        self.wait(1)
        return calls

    def test_a_view_is_made_five_times_a_second(self):
        self.assertEqual(self.count_views("sea"), {0: 5, 1: 5})

    def test_with_a_frame_no_view_is_made(self):
        self.assertEqual(self.count_views("framedsea"), {})

    def test_a_frame_of_none_leaves_the_last_data_standing(self):
        ann, bob = self.follower("ann"), self.follower("bob", form="whole")
        self.sail("framedsea", ann, bob)
        self.run_ticks(7)
        self.assertEqual([frame["data"]["at"] for frame in ann.frames], [1, 1, 1, 1, 1, 6, 6])
        self.assertEqual([frame["data"]["at"] for frame in bob.frames], [1, 1, 1, 1, 1, 6, 6])


class SimulationTests(AuthorCase):
    def load(self, *parts, **more):
        [rules] = load_games(self.put("a.py", space_game(*parts, **more)))
        return rules

    def assert_copies_go_their_own_ways(self, rules):
        sim = Simulation(rules)
        sim.advance(0.3)
        before = sim.view(0)
        others = sim.copy(), copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))
        for other in others:
            other.advance(0.5)
        self.assertEqual(sim.view(0), before)
        sim.advance(0.5)
        self.assertNotEqual(sim.view(0), before)
        self.assertEqual([other.view(0) for other in others], [sim.view(0)] * 3)
        second = Simulation(rules)
        second.advance(0.3)
        self.assertEqual(second.view(0), before)

    def test_copies(self):
        self.assert_copies_go_their_own_ways(GAMES["sea"])

    def test_a_space_as_a_plain_default(self):
        self.assert_copies_go_their_own_ways(self.load(field="space: Space = Space(100, 100)"))

    def test_a_space_that_all_matches_would_share_is_refused(self):
        parts = {"top": "ARENA = Space(100, 100)", "field": "space: Space = ARENA"}
        error = self.assertRaises(BrokenGame, self.load, **parts)
        self.assertIn("all matches share ARENA", str(error))

    def test_frozen_things_that_are_constants_of_the_module(self):
        top = """
            @attrs.frozen
            class Wall:
                x: int
                y: int
            WALLS = [Wall(1, 1), Wall(1, 1), Wall(2, 2), Wall(3, 3), Wall(4, 4)]
        """
        body = """
            def start(self):
                for wall in WALLS:
                    self.space.add(wall)
            def tick(self):
                wall = self.space.near(0, 0, 50)[0]
                self.space.remove(next(one for one in WALLS if one is wall))
                self.space.add(wall)
        """
        self.assert_copies_go_their_own_ways(self.load(body, top))

    def test_a_thing_that_refers_to_its_game_and_its_space(self):
        top = """
            @attrs.define
            class Walker:
                x: int
                y: int
                _game: object
                _space: Space
                def walk(self):
                    assert self._space is self._game.space
                    self.x += len(self._space.near(self.x, self.y, 1))
        """
        body = """
            def start(self):
                self.first = self.space.add(Walker(0, 0, self, self.space))
            def tick(self):
                self.first.walk()
        """
        field = "first: object = None\nspace: Space = Space(100, 100)"
        self.assert_copies_go_their_own_ways(self.load(body, top, field))

    def test_an_environment_encodes_things(self):
        def encode(view):
            return np.array([len(own_ship(view)["cargo"])])

        environment = Environment(GAMES["pond"], ["turn", "jump", "win"], encode, players=2)
        environment.reset(seed=1)
        environment.step(0)
        self.assertEqual(environment.observe("player_0")["observation"], [1])
        environment.step(2)
        self.assertEqual(environment.rewards, {"player_0": -1, "player_1": 1})


class DataTests(AuthorCase):
    """What arrives as `data` beside the things."""

    def data_of_frames(self, members, ticks):
        self.serve(self.put("a.py", space_game(members)))
        self.begin("demo", self.ann)
        taker = Taker(self.ann)
        self.wait(ticks / 10 + 0.01)
        return [frame["data"] for frame in taker.frames()]

    def test_a_game_with_only_a_frame_has_it_in_states_and_views_too(self):
        self.serve(self.put("a.py", space_game("def frame(self): return {'best': 5}")))
        self.begin("demo", self.ann)
        self.assertEqual(self.ann.last("state")["data"], {"best": 5})

    def test_until_a_frame_gives_a_picture_the_view_stands_in(self):
        members = """
        def view(self, seat): return "view"
        def frame(self): return "frame" if self.now == 0.3 else None
        """
        self.assertEqual(self.data_of_frames(members, 5), ["view"] * 2 + ["frame"] * 3)

    def test_a_view_that_is_shown_in_a_tick_goes_with_that_ticks_frame(self):
        members = """
        def tick(self): self.show(0)
        def view(self, seat): return round(self.now * 10)
        """
        self.assertEqual(self.data_of_frames(members, 5), [1, 2, 3, 4, 5])

    def test_showing_bots_and_readers_their_view_makes_no_more_for_programs(self):
        members = """
        show_every = 0.1
        def view(self, seat): return round(self.now * 10)
        """
        self.serve(self.put("a.py", space_game(members)))
        self.begin("demo", self.ann)
        self.telnet("reader").send("watch 1")
        taker = Taker(self.ann)
        self.wait(1.01)
        self.assertEqual([frame["data"] for frame in taker.frames()][-4:], [6, 8, 8, 10])

    def test_a_reader_gets_one_routine_drawing_a_second_and_any_other_at_once(self):
        members = """
        show_every = 0.1
        def play(self, seat, text): self.show(None)
        def view(self, seat): return round(self.now * 10)
        @classmethod
        def draw(cls, view): return f"drawn {view['data']}"
        """
        self.serve(self.put("a.py", space_game(members)))
        self.begin("demo", self.ann)
        reader = self.telnet("reader")
        reader.send("watch 1")
        self.wait(3.31)
        self.ann.do("play", "x")
        self.wait(0.2)
        drawings = [line for line in reader.send("look") if line.startswith("drawn")]
        self.assertEqual(drawings, [f"drawn {tenths}" for tenths in (10, 20, 30, 33, 35)])

    def test_looking_again_and_again_encodes_the_things_once(self):
        self.serve(self.put("a.py", space_game()))
        self.begin("demo", self.ann)
        self.wait(0.11)
        encoded = []
        encode = WholeThings._member
        self.patch(WholeThings, "_member", lambda *args: encoded.append(1) or encode(*args))
        for _ in range(5):
            self.ann.do("look")
        self.assertEqual((len(encoded), self.ann.last("state")["things"]["1"]["x"]), (1, 1))

    def test_an_arrival_makes_no_sample_match_anew_and_sends_the_others_no_state(self):
        members = "drop_in = True\ndef start(self): self.space.add(Dot(0, 0))"
        self.serve(
            self.put("a.py", space_game(members).replace("seats = 1", "seats = range(1, 9)"))
        )
        begun = []
        start = Match._start
        self.patch(Match, "_start", lambda match: begun.append(1) or start(match))
        self.begin("demo players=3", self.ann, self.bob, self.guest("cy"))
        self.assertEqual(len(begun), 2)
        self.wait(0.11)
        self.ann.events()
        dee = self.guest("dee")
        dee.do("join", 1)
        self.assertEqual((len(self.ann.events("state")), len(dee.events("state"))), (0, 1))


class AuthorTests(AuthorCase):
    def take(self, text):
        self.source = self.put("a.py", text)
        self.serve(self.source)
        self.begin("demo", self.ann)
        return Taker(self.ann)

    def test_a_field_that_holds_none_shows_no_things(self):
        body = """
            def play(self, seat, text):
                self.space = Space(9, 9) if text == "on" else None
                if text == "on":
                    self.space.add(Dot(1, 2))
        """
        taker = self.take(space_game(body, field="space: Space | None = None"))
        counts = []
        for text in "off", "on", "off":
            self.ann.write(f"play {text}")
            self.wait(0.2)
            counts.append(len(taker.frames()[-1]["things"]))
        self.assertEqual(counts, [0, 1, 0])

    def test_show_puts_the_view_into_the_next_frame(self):
        body = """
            said: str = ""
            def play(self, seat, text):
                self.said = text
                self.show(seat)
            def view(self, seat):
                return self.said
        """
        taker = self.take(space_game(body, tick_rate=50))
        for text in "abc":
            self.ann.write(f"play {text}")
            self.wait(0.021)
            self.assertEqual(taker.frames()[-1]["data"], text)

    def test_a_thing_that_jumps_into_sight_does_not_tell_where_it_was(self):
        body = """
            def start(self):
                self.space = Space(10_000, 10_000, sight=10)
                self.space.follow(0, self.space.add(Dot(0, 0)))
                self.space.add(Dot(4321, 0))
            def play(self, seat, text):
                self.space.all()[1].x = 5
        """
        taker = self.take(space_game(body))
        self.wait(0.11)
        taker.frames()
        self.ann.write("play jump")
        self.wait(0.1)
        [update] = taker.updates()
        self.assertEqual(things.decode(update).records, [things.ADD, 2, 10, 0, 0])

    def test_a_replay_ends_with_things_that_have_long_stood_still(self):
        self.take(space_game(DRIFT.replace("+= 1", "= 7")))
        self.wait(3)
        self.ann.write("play end")
        self.settle()
        last_step = json.loads(self.bob.do("replay", 1, 999)["text"])
        self.assertEqual(last_step["things"]["1"]["x"], 7)

    def test_a_reload_goes_on_with_the_new_fields(self):
        taker = self.take(space_game())
        worlds = self.server.worlds
        Reloader(self.clock, self.loaded, worlds.offer, worlds.report_broken)
        self.wait(1)
        self.put("a.py", space_game(DRIFT.replace("+= 1", "+= 2")).replace("load:", "cargo:"))
        self.wait(1)
        frame = taker.frames()[-1]
        dot = {"_kind": "Dot", "x": 2 * frame["tick"], "y": 0, "cargo": 0}
        self.assertEqual(frame["things"], {"1": dot})

    def step_after(self, edit):
        """How far a dot moves in a tick, once the server has restarted with an edited game."""
        text = space_game(f"version = 'one'\n{DRIFT}")
        self.take(text)
        self.wait(1)
        self.stop()
        self.serve(self.put("a.py", edit(text.replace("+= 1", "+= 2"))))
        self.ann.do("join", 1)
        self.ann.do("ready")
        taker = Taker(self.ann)
        self.wait(0.3)
        *_, before, after = (frame["things"]["1"]["x"] for frame in taker.frames())
        return after - before

    def test_a_pinned_match_moves_to_the_new_version(self):
        self.assertEqual(self.step_after(str), 2)

    def test_a_pinned_match_stays_if_its_things_have_other_fields(self):
        self.assertEqual(self.step_after(lambda text: text.replace("load:", "cargo:")), 1)

    def test_the_game_in_the_manual_runs_as_printed(self):
        source = self.put("a.py", manual_game())
        self.serve(source)
        self.begin("meadow players=1", self.ann)
        taker = Taker(self.ann)
        self.wait(1.01)
        bee = {"_kind": "Bee", "x": 2080, "y": 2000, "name": "ann"}
        frame = taker.frames()[-1]
        self.assertEqual((frame["followed"], frame["data"]), ("2001", {}))
        self.assertLessEqual(bee.items(), own_ship(frame).items())


def manual_game():
    return re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]


class CheckGameTests(AuthorCase):
    is_slow = True

    def test_each_kind_of_game_passes(self):
        for name in "opensea", "framedsea", "postpond", "loggedsea":
            check_game(GAMES[name], matches=2, steps=30)

    def test_the_game_in_the_manual_passes(self):
        [rules] = load_games(self.put("a.py", manual_game()))
        check_game(rules, matches=1, steps=5)
