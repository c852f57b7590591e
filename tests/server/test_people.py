"""A player's page, and exporting, voiding and deleting an account on a running server."""

import json

from twisted.internet.defer import Deferred, fail

from gamesrv.server.housekeeping import keep_house
from gamesrv.store.operator import Operator
from gamesrv.workers.pool import Overran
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
        self.assertRegex(game, r"^game duel;1\d{3};1 won;0 lost;0 drawn$")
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
        Deferred.fromCoroutine(keep_house(self.clock, self.store.people, self.server.erase, None))
        self.assertNotIn("zebulon", self.all_shown())
