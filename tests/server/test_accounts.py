"""Logging in, tokens, and what ends them."""

import time

from gamesrv.server.sessions.admission import Admission
from gamesrv.store.operator import Operator
from tests.server.harness import PASSWORD, ServerCase

ELSEWHERE = "192.0.2.7"


class LoginTests(ServerCase):
    def test_a_password_is_the_rest_of_the_line(self):
        self.assertEqual(self.connect().send("register Mario its a  me"), ["ok"])
        self.assertEqual(self.connect().error("auth", "mario", "its a me"), "bad_login")
        self.assertEqual(self.connect().do("auth", "MARIO", "its a  me")["name"], "Mario")

    def test_a_short_password_is_refused(self):
        client = self.connect()
        self.assertEqual(client.error("register", "a", "123456"), "weak_password")
        client.do("register", "a", "1234567")
        self.assertEqual(client.error("password", "123456"), "weak_password")

    def test_an_unknown_name_and_a_wrong_password_look_alike(self):
        self.account("a")
        wrong, unknown = self.connect().send("auth a wrong", f"auth b {PASSWORD}")
        self.assertEqual(wrong, unknown)
        self.assertRegex(wrong, "^err .*register")

    def test_a_connection_logs_in_once(self):
        client = self.account("a")
        for line in "guest b", "auth a x", "register b 1234567", "resume x":
            self.assertEqual(client.error(*line.split()), "already_authenticated")

    def test_names_are_in_any_script_and_unique_in_any_case_and_form(self):
        for name, *same in (
            ("Zoë", "ZOË", "zoe\u0308"),
            ("Straße", "STRASSE"),
            ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
            ("mario", "ｍａｒｉｏ"),
            ("マリオ", "ﾏﾘｵ"),
            ("अर्जुन", "अर्जुन"),
            ("x" * 32, "X" * 32),
        ):
            self.account(name)
            for other in same:
                self.assertEqual(self.connect().error("register", other, PASSWORD), "name_taken")
                self.assertEqual(self.again(other).login["name"], name)

    def test_names_that_are_refused(self):
        client = self.connect()
        for name in "x" * 33, "a b", "a;b", "<b>", "a\u200bb", "\u3164", "\u0301a", "*", "⑴":
            self.assertEqual(client.error("guest", name), "invalid_name", name)
            self.assertEqual(client.error("register", name, PASSWORD), "invalid_name", name)

    def test_a_guest_is_new_each_time_and_never_an_account(self):
        world = self.seat("duel players=3", self.account("a"), *self.guests("a a"))
        names = [seat["name"] for seat in self.details(world)["seats"]]
        self.assertEqual(names[:2], ["a", "a (guest)"])
        self.assertRegex(names[2], r"^a-\d\d \(guest\)$")

    def test_closed_registration(self):
        self.restart(admission=Admission(takes_registrations=False))
        client = self.connect()
        self.assertEqual(client.error("register", "a", PASSWORD), "registration_closed")
        client.do("guest", "a")

    def test_passwords_from_another_machine_need_tls(self):
        self.account("a").do("run", "duel", "password=x")
        plain = self.connect(ELSEWHERE)
        for line in f"register b {PASSWORD}", f"auth a {PASSWORD}":
            self.assertRegex(plain.send(line)[0], "^err .*TLS.*--lan")
        self.assertEqual(plain.send("guest c", "via tcp", "run duel"), ["ok", "ok", "world 2"])
        for line in "run duel password=x", "join 1 x", "watch 1 x", f"password {PASSWORD}":
            self.assertEqual(plain.error(*line.split()), "tls_required")
        self.connect(ELSEWHERE, is_encrypted=True).do("auth", "a", PASSWORD)
        for host in "::1", "::ffff:127.0.0.1":
            self.connect(host).do("auth", "a", PASSWORD)

    def test_no_secret_is_logged(self):
        a = self.account("a")
        token = a.do("token")["token"]
        self.disk.is_failing = True
        self.connect().ask("register", "b", PASSWORD)
        self.assertTrue(self.logged)
        for secret in PASSWORD, token, a.id, "argon2":
            self.assertNotIn(secret, str(self.logged))


