"""Names tell people apart."""

import sqlite3
from contextlib import closing
from pathlib import Path

from gamesrv.model.look_alikes import look_key, skeleton
from gamesrv.store.engine import open_engine, parse_url
from tests.server.harness import PASSWORD, ServerCase

RELEASED = Path(__file__).parents[1] / "released/0001/sigterm.sql"
# With a Cyrillic a, a Greek o, full width, and Latin letters and digits alone.
MARIOS = "m\u0430rio", "M\u0410RIO", "mari\u03bf", "\uff4dari0", "rnario", "MAR1O"


class LookAlikeTests(ServerCase):
    def test_skeletons_are_unicodes(self):
        """As ICU's spoof checker gives them."""
        known = {"mario": "rnario", "MARI0": "MARlO", "p10": "plO", "\u30ab": "\u529b"}
        self.assertEqual({name: skeleton(name) for name in known}, known)
        self.assertEqual(look_key("\u05d5"), look_key("l"))

    def test_a_look_alike_cannot_be_registered(self):
        self.account("mario")
        for name in MARIOS:
            refused = self.connect().ask("register", name, PASSWORD)
            self.assertEqual(refused.get("error"), "name_taken", name)
            self.assertIn("looks too much like the account mario", refused["message"])
        self.assertEqual(self.guest("x").error("register", MARIOS[0], PASSWORD), "name_taken")
        for name in "maria", "mário", "mario2", "マリオ":
            self.account(name)

    def test_accounts_of_an_earlier_format_keep_their_names(self):
        self.account("mario")
        [account] = self.rows("accounts")
        self.file = self.file.with_name("old.db")
        with closing(sqlite3.connect(self.file)) as db, db:
            db.executescript(f"BEGIN; {RELEASED.read_text('utf-8')} COMMIT;")
            insert = "INSERT INTO accounts VALUES (NULL, ?, ?, ?, 0, 0, 0, 0)"
            db.executemany(insert, [(n, n, account.password_hash) for n in ("mario", MARIOS[0])])
        self.engine = open_engine(parse_url(f"sqlite:///{self.file}"))
        self.addCleanup(self.engine.dispose)
        self.sql("DELETE FROM worlds")
        self.sql("DELETE FROM seats")
        self.restart()
        for name in "mario", MARIOS[0]:
            self.assertEqual(self.again(name).login["name"], name)
        self.assertEqual(self.connect().error("register", "rnario", PASSWORD), "name_taken")

    def test_a_look_alike_opens_no_account(self):
        self.account("mario")
        self.assertEqual(self.connect().error("auth", MARIOS[0], PASSWORD), "bad_login")


class GuestNameTests(ServerCase):
    def test_the_second_gets_a_variant_and_is_kicked_alone(self):
        first, second = self.guest("bob"), self.connect()
        reply, told = second.send("guest B0B")
        self.assertRegex(told, r"^Another guest has that name, so you are B0B-\d\d \(guest\)$")
        self.admin().do("kick", "bob (guest)")
        self.assertEqual((reply, first.is_closed, second.is_closed), ("ok", True, False))
        self.assertEqual(self.guest("bob").login["name"], "bob (guest)")

    def test_a_crowd_with_one_long_name(self):
        names = {self.guest("x" * 32).login["name"] for _ in range(150)}
        self.assertEqual((len(names), {len(name) for name in names}), (150, {40}))

    def test_one_who_returns(self):
        bob = self.guest("bob")
        token = bob.do("token")["token"]
        tab = self.program("resume", token)
        self.assertEqual(tab.login["name"], "bob (guest)")
        bob.drop(), tab.drop()
        other, back = self.guest("bob"), self.program("resume", token)
        self.assertNotEqual(back.login["name"], other.login["name"])
        other.drop()
        self.assertEqual(self.program("resume", token).login["name"], back.login["name"])

    def test_registering_frees_the_name(self):
        self.guest("bob").do("register", "robert", PASSWORD)
        self.assertEqual(self.guest("bob").login["name"], "bob (guest)")
