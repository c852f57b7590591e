"""Mutes, bans, what guests may do, the standing notice and the log of it all."""

import time

from twisted.internet.defer import Deferred

from gamesrv.model.moderation import spelled
from gamesrv.server.commands.registry import COMMANDS, Needs
from gamesrv.server.sessions.admission import Admission
from gamesrv.store.operator import Operator
from tests.server.harness import PASSWORD, ServerCase

SCHOOL = "192.0.2.7"


class AdminCase(ServerCase):
    def setUp(self):
        super().setUp()
        self.now = time.time()
        self.patch(time, "time", lambda: self.now)
        self.root = self.admin()

    def reboot(self, **settings):
        self.restart(**settings)
        self.root = self.again("root")

    def refusal(self, *login, host="127.0.0.1"):
        reply = self.connect(host, is_encrypted=True).ask(*login)
        return reply.get("error"), reply.get("message")

    def audit(self):
        lines = self.root.do("audit")["audit"][::-1]
        return [(one["admin"], one["command"], one["subject"], one["detail"]) for one in lines]


class MuteTests(AdminCase):
    def test_it_holds_in_the_lobby_and_in_worlds_until_its_time_is_up(self):
        ann, bob = self.account("ann"), self.guest("bob")
        self.root.do("mute", "ANN", "10M", "no shouting")
        self.assertEqual(ann.last("notice")["text"], "You are muted for 10 minutes: no shouting")
        self.assertEqual(ann.error("say", "hello"), "muted")
        self.begin("duel", ann, bob)
        self.now += 599
        self.assertEqual(ann.ask("say", "hi")["message"], "You are muted for 1 second: no shouting")
        self.assertEqual(bob.events("said"), [])
        self.now += 1
        ann.do("say", "sorry")
        self.assertEqual(bob.last("said")["text"], "sorry")
        self.assertEqual(self.root.do("sanctions")["sanctions"], [])

    def test_a_guest_escapes_it_neither_by_a_restart_nor_by_registering(self):
        token = self.guest("bob").do("token")["token"]
        self.root.do("mute", "bob")
        self.reboot()
        bob = self.program("resume", token)
        self.assertEqual(bob.error("say", "hi"), "muted")
        bob.do("register", "robert", PASSWORD)
        self.assertEqual(bob.error("say", "hi"), "muted")
        self.root.do("unmute", "robert")
        bob.do("say", "hi")

    def test_a_guest_who_shouts_and_registers_is_found_and_not_an_earlier_namesake(self):
        self.guest("bob").drop()
        bob = self.guest("bob")
        bob.do("register", "robert", PASSWORD)
        self.root.do("mute", "bob (guest)")
        self.assertEqual(bob.error("say", "hi"), "muted")

    def test_the_guest_that_a_deleted_account_was_is_forgotten(self):
        bob = self.guest("bob")
        self.program("resume", bob.do("token")["token"]).drop()
        bob.do("register", "bob", PASSWORD)
        bob.do("delete", "bob", PASSWORD)
        self.assertEqual(self.root.do("online", "bob")["people"], [])

    def test_a_deleted_name_goes_from_reasons_in_any_case_and_a_longer_one_stays(self):
        gone, _ = self.account("Иван"), self.account("Иван-2")
        self.root.do("mute", "Иван-2", "1h", "rude to иван")
        self.root.do("announce", "Иван-2 beat Иван.")
        gone.do("delete", "Иван", PASSWORD)
        self.reboot()
        mute, news = (detail for *_, detail in self.audit()[-2:])
        self.assertRegex(mute, r"rude to deleted#\d+$")
        self.assertRegex(news, r"^Иван-2 beat deleted#\d+\.$")
        self.assertRegex(self.again("Иван-2").ask("say", "hi")["message"], r"rude to deleted#\d+$")

    def test_what_would_hit_the_wrong_one_or_nobody_is_refused(self):
        self.assertEqual(self.refusal("register", SCHOOL, PASSWORD)[0], "invalid_name")
        self.assertEqual(self.root.error("kick", "root"), "not_allowed")
        self.account("ann")
        self.assertEqual(self.root.error("unmute", "ann"), "unknown_user")

    def test_an_address(self):
        self.root.do("mute", SCHOOL, "1h")
        self.assertEqual(self.guest("new", SCHOOL).error("say", "hi"), "muted")
        self.guest("neighbour", "192.0.2.8").do("say", "hi")
        self.program("auth", "root", PASSWORD, host=SCHOOL).do("say", "hi")

    def test_as_typed(self):
        bob, root = self.guest("bob"), self.connect()
        root.send(f"auth root {PASSWORD}")
        self.assertEqual(
            root.send("MUTE  Bob  (Guest) 2d be  nice", "sanctions", "unmute bob (guest)"),
            [
                *("ok", "bob (guest) is muted for 2 days: be  nice"),
                *("mute bob (guest);muted for 2 days: be  nice", "ok"),
            ],
        )
        bob.do("say", "hi")
        for words, error in {
            "mute bob 10": "invalid_number",
            "mute bob spam": "invalid_number",
            "mute bob 0m": "invalid_number",
            "mute bo": "unknown_user",
            "mute 192.0.2.0/33": "unknown_user",
            "unmute bob": "unknown_user",
            "ban root": "not_allowed",
            "ban": "missing_argument",
        }.items():
            self.assertEqual(self.root.error(*words.split()), error, words)

    def test_times_are_rounded_up(self):
        told = {0.2: "1 second", 90: "90 seconds", 3599.9: "1 hour", 3601: "61 minutes"}
        told |= {86399: "1 day", 90000: "25 hours", 14 * 86400 - 5: "2 weeks"}
        self.assertEqual({seconds: spelled(seconds) for seconds in told}, told)


