"""Logging in with a site's token."""

import json
import random
import time
import warnings

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from twisted.internet.defer import Deferred

from gamesrv.integrations import keys
from gamesrv.integrations.endpoint import RequestFailed
from gamesrv.integrations.tokens import Tokens
from gamesrv.model.identity import SiteUser, valid_name
from gamesrv.server.sessions.admission import Admission
from gamesrv.settings.site import Jwt
from tests.integrations.site import SECRET, game_token, token
from tests.server.harness import PASSWORD, ServerCase

BY_SECRET = Tokens(Jwt(SECRET, audience="games"), None).verify
PRIVATE = {
    "RS256": rsa.generate_private_key(65537, 2048),
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
}


def published(algorithm):
    public = PRIVATE[algorithm].public_key()
    return jwt.get_algorithm_by_name(algorithm).to_jwk(public, as_dict=True) | {"kid": algorithm}


def signed(algorithm):
    return token(PRIVATE[algorithm], algorithm, kid=algorithm)


class SecretTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.restart(admission=Admission(verify=BY_SECRET))

    def user(self, **claims):
        return self.program("login", token(**claims))

    def name(self, **claims):
        return self.user(**claims).login["name"]

    def test_the_manuals_token_makes_an_account_that_is_rated(self):
        anna, bert = self.program("login", game_token(SECRET, 1, "anna")), self.user(name="bert")
        self.assertEqual((anna.login["name"], anna.login["guest"]), ("anna", False))
        world = self.begin_queued("duel", anna, bert)
        self.assertTrue(self.details(world)["rated"])
        self.assertEqual(self.user(sub=1).login["seats"], [world])

    def test_a_session_from_before_a_rename_has_no_power_over_the_names_next_owner(self):
        early = self.user(sub=1, name="anna")
        self.user(sub=1, name="other")
        self.assertEqual(self.name(sub=2, name="anna"), "anna")
        self.assertEqual(early.do("export")["export"]["name"], "other")
        early.do("delete", "anna")
        self.assertEqual([row.name for row in self.rows("accounts") if not row.is_banned], ["anna"])

    def test_a_mute_is_not_shed_by_deleting_the_account_and_logging_in_again(self):
        anna, root = self.user(name="anna"), self.admin()
        root.do("mute", "anna", "1h")
        self.assertEqual(anna.error("delete", "anna"), "not_allowed")
        root.do("unmute", "anna")
        anna.do("delete", "anna")

    def test_each_refusal_names_its_cause_and_makes_no_account(self):
        strict = Tokens(Jwt(SECRET, audience="games", issuer="us"), None)
        self.restart(admission=Admission(verify=strict.verify))
        now = time.time()
        for cause, changes in (
            ("signature", {"key": "x" * 64}),
            ("algorithm", {"key": None, "algorithm": "none"}),
            ("algorithm", {"key": PRIVATE["ES256"], "algorithm": "ES256"}),
            ("expired", {"exp": now - 1}),
            ("claim exp", {"exp": None}),
            ("well-formed", {"exp": float("inf")}),
            ("not valid yet", {"nbf": now + 3600}),
            ("audience", {"aud": "shop"}),
            ("claim aud", {"aud": None}),
            ("issuer", {"iss": "u"}),
            ("claim iss", {"iss": None}),
            ("claim sub", {"sub": None}),
            *(("its sub", {"sub": sub}) for sub in ("", "a\0", "\ud800", "x" * 256, True, [1])),
        ):
            reply = self.connect().ask("login", token(**{"iss": "us"} | changes))
            self.assertEqual(reply["error"], "bad_token", changes)
            self.assertIn(cause, reply["message"])
        for junk in "x", "a.b.c", "é.é.é", "..", token(iss="us")[:-9]:
            self.assertEqual(self.connect().error("login", junk), "bad_token")
        self.assertEqual(self.rows("accounts"), [])
        self.user(iss="us", aud=["shop", "games"], iat=now + 30, jti=5, groups="x" * 9000)

    def test_real_names_become_names(self):
        for n, (real, expected) in enumerate(
            {
                " Zoe\u0308  O'Neil ": "Zoë_ONeil",
                "山田 太郎": "山田_太郎",
                "bob (guest)": "bob_guest",
                "\u0301<b>\0\u202e\ud800 🎲 c": "b_c",
                "x" * 99: "x" * 32,
                "🎲": "player",
            }.items()
        ):
            self.assertEqual(self.name(sub=str(n), name=real), expected)
        for n, nameless in enumerate([None, "-", 5, {}]):
            self.assertRegex(self.name(sub=f"n{n}", name=nameless), r"^player-\d+$")

    def test_whatever_is_left_of_a_name_is_valid(self):
        chance = random.Random(1)
        for _ in range(3000):
            top = chance.choice([0x100, 0x1200, 0x3400, 0x20000])
            real = "".join(chr(chance.randrange(top)) for _ in range(chance.randrange(60)))
            if name := SiteUser("", real).plain_name:
                self.assertEqual(valid_name(name), name)

    def test_an_address_is_no_name(self):
        addresses = "ann.lee@example.org", "Ann <ann@a.org>", "ann\uff20a.org", "+1 415 555-0123"
        for n, address in enumerate(addresses):
            self.assertRegex(self.name(sub=str(n), name=address), r"^player(-\d+)?$")
        self.assertEqual(self.name(sub="1", name=addresses[1]), self.name(sub="1", name=None))
        self.assertEqual(self.name(name="@ann"), "ann")

    def test_an_account_that_was_named_for_an_address_is_renamed(self):
        before = self.user(name="ann.leeexample.org").session.who
        after = self.user(name="ann.lee@example.org").session.who
        self.assertEqual((after, after.name), (before, "player"))

    def test_a_setting_picks_the_claim(self):
        url = "https://example.org/username"
        for path, claims, expected in (
            ("user_metadata.username", {"user_metadata": {"username": "bea"}}, "bea"),
            ("user_metadata.username", {"user_metadata": "bea"}, "player"),
            (url, {url: "bea", "name": "ann@example.org"}, "bea"),
            ("email", {"email": "ann@example.org"}, "player"),
            ("nickname", {"nickname": "ann.lee", "name": "Ann.Lee@example.org"}, "player"),
        ):
            tokens = Tokens(Jwt(SECRET, audience="games", name_claim=path), None)
            self.restart(admission=Admission(verify=tokens.verify))
            self.assertEqual(self.name(sub=repr(claims), **claims).partition("-")[0], expected)

    def pass_days(self, days):
        later = time.time() + days * 24 * 3600
        self.patch(time, "time", lambda: later)

    def test_renewing_extends_only_a_login_that_is_not_the_sites(self):
        clients = self.user(), self.account("bert"), self.guest("cy")
        secrets = [client.do("token")["token"] for client in clients]
        self.pass_days(20)
        self.restart(admission=Admission(verify=BY_SECRET))
        secrets = [self.program("resume", one).do("token")["token"] for one in secrets]
        vouched_anew = self.user().do("token")["token"]
        self.pass_days(20)
        errors = [self.connect().error("resume", one) for one in (*secrets, vouched_anew)]
        self.assertEqual(errors, ["bad_token", None, None, None])

    def test_staying_connected_does_not_extend_it_either(self):
        self.restart(admission=Admission(verify=BY_SECRET), token_time=100)
        first, bert = self.user(), self.account("bert")
        second = self.program("resume", first.do("token")["token"])
        self.wait(50)
        self.assertEqual([one.is_closed for one in (first, second, bert)], [False] * 3)
        self.wait(51)
        self.assertEqual([one.is_closed for one in (first, second, bert)], [True, True, False])
        self.assertIn("log in again through the site", first.last("goodbye")["text"])

    def test_each_algorithm_for_a_secret_works_without_a_warning(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            verify = Tokens(Jwt(SECRET, audience="games"), None).verify
            made = [token(algorithm=one) for one in ("HS256", "HS384", "HS512")]
            for one in *made, game_token(SECRET, 17, "anna"):
                self.assertEqual(self.successResultOf(verify(one)), SiteUser("17", "anna"))

    def test_a_name_takes_no_account_over(self):
        long = "A" * 32
        owner = self.account(long).session.who
        people = [self.user(sub=str(n), name=long.lower()).session.who for n in range(30)]
        self.assertEqual(len({owner, *people}), 31)
        self.assertTrue(all(valid_name(one.name) != long for one in people))
        self.assertEqual(self.name(sub="0", name=long.lower()), people[0].name)
        self.assertEqual(self.connect().error("auth", people[0].name, PASSWORD), "bad_login")

    def test_the_name_follows_the_sites(self):
        first = self.user()
        secret = first.do("token")["token"]
        self.account("carla")
        self.assertEqual(
            [self.name(name=one) for one in ("Anna", "bea", None)], ["Anna", "bea", "bea"]
        )
        self.assertEqual(self.program("resume", secret).login["name"], "bea")
        self.assertRegex(self.name(name="carla"), r"^carla-\d\d$")
        self.assertEqual(self.user().session.who, first.session.who)

    def test_a_look_alike_gets_a_number(self):
        self.account("mario")
        self.assertRegex(self.name(sub="new", name="m\u0430rio"), r"^m.rio-\d+$")
        self.user(sub="old", name="luigi")
        self.assertRegex(self.name(sub="old", name="rnario"), r"^rnario-\d+$")
        self.assertEqual(self.connect().error("register", "Iuigi", PASSWORD), None)

    def test_a_ban_for_a_time_holds_under_any_name(self):
        self.user()
        (root := self.admin()).do("ban", "anna", "1h")
        self.assertEqual(self.connect().error("login", token(name="bea")), "banned")
        root.do("unban", root.do("sanctions")["sanctions"][0]["name"])
        self.user()

    def test_a_ban_holds_under_any_name(self):
        anna = self.user()
        self.admin().do("ban", "anna")
        self.assertTrue(anna.is_closed)
        self.assertEqual(self.connect().error("login", token(name="bea")), "banned")

    def test_from_another_machine_it_needs_tls(self):
        self.assertEqual(self.connect("192.0.2.7").error("login", token()), "tls_required")


class SwitchTests(ServerCase):
    def offered(self):
        text = self.connect().do("help")["text"]
        return text, text.partition("accounts:")[2].splitlines()[0].split()

    def test_without_a_site_there_is_no_login(self):
        self.assertEqual(self.connect().error("login", token()), "login_closed")
        self.assertNotIn("login", self.offered()[1])

    def test_only_the_sites_users(self):
        earlier = self.guest("a").do("token")["token"]
        self.account("b")
        self.restart(admission=Admission(True, BY_SECRET, False, "off"))
        for line in "guest a", f"resume {earlier}", f"auth b {PASSWORD}", f"register c {PASSWORD}":
            self.assertRegex(self.connect().send(line)[0], "^err This_server_takes_no.*use:_login$")
        self.assertEqual(self.program("login", token()).error("password", PASSWORD), "login_closed")
        text, verbs = self.offered()
        self.assertEqual(verbs, ["login", "token", "resume", "forget"])
        self.assertIn("  login JWT\n", text)
        self.assertNotRegex(text, r"\bguest\b")

    def test_only_accounts(self):
        self.restart(admission=Admission(guests="off"))
        self.assertIn("  register NAME PASSWORD\n", self.offered()[0])
        self.account("a")


class KeySetTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.fetches, self.answer = 0, {"keys": [published(one) for one in PRIVATE]}
        key_set = keys.KeySet(self, self.fetch)
        self.restart(admission=Admission(verify=Tokens(Jwt(audience="games"), key_set).verify))

    def seconds(self):
        return self.clock.seconds()

    async def fetch(self, body, headers):
        self.fetches += 1
        answer = await self.answer if isinstance(self.answer, Deferred) else self.answer
        if answer is None:
            raise RequestFailed("status 500")
        return json.dumps(answer).encode()

    def error(self, token):
        return self.connect().error("login", token)

    def test_one_fetch_serves_every_kind_of_key(self):
        self.assertEqual(self.fetches, 0)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual([self.error(signed(one)) for one in PRIVATE], [None] * 3)
        self.assertEqual(self.fetches, 1)

    def test_the_key_decides_the_algorithm(self):
        for wrong in token(kid="RS256"), token(None, "none", "RS256"), token():
            self.assertEqual(self.error(wrong), "bad_token")

    def test_only_public_keys_for_signatures_count(self):
        secret = jwt.get_algorithm_by_name("HS256").to_jwk(SECRET, as_dict=True) | {"kid": "s"}
        unfit = [secret, published("RS256") | {"use": "enc"}, {"kty": "RSA", "n": 5}, 7]
        self.answer = {"keys": [*unfit, published("ES256")]}
        self.assertEqual({self.error(token(kid="s")), self.error(signed("RS256"))}, {"bad_token"})
        self.assertIsNone(self.error(token(PRIVATE["ES256"], "ES256")))

    def test_unknown_ids_cause_few_fetches_and_a_new_key_is_found(self):
        self.answer = {"keys": [published("RS256")]}
        self.assertEqual({self.error(token(kid=f"k{n}")) for n in range(50)}, {"bad_token"})
        self.answer = {"keys": [published("ES256")]}
        self.clock.advance(keys.PAUSE_SECONDS)
        self.assertEqual((self.error(signed("ES256")), self.fetches), (None, 2))

    def test_a_withdrawn_key_stops_working(self):
        self.assertIsNone(self.error(signed("RS256")))
        self.answer = {"keys": [published("ES256")]}
        self.clock.advance(keys.FRESH_SECONDS)
        self.assertEqual(self.error(signed("RS256")), "bad_token")

    def test_a_set_with_no_usable_key_withdraws_them_all(self):
        full = self.answer
        for keys_left in [], [published("RS256") | {"use": "enc"}]:
            self.answer = full
            self.clock.advance(keys.PAUSE_SECONDS)
            self.assertIsNone(self.error(signed("RS256")))
            self.answer = {"keys": keys_left}
            self.clock.advance(keys.FRESH_SECONDS)
            self.assertEqual(self.error(signed("RS256")), "bad_token")
        self.assertIn("has no public key", str(self.logged))

    def test_logins_share_a_slow_fetch_and_others_go_on(self):
        answer, self.answer = self.answer, Deferred()
        clients = [self.connect() for _ in range(3)]
        self.assertEqual([one.ask("login", signed("EdDSA")) for one in clients], [None] * 3)
        self.guest("bob")
        clients.pop(0).drop()
        self.answer.callback(answer)
        self.assertEqual([one.replies()[0]["name"] for one in clients], ["anna"] * 2)
        self.assertEqual(self.fetches, 1)

    def test_the_last_keys_outlast_an_outage_for_a_day(self):
        self.assertIsNone(self.error(signed("RS256")))
        for self.answer in None, [], {"keys": 5}, {"keys": ""}, "<html>":
            self.clock.advance(keys.FRESH_SECONDS)
            self.assertIsNone(self.error(signed("RS256")))
            self.assertEqual(self.error(token(kid="new")), "unavailable")
        self.assertEqual(self.fetches, 6)
        self.assertIn("Cannot fetch jwt.keys_url: status 500", self.logged)
        self.clock.advance(keys.STALE_SECONDS)
        self.assertEqual(self.error(signed("RS256")), "unavailable")