class TokenTests(ServerCase):
    def test_a_guest_resumes_into_their_seat(self):
        a, b = self.guests("a b")
        world = self.begin("duel", a, b)
        token = a.do("token")["token"]
        a.drop()
        back = self.program("resume", token)
        self.assertEqual((back.login["name"], back.login["world"]), ("a (guest)", world))
        self.assertEqual(back.last("state")["seat"], 0)

    def test_resume_leaves_the_seat_alone_if_told_to_stay(self):
        world = self.seat("duel", a := self.guest("a"))
        token = a.do("token")["token"]
        second = self.program("resume", token, "stay")
        self.assertEqual((second.login["seats"], second.login["world"]), ([world], None))
        self.assertEqual(self.connect().error("resume", token, "go"), "invalid_choice")
        second.do("join", world)
        self.assertEqual(a.last("closed")["reason"], "moved")

    def test_without_a_game_channel_resume_only_logs_in(self):
        world = self.seat("duel", a := self.guest("a"))
        reply = self.connect().do("resume", a.do("token")["token"])
        self.assertEqual((reply["seats"], reply["world"]), ([world], None))

    def test_forget(self):
        [line] = self.telnet("a").send("token")
        self.connect().do("forget", line.removeprefix("token "))
        self.assertEqual(self.connect().error("resume", line.removeprefix("token ")), "bad_token")

    def test_the_session_id_is_no_token(self):
        self.assertEqual(self.connect().error("resume", self.account("a").id), "bad_token")


class DeviceTests(ServerCase):
    """A person has only so many tokens, and those in use are not the ones to go."""

    def setUp(self):
        super().setUp()
        self.phone = self.account("a")
        self.token = self.phone.do("token")["token"]

    def load_page(self, times=25, resumes=False):
        for _ in range(times):
            laptop = self.again("a")
            token = laptop.do("token")["token"]
            laptop.drop()
            if resumes:
                self.program("resume", token).drop()
        return token

    def works(self, token):
        client = self.connect()
        error = client.error("resume", token)
        client.drop()
        return error is None

    def test_a_token_that_a_session_holds_stays(self):
        self.load_page(resumes=True)
        self.assertTrue(self.works(self.token))
        self.assertEqual(len(self.rows("tokens")), 20)

    def test_it_stays_when_that_connection_drops(self):
        self.load_page(resumes=True)
        self.phone.drop()
        self.load_page(resumes=True)
        self.assertTrue(self.works(self.token))

    def test_a_token_that_was_lately_resumed_with_stays_also_after_a_restart(self):
        self.phone.drop()
        self.assertTrue(self.works(self.token))
        self.restart()
        self.load_page()
        self.assertTrue(self.works(self.token))
        self.assertEqual(len(self.rows("tokens")), 20)

    def test_a_token_that_has_not_been_used_for_a_week_makes_room(self):
        self.phone.drop()
        self.assertTrue(self.works(self.token))
        later = time.time() + 8 * 24 * 3600
        self.patch(time, "time", lambda: later)
        self.load_page()
        self.assertFalse(self.works(self.token))

    def test_a_new_token_gets_time_to_be_used(self):
        self.load_page(resumes=True)
        new = self.load_page(1)
        self.load_page(3, resumes=True)
        self.assertTrue(self.works(new))

    def test_one_session_cannot_pile_tokens_up(self):
        laptop = self.again("a")
        for _ in range(50):
            laptop.do("token")
        self.assertEqual(len(self.rows("tokens")), 20)
        self.assertTrue(self.works(self.token))

    def test_more_sessions_than_the_limit_keep_their_tokens_until_they_close(self):
        bots = [self.again("a") for _ in range(30)]
        self.disk.is_held = True
        for bot in bots:
            bot.ask("token")
        self.release()
        for bot in bots:
            self.assertTrue(self.works(bot.replies()[0]["token"]))
            bot.drop()
        self.load_page(1)
        self.assertEqual(len(self.rows("tokens")), 20)

    def test_resuming_needs_no_write(self):
        self.disk.is_failing = True
        self.assertTrue(self.works(self.token))
        self.release()

    def test_outdated_tokens_take_no_room(self):
        self.load_page(resumes=True)
        self.phone.do("password", "a new password")
        self.assertEqual(self.rows("tokens"), [])


class RevocationTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.a, self.rival = self.account("a"), self.guest("b")
        self.token = self.a.do("token")["token"]
        self.begin("board", self.a, self.rival)

    def assert_revoked(self):
        self.assertEqual((len(self.a.events("goodbye")), self.a.is_closed), (1, True))
        self.assertEqual(self.connect().error("resume", self.token), "bad_token")

    def test_a_new_password_ends_the_other_sessions_and_tokens(self):
        changer = self.again("a")
        changer.do("password", "a new password")
        self.assert_revoked()
        self.wait(5)
        changer.do("password", "a newer password")
        self.program("resume", changer.do("token")["token"])
        self.assertEqual(self.connect().error("auth", "a", PASSWORD), "bad_login")
        self.program("auth", "a", "a newer password")

    def test_a_token_cannot_change_the_password(self):
        for client in self.program("resume", self.token), self.rival:
            self.assertEqual(client.error("password", "a new password"), "not_allowed")

    def test_a_ban_ends_sessions_tokens_and_seats_until_it_is_lifted(self):
        (root := self.admin()).do("ban", "A")
        self.assert_revoked()
        self.assertEqual(self.rival.last("result")["winners"], [1])
        self.assertEqual(self.connect().error("auth", "a", PASSWORD), "banned")
        root.do("unban", "a")
        back = self.again("a")
        self.wait(5)
        self.assertFalse(back.is_closed)

    def test_a_ban_behind_the_servers_back(self):
        Operator(self.engine.url).set_banned("a", True)
        self.wait(2.1)
        self.assert_revoked()

    def test_such_a_ban_ends_a_login_while_the_worlds_wait_for_the_disk(self):
        self.disk.is_held = True
        self.rival.ask("leave")
        Operator(self.engine.url).set_banned("a", True)
        self.wait(2.1)
        self.assertTrue(self.a.is_closed)

    def test_one_poll_serves_the_logins_and_the_worlds(self):
        asked = []
        revised_since = self.store.accounts.revised_since

        def noted(revision):
            asked.append(revision)
            return revised_since(revision)

        self.patch(self.store.accounts, "revised_since", noted)
        self.wait(10.1)
        self.assertEqual(len(asked), 5)

    def test_a_ban_that_is_lifted_at_once_is_not_called_a_new_password(self):
        for is_banned in True, False:
            Operator(self.engine.url).set_banned("a", is_banned)
        self.wait(2.1)
        self.assertIn("the ban has been lifted", self.a.last("goodbye")["text"])
        back = self.again("a")
        self.assertEqual(len(back.login["seats"]), 1)
        self.successResultOf(self.store.accounts.set_password("a", "reset by the operator"))
        self.wait(2.1)
        self.assertIn("password has changed", back.last("goodbye")["text"])

    def test_a_new_password_behind_the_servers_back(self):
        self.successResultOf(self.store.accounts.set_password("a", "reset by the operator"))
        self.wait(2.1)
        self.assert_revoked()

    def test_a_ban_cannot_be_outrun_by_changing_the_password(self):
        Operator(self.engine.url).set_banned("a", True)
        self.assertEqual(self.a.error("password", "a new password"), "revoked")
        self.token = self.a.do("token")["token"]
        self.wait(2.1)
        self.assert_revoked()

    def test_a_ban_overtakes_a_login_that_is_being_checked(self):
        root, late = self.admin(), self.connect()
        self.hasher.is_held = True
        late.ask("auth", "a", PASSWORD)
        root.do("ban", "a")
        self.release()
        self.assertEqual(late.replies()[0]["error"], "banned")

    def test_kick(self):
        root = self.admin()
        self.assertEqual(root.error("kick", "b"), "unknown_user")
        root.do("kick", "B (guest)")
        self.assertTrue(self.rival.is_closed)
        self.assertEqual(self.a.last("result")["winners"], [0])
