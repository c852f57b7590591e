"""A player's page, and exporting, voiding and deleting an account on a running server."""

import json

from twisted.internet.defer import Deferred, fail

from gamesrv.bots.workers.pool import Overran
from gamesrv.server.housekeeping import keep_house
from gamesrv.store.operator import Operator
from tests.server.harness import PASSWORD
from tests.server.test_profiles import LastingCase


class PeopleTests(LastingCase):
    def win(self, winner, loser):
        self.begin_queued("duel", winner, loser)
        winner.do("play", "win")
        for player in winner, loser:
            player.do("leave")

    def all_shown(self, *worlds):
        reader = self.guest("reader")
        questions = ["history *", "ranking duel", "scores table", "who", "worlds"]
        for one in reader.do("history", "*")["records"]:
            questions += [f"record {one['id']}", f"replay {one['id']} 99"]
        for world in worlds:
            questions += [f"world {world}", f"watch {world}"]
        for question in questions:
            reader.do(*question.split())
        return reader.wire.value().decode()

    def test_a_page_in_text(self):
        self.win(self.ann, self.bob)
        _, game, hint = self.connect().send("player ANN")
        self.assertRegex(game, r"^game duel;1\d{3};1 won;0 lost;0 drawn;provisional$")
        self.assertEqual(hint, "For the matches, use: history ann")

    def test_an_export_has_profiles_and_scores_and_is_only_ones_own(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give", "score 7", "end")
        own = self.ann.do("export")["export"]
        self.assertEqual((own["profiles"]["table"]["chips"], own["scores"][0]["score"]), (90, 7))
        self.assertEqual(Operator(self.engine.url).export("ann") | {"next": None}, own)
        self.assertNotIn("110", json.dumps(own["profiles"]))
        self.assertEqual(self.guest("ann").error("export"), "not_allowed")

    def test_only_an_admin_voids(self):
        self.win(self.ann, self.bob)
        self.assertEqual(self.bob.error("void", "ann"), "not_allowed")
        self.assertEqual(self.admin().do("void", "ann")["matches"], 1)
        self.assertEqual(self.bob.do("ranking", "duel")["ranking"], [])

    def test_a_delete_needs_ones_own_name_and_password(self):
        for args, error in (
            (["bob", PASSWORD], "not_allowed"),
            (["ann"], "missing_argument"),
            (["ann", "another one"], "bad_login"),
        ):
            self.assertEqual(self.ann.error("delete", *args), error)
        self.again("ann")

    def test_the_owner_deletes_it_in_the_middle_of_a_match(self):
        gone, elsewhere = self.account("zebulon"), self.again("zebulon")
        self.begin("table", gone, self.bob)
        self.send(gone, "score 7", "end")
        self.win(gone, self.ann)
        world = self.begin("duel", gone, self.bob)
        self.assertIn("zebulon", self.all_shown(world))
        gone.do("delete", "Zebulon", PASSWORD)
        self.assertEqual(elsewhere.last("goodbye")["text"], "This account is deleted")
        self.assertTrue(gone.is_closed)
        self.assertEqual(self.bob.last("result")["winners"], [1])
        self.assertNotIn("zebulon", self.all_shown(world))
        self.restart()
        self.assertNotIn("zebulon", self.all_shown(world))
        self.assertEqual(self.connect().error("auth", "zebulon", PASSWORD), "bad_login")

    def test_the_operator_deletes_it_while_its_match_sleeps(self):
        gone = self.account("zebulon")
        world = self.seat("letters", gone, self.bob)
        gone.do("quit")
        self.bob.do("quit")
        self.wait(4)
        self.assertEqual(self.phase(world), "gone")
        Operator(self.engine.url).delete("zebulon", lambda name: True)
        bob = self.again("bob")
        self.assertNotIn("zebulon", json.dumps(bob.do("seats")))
        self.wait(6)
        self.assertEqual(bob.do("history")["records"][0]["result"]["winners"], [1])
        self.assertNotIn("zebulon", self.all_shown())

    def test_the_opponent_keeps_the_result_before_them(self):
        gone = self.account("zebulon")
        world = self.begin_queued("duel", gone, self.bob)
        gone.do("delete", "zebulon", PASSWORD)
        first = self.bob.last("result")
        self.wait(10)
        self.assertEqual(self.phase(world), "over")
        self.assertNotIn("zebulon", self.all_shown(world))
        self.assertNotIn("zebulon", str(self.rows("worlds")))
        self.restart()
        self.wait(3)
        (bob := self.again("bob")).do("join", world)
        again = bob.last("result")
        self.assertEqual(again["players"], ["deleted#1", "bob"])
        for key in "winners", "record", "ratings":
            self.assertEqual(again[key], first[key])

    def test_a_table_whose_picture_has_the_name_is_cleared_and_the_result_is_told(self):
        world = self.begin("plaque", gone := self.account("zebulon"), self.bob)
        gone.do("delete", "zebulon", PASSWORD)
        self.assertIn("deleted#1 gave up", self.bob.last("notice")["text"])
        self.assertNotIn("zebulon", self.all_shown(world))

    def test_a_match_that_sleeps_again_before_the_poll_is_given_up_too(self):
        for name, sleeps_first in ("zebulon", True), ("yolanda", False):
            self.crash(sleep_time=1)
            self.seat("letters", gone := self.account(name), self.bob)
            gone.do("quit")
            self.bob.do("quit")
            self.wait(10 if sleeps_first else 0.5)
            Operator(self.engine.url).delete(name, lambda name: True)
            self.wait(8)
            self.assertEqual(self.rows("seats"), [])
            self.assertEqual(self.again("bob").login["results"][0]["winners"], [1])
            self.assertNotIn(name, self.all_shown())

    def test_so_is_one_that_an_earlier_server_left_asleep(self):
        self.seat("letters", gone := self.account("zebulon"), self.bob)
        gone.do("quit")
        self.bob.do("quit")
        self.wait(4)
        Operator(self.engine.url).delete("zebulon", lambda name: True)
        self.sql("UPDATE worlds SET due = 1e9")
        self.restart()
        Deferred.fromCoroutine(keep_house(self.clock, self.server.chores))
        self.wait(4)
        self.assertEqual((self.rows("seats"), len(self.rows("records"))), ([], 1))

    def test_the_name_goes_from_options_unless_it_is_one_of_their_choices(self):
        for number, name in enumerate(["zebulon", "hard"], 1):
            gone = self.account(name)
            world = self.begin("banner title=zebulon level=hard", gone, self.bob)
            gone.do("play", "end")
            gone.do("delete", name, PASSWORD)
            recorded = self.bob.do("record", number)["record"]["options"]
            for options in recorded, self.details(world)["options"]:
                self.assertEqual(options["level"], "hard")
                self.assertEqual(options["title"].startswith("deleted#"), name == "zebulon")
            self.bob.do("replay", number, 99)

    def test_a_rating_is_provisional_until_its_tenth_match(self):
        marks = []
        for _ in range(10):
            self.win(self.ann, self.bob)
            [standing, _] = self.bob.do("ranking", "duel")["ranking"]
            [career] = self.bob.do("player", "ann")["player"]["games"]
            line = self.connect().send("ranking duel")[0]
            marks.append({standing["provisional"], career["provisional"], "provisional" in line})
        self.assertEqual(marks, [{True}] * 9 + [{False}])

    def test_the_game_words_its_reason_and_summary_anew(self):
        for number, name in enumerate(["zebulonia", "won"], 1):
            self.begin("boast", gone := self.account(name), rival := self.guest(f"{name}-2"))
            gone.do("play", "end")
            gone.do("delete", name, PASSWORD)
            record = rival.do("record", number)["record"]
            self.assertEqual(
                record["result"]["reason"], f"deleted#1-led, won over {name}-2 (guest)"
            )
            self.assertEqual(record["summary"], {"won": "delet"})

    def test_so_it_does_for_someone_whose_seat_another_took(self):
        world = self.begin("founders", gone := self.account("zebulon"), self.bob)
        gone.do("leave")
        self.ann.do("join", world)
        self.ann.do("play", "end")
        gone.do("delete", "zebulon", PASSWORD)
        self.assertEqual(self.bob.do("record", 1)["record"]["result"]["reason"], "in deleted#3town")
        self.bob.do("replay", 1, 99)

    def test_a_name_that_is_also_a_move_stays_in_the_moves(self):
        gone = self.account("add")
        self.begin("duel", gone, self.bob)
        self.send(self.bob, "add", "win")
        gone.do("delete", "add", PASSWORD)
        self.assertIn("1:add", self.bob.do("replay", 1, 99)["text"])
        self.assertEqual(self.bob.do("record", 1)["record"]["names"], ["deleted#1", "bob"])

    def test_so_it_does_where_another_word_would_change_only_the_score(self):
        self.begin("spelling", gone := self.account("cat"), self.bob)
        gone.do("play", "cat")
        gone.do("delete", "cat", PASSWORD)
        record = self.bob.do("record", 1)["record"]
        self.assertEqual(record["result"]["reason"], "deleted#1 spelt 3 letters")

    def test_a_match_that_takes_too_long_to_replay_does_not_hold_up_a_delete(self):
        self.begin("boast", gone := self.account("zebulon"), self.bob)
        gone.do("play", "end")
        self.patch(self.server.replay_pool, "run", lambda *_: fail(Overran("too long")))
        gone.do("delete", "zebulon", PASSWORD)
        self.assertNotIn("zebulon", json.dumps(self.bob.do("record", 1)))

    def test_so_it_does_in_a_match_that_the_delete_ends(self):
        gone = self.account("add")
        self.begin("duel", gone, self.bob)
        self.send(self.bob, "add")
        Operator(self.engine.url).delete("add", lambda name: True)
        self.wait(6)
        self.assertIn("1:add", self.bob.do("replay", 1, 99)["text"])
        self.assertEqual(self.bob.do("record", 1)["record"]["names"], ["deleted#1", "bob"])

    def test_a_match_that_goes_on_has_the_name_only_until_it_ends(self):
        gone = self.account("zebulon")
        world = self.begin("plaza", gone, self.bob)
        self.send(self.bob, "greet zebulon")
        gone.do("delete", "zebulon", PASSWORD)
        self.wait(4)
        self.assertEqual(self.phase(world), "playing")
        self.bob.do("play", "win")
        self.wait(2)
        self.assertNotIn("zebulon", self.all_shown(world))

    def test_a_delete_that_a_crash_cut_short_is_finished(self):
        self.win(self.account("zebulon"), self.bob)
        self.successResultOf(
            self.store.people.find("zebulon").addCallback(self.store.people.shut_out)
        )
        self.restart()
        Deferred.fromCoroutine(keep_house(self.clock, self.server.chores))
        self.assertNotIn("zebulon", self.all_shown())