class BanTests(AdminCase):
    def test_an_account_for_a_time(self):
        ann, bob = self.account("ann"), self.guest("bob")
        token = ann.do("token")["token"]
        self.begin("duel", ann, bob)
        self.root.do("ban", "ann", "7d", "cheating")
        self.assertEqual(ann.last("goodbye")["text"], "You are banned for 1 week: cheating")
        self.assertEqual(bob.last("result")["winners"], [1])
        self.reboot()
        self.now += 6 * 86400
        for login in ("auth", "ann", PASSWORD), ("resume", token):
            self.assertEqual(self.refusal(*login), ("banned", "You are banned for 1 day: cheating"))
        self.now += 86400
        self.program("resume", token)

    def test_a_ban_for_good_can_be_shortened(self):
        self.account("ann")
        self.root.do("ban", "ann")
        self.root.do("ban", "ann", "1h")
        self.assertEqual(self.refusal("auth", "ann", PASSWORD)[1], "You are banned for 1 hour")
        self.now += 3600
        self.again("ann")

    def test_the_operator_lifts_and_imposes_one_behind_the_servers_back(self):
        self.account("ann")
        self.root.do("ban", "ann", "1h")
        Operator(self.engine.url).set_banned("ann", False)
        self.again("ann")
        Operator(self.engine.url).set_banned("ann", True)
        self.assertEqual([one["name"] for one in self.root.do("sanctions")["sanctions"]], ["ann"])
        self.assertEqual(self.audit()[-1], ("the operator", "ban", "ann", "forever"))

    def test_a_guest_who_has_just_left(self):
        bob = self.guest("bob", SCHOOL)
        token = bob.do("token")["token"]
        bob.drop()
        [seen] = self.root.do("online", "bo")["people"]
        self.assertEqual((seen["address"], seen["connections"]), (SCHOOL, 0))
        self.root.do("ban", "bob (guest)")
        self.reboot()
        self.assertEqual(self.refusal("resume", token)[0], "banned")
        self.root.do("unban", "Bob")
        self.program("resume", token)

    def test_of_guests_with_one_name_only_the_one_who_is_meant_is_let_back(self):
        tokens = []
        for _ in range(2):
            self.now += 1
            tokens.append(self.guest("bob").do("token")["token"])
            self.root.do("ban", "bob (guest)")
        self.assertEqual(self.root.error("unban", "bob (guest)"), "hits_many")
        _, older = (one["name"] for one in self.root.do("sanctions")["sanctions"])
        self.assertRegex(older, r"^bob \(guest\) #[0-9a-f]{6}$")
        self.root.do("unban", older)
        self.program("resume", tokens[0])
        self.assertEqual(self.refusal("resume", tokens[1])[0], "banned")
        self.root.do("unban", "bob (guest)")
        self.program("resume", tokens[1])

    def test_an_address_says_how_many_it_would_hit(self):
        pupils = [self.guest(name, SCHOOL) for name in "abc"]
        pupils.append(self.program("resume", pupils[0].do("token")["token"], host=SCHOOL))
        teacher, other = self.program("auth", "root", PASSWORD, host=SCHOOL), self.guest("d")
        refused = self.root.ask("ban", SCHOOL, "1h", "flood")
        self.assertEqual(
            refused["message"] + refused["hint"],
            "That would hit 3 people who are online; to go ahead, use: "
            f"ban {SCHOOL} 1h anyway flood",
        )
        self.assertEqual(([one.is_closed for one in pupils], self.audit()), ([False] * 4, []))
        self.assertEqual(self.root.do("ban", SCHOOL, "1h", "anyway", "flood")["people"], 3)
        self.assertEqual([one.is_closed for one in pupils], [True] * 4)
        self.assertFalse(teacher.is_closed or other.is_closed)

    def test_an_address_has_no_way_in_but_an_admins(self):
        token = self.account("ann").do("token")["token"]
        self.root.do("ban", SCHOOL, "1h")
        self.reboot()
        for login in (
            ("guest", "x"),
            ("register", "new", PASSWORD),
            ("auth", "ann", PASSWORD),
            ("resume", token),
        ):
            refused = "banned", "Your address is banned for 1 hour"
            self.assertEqual(self.refusal(*login, host=SCHOOL), refused)
        self.assertEqual(len(self.rows("accounts")), 2)
        self.program("auth", "root", PASSWORD, host=SCHOOL).do("unban", SCHOOL)
        self.guest("x", SCHOOL)

    def test_networks(self):
        for typed, inside, outside in (
            ("192.0.2.9/24", "::ffff:192.0.2.200", "192.0.3.1"),
            ("2001:DB8::1", "2001:db8::2", "2001:db8:0:1::1"),
            ("2001:db8:5::/48", "2001:db8:5:9::1", "2001:db8:6::1"),
        ):
            near, far = self.guest("near", inside), self.guest("far", outside)
            self.root.do("ban", typed)
            self.assertEqual((near.is_closed, far.is_closed), (True, False))
            self.assertEqual(self.refusal("guest", "x", host=inside)[0], "banned")
            self.root.do("unban", typed)
            self.guest("x", inside).drop()

    def test_an_account_that_is_named_like_an_address(self):
        named, there = self.account("old"), self.guest("there", SCHOOL)
        self.sql(f"UPDATE accounts SET name = '{SCHOOL}', name_key = '{SCHOOL}' WHERE name = 'old'")
        self.root.do("ban", SCHOOL, "1h")
        self.assertEqual((named.is_closed, there.is_closed), (True, False))
        self.root.do("ban", f"{SCHOOL}/32", "1h")
        self.assertTrue(there.is_closed)


