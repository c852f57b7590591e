"""A guest who registers stays the same person."""

from tests.server.harness import PASSWORD, ServerCase


class RegisteringGuestTests(ServerCase):
    def test_the_account_has_the_guests_id_and_history(self):
        ann, bob = self.guests("ann bob")
        player_id = ann.session.who.player_id
        self.begin("duel", ann, bob)
        bob.do("leave")
        reply = ann.do("register", "anna", PASSWORD)
        self.assertEqual((reply["name"], reply["guest"]), ("anna", False))
        self.assertIn("anna", [one["name"] for one in bob.do("who")["people"]])
        self.restart()
        self.assertEqual(self.again("anna").session.who.player_id, player_id)
        self.assertEqual(len(self.guest("cy").do("history", "anna")["records"]), 1)

    def test_by_telnet_the_next_quick_match_is_rated(self):
        ann = self.telnet("ann")
        self.assertEqual(ann.send(f"register ann {PASSWORD}"), ["ok"])
        world = self.begin_queued("duel", ann, self.account("bob"))
        self.assertTrue(self.details(world)["rated"])

    def test_a_match_goes_on_unrated_and_its_seat_is_the_accounts(self):
        ann = self.guest("ann")
        world = self.begin_queued("duel", ann, self.account("bob"))
        self.assertEqual(ann.do("register", "anna", PASSWORD)["seats"], [world])
        self.assertEqual((self.phase(world), ann.session.world.id), ("playing", world))
        self.restart()
        anna = self.again("anna")
        self.assertEqual(anna.login["seats"], [world])
        anna.do("join", world)
        anna.do("leave")
        self.assertEqual(self.rows("ratings"), [])

    def test_a_search_goes_on(self):
        ann, bob = self.guest("ann"), self.account("bob")
        ann.do("match", "duel")
        ann.do("register", "anna", PASSWORD)
        bob.do("match", "duel")
        self.wait(9)
        self.assertEqual(ann.session.world.id, bob.session.world.id)

    def test_the_guests_tokens_and_other_connections_end(self):
        ann = self.guest("ann")
        guest, token = ann.session.who, ann.do("token")["token"]
        other = self.program("resume", token)
        ann.do("register", "anna", PASSWORD)
        self.assertEqual((ann.is_closed, other.is_closed), (False, True))
        self.assertIn("as anna", other.last("goodbye")["text"])
        # As a node that was out of reach might still issue.
        late = self.successResultOf(self.store.accounts.issue_token(guest))
        for one in token, late:
            self.assertEqual(self.connect().error("resume", one), "bad_token")
        self.assertFalse(self.program("resume", ann.do("token")["token"]).login["guest"])

    def test_two_connections_make_one_account_even_if_the_first_drops(self):
        ann = self.guest("ann")
        other = self.program("resume", ann.do("token")["token"])
        self.hasher.is_held = True
        ann.ask("register", "anna", PASSWORD)
        other.ask("register", "bea", PASSWORD)
        ann.drop()
        self.release()
        self.assertEqual([row.name for row in self.rows("accounts")], ["anna"])
        self.assertTrue(other.is_closed)

    def test_a_refusal_leaves_the_guest_as_they_were(self):
        self.account("anna")
        ann = self.guest("ann")
        token = ann.do("token")["token"]
        self.assertEqual(ann.error("register", "Anna", PASSWORD), "name_taken")
        self.assertEqual(self.program("resume", token).session.who, ann.session.who)