class OrderTests(AdminCase):
    def test_silent_guests_play_but_do_not_chat(self):
        self.reboot(admission=Admission(guests="silent"))
        bob, ann = self.guest("bob"), self.account("ann")
        self.assertEqual(bob.error("say", "hi"), "muted")
        self.begin("duel", ann, bob)
        self.assertEqual(bob.error("say", "hi"), "muted")
        ann.do("say", "hi")

    def test_an_admin_overrules_the_setting_until_it_is_restored(self):
        bob = self.guest("bob")
        self.root.do("guests", "OFF")
        self.assertEqual((bob.is_closed, bob.error("say", "hi")), (False, "muted"))
        self.reboot(admission=Admission(guests="silent"))
        self.assertEqual(self.refusal("guest", "x")[0], "login_closed")
        self.assertEqual(self.root.do("guests", "setting")["guests"], "silent")
        self.guest("x")

    def test_no_order_leaves_a_server_without_a_way_in(self):
        token = self.root.do("token")["token"]
        self.root.do("guests", "off")
        self.restart(admission=Admission(takes_passwords=False))
        self.guest("x")
        self.assertEqual(self.program("resume", token).error("guests", "off"), "not_allowed")

    def test_a_notice_reaches_later_logins(self):
        early = self.guest("early")
        self.root.do("notice", "Down at eight")
        self.root.do("guests", "silent")
        self.assertEqual([one["text"] for one in early.events("notice")], ["Notice: Down at eight"])
        self.reboot()
        self.assertEqual(self.connect().send("guest late"), ["ok", "Notice: Down at eight"])
        self.assertEqual(self.root.do("notice")["notice"], "Down at eight")
        self.root.do("notice", "Off")
        self.assertEqual(self.connect().send("guest later"), ["ok"])

    def test_a_deleted_name_goes_from_the_notice_without_a_restart(self):
        Deferred.fromCoroutine(self.server.moderator.follow_rewordings())
        gone, _ = self.account("zebulon"), self.account("silent")
        self.root.do("guests", "silent")
        self.root.do("notice", "Zebulon beat silent")
        gone.do("delete", "zebulon", PASSWORD)
        self.assertEqual(self.root.do("notice")["notice"], "deleted#2 beat silent")
        Operator(self.engine.url).delete("silent", lambda name: True)
        self.wait(2)
        self.assertEqual(self.root.do("notice")["notice"], "deleted#2 beat deleted#3")
        self.assertEqual(self.root.do("guests")["guests"], "silent")

    def test_who_did_what(self):
        world = self.seat("duel password=secret", self.account("ann"))
        self.guest("bob")
        for line in (
            *(f"watch {world}", f"kill {world}", "mute ann 1h rude", "unmute ann"),
            *("kick bob (guest)", f"ban {SCHOOL}", "guests silent", "notice hi", "announce ho"),
        ):
            self.root.do(*line.split())
        self.reboot()
        self.assertEqual(
            self.audit(),
            [
                ("root", "watch", "", "1"),
                ("root", "kill", "", "1"),
                ("root", "mute", "ann", "1h rude"),
                ("root", "unmute", "ann", ""),
                ("root", "kick", "bob (guest)", ""),
                ("root", "ban", f"{SCHOOL}/32", "forever"),
                ("root", "guests", "", "silent"),
                ("root", "notice", "", "hi"),
                ("root", "announce", "", "ho"),
            ],
        )
        self.assertIn("The admin root, at 127.0.0.1: mute ann 1h rude", self.logged)

    def test_an_order_that_cannot_be_saved_does_not_hold(self):
        bob = self.guest("bob")
        self.disk.is_failing = True
        self.assertEqual(self.root.error("mute", "bob"), "unavailable")
        self.release()
        bob.do("say", "hi")

    def test_nobody_else_has_any_of_it(self):
        former = self.root
        self.successResultOf(self.store.accounts.set_admin("root", False))
        theirs = {v for v, one in COMMANDS.items() if one.topic in ("admin", "overview")}
        self.assertEqual({COMMANDS[verb].needs for verb in theirs}, {Needs.ADMIN})
        world = self.seat("duel password=secret", self.account("ann"))
        for client in self.account("bob"), self.guest("root"), former:
            for verb in theirs:
                arguments = ["ann", "ann"][: len(COMMANDS[verb].parameters)]
                self.assertEqual(client.error(verb, *arguments), "not_allowed", verb)
            self.assertEqual(client.error("watch", world), "wrong_password")
        self.assertEqual({self.connect().error(verb) for verb in theirs}, {"not_authenticated"})
