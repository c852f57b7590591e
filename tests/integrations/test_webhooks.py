"""Queueing and sending webhooks."""

import json
import time
from itertools import pairwise

from twisted.internet.defer import Deferred, execute
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.integrations import webhooks
from gamesrv.integrations.endpoint import Refused, RequestFailed
from gamesrv.server.sessions.admission import Admission
from gamesrv.settings.site import Webhook
from gamesrv.store.database import Database
from gamesrv.store.engine import open_engine, parse_url, writing
from gamesrv.store.webhooks import SqlWebhooks
from tests.cluster.services import new_database
from tests.integrations.site import HOOK_SECRET, is_genuine, token
from tests.integrations.test_logins import BY_SECRET
from tests.server.harness import VERSIONS, ServerCase

GAMES = VERSIONS | by_name([("letters", load_versions("tests.integrations.games"))])


class SendingTests(ServerCase):
    def restart(self):
        super().restart(games=GAMES, admission=Admission(verify=BY_SECRET))
        began, clock = time.time(), self.clock
        self.posts, self.answer = [], b""
        queue = SqlWebhooks(self.store.journals.database, lambda: began + clock.seconds())
        self.store.journals._outbox = queue.add
        key = Webhook(secret=HOOK_SECRET).key
        self.sender = webhooks.Webhooks(clock, queue, self.server.catalog, self.receive, key)
        self.sender.start(is_alone=True)

    async def receive(self, body, headers):
        self.posts.append((self.clock.seconds(), headers, body))
        if self.answer is None:
            raise RequestFailed("status 500")
        if isinstance(self.answer, Refused):
            raise self.answer
        return await self.answer if isinstance(self.answer, Deferred) else self.answer

    def bodies(self):
        self.wait(1.1)
        posts, self.posts = self.posts, []
        return [json.loads(body) for *_, body in posts]

    def finish(self, run="duel", *inputs):
        anna, bob = self.program("login", token()), self.guest("bob")
        world = anna.do("run", *run.split())["world"]
        for player in anna, bob:
            player.do("join", world, *["x"] * ("password" in run))
        for player in anna, bob:
            player.do("ready")
        for text in (*inputs, "win"):
            anna.ask("play", text)
        return anna.last("result")["record"]

    def test_a_result_is_sent_once_with_its_public_record(self):
        record = self.finish("duel", "add", "my password")
        self.wait(60)
        [(_, headers, body)] = self.posts
        self.assertTrue(is_genuine(HOOK_SECRET, headers, body))
        self.assertFalse(is_genuine(HOOK_SECRET, headers, body + b" "))
        self.assertNotIn(b"my password", body)
        [sent] = self.bodies()
        self.assertEqual((sent["type"], sent["subjects"]), ("match.finished", {"anna": "17"}))
        self.assertEqual(sent["data"], self.guest("cy").do("record", record)["record"])
        self.assertTrue(sent["data"]["journal"])
        self.assertEqual((self.rows("webhooks"), self.sender.outcomes["sent"]), ([], 1))

    def test_secret_and_private_matches_keep_their_inputs_and_seeds(self):
        self.finish("secret")
        self.finish("duel password=x")
        data = sorted((one["data"] for one in self.bodies()), key=lambda one: one["id"])
        shown = [(one["private"], one["seed"], one["journal"]) for one in data]
        self.assertEqual(shown, [(False, None, None), (True, None, None)])

    def test_a_long_journal_is_left_out(self):
        self.patch(webhooks, "JOURNAL_BYTES", 100)
        self.finish("duel", "add " + "x" * 100)
        self.assertIsNone(self.bodies()[0]["data"]["journal"])

    def test_each_player_is_told_of_their_move(self):
        anna, bob = self.program("login", token()), self.guest("bob")
        world = self.seat("letters", anna, bob)
        for player, subjects in (anna, {"anna": "17"}), (bob, {}):
            [sent], who = self.bodies(), player.session.who
            data = {"world": world, "game": "letters", "name": who.name, "player_id": who.player_id}
            self.assertEqual((sent["type"], sent["data"]), ("match.your_move", data))
            self.assertEqual(sent["subjects"], subjects)
            player.do("play", "write")

    def test_pauses_grow_to_a_limit_and_only_the_signature_changes(self):
        self.patch(webhooks, "LONGEST_PAUSE", 64)
        self.answer = None
        self.finish()
        self.wait(270)
        pauses = [after[0] - before[0] for before, after in pairwise(self.posts)]
        for pause, most in zip(pauses[:8], [2, 4, 8, 16, 32, 64, 64, 64], strict=True):
            self.assertTrue(0.75 * most <= pause <= most + 1.1, pauses)
        self.assertEqual(len({(headers["webhook-id"], body) for _, headers, body in self.posts}), 1)
        self.assertEqual(len({one[1]["webhook-signature"] for one in self.posts}), len(self.posts))
        self.assertEqual(
            (self.sender.backlog, self.sender.outcomes["failed"]), (1, len(self.posts))
        )

    def test_a_hung_receiver_delays_no_match_and_a_crash_loses_nothing(self):
        self.answer = Deferred()
        first = self.finish()
        self.assertEqual(len(self.bodies()), 1)
        later = [self.finish() for _ in range(webhooks.AT_ONCE + 2)]
        self.assertEqual(len(self.bodies()), webhooks.AT_ONCE - 1)
        self.assertEqual(self.bodies(), [])
        self.restart()
        self.assertEqual(sorted(one["data"]["id"] for one in self.bodies()), [first, *later])

    def test_a_slow_answer_holds_up_no_other(self):
        self.answer = slow = Deferred()
        self.finish()
        self.assertEqual(len(self.bodies()), 1)
        self.answer = b""
        later = [self.finish() for _ in range(webhooks.AT_ONCE + 2)]
        self.assertEqual(sorted(one["data"]["id"] for one in self.bodies()), later)
        self.assertEqual(len(self.rows("webhooks")), 1)
        # Its claim runs out, but it is still on its way.
        self.wait(40)
        slow.callback(b"")
        self.assertEqual((self.bodies(), self.rows("webhooks")), ([], []))

    def test_one_that_is_answered_with_410_is_not_sent_again(self):
        self.answer = Refused(410)
        self.finish()
        self.wait(60)
        self.assertEqual((len(self.bodies()), self.rows("webhooks")), (1, []))
        self.assertEqual(self.sender.outcomes["dropped"], 1)
        self.answer = b""
        later = self.finish()
        self.assertEqual([one["data"]["id"] for one in self.bodies()], [later])

    def test_a_receiver_may_ask_for_a_longer_pause(self):
        self.answer = Refused(429, retry_after=50)
        self.finish()
        self.wait(49)
        self.assertEqual(len(self.posts), 1)
        self.wait(5)
        self.assertEqual(len(self.posts), 2)

    def test_one_that_is_taken_while_the_database_fails_is_not_sent_again(self):
        self.answer = slow = Deferred()
        self.finish()
        self.assertEqual(len(self.bodies()), 1)
        self.disk.is_failing = True
        slow.callback(b"")
        self.wait(40)
        self.release()
        self.assertEqual((self.bodies(), self.rows("webhooks")), ([], []))

    def test_a_full_backlog_drops_its_oldest(self):
        self.patch(webhooks, "MOST_QUEUED", 2)
        records = [self.finish() for _ in range(5)]
        self.assertEqual([one["data"]["id"] for one in self.bodies()], records[3:])
        self.assertEqual(self.sender.outcomes["dropped"], 3)

    def test_it_goes_on_after_an_outage_of_the_database(self):
        self.finish()
        self.disk.is_failing = True
        self.assertEqual(self.bodies(), [])
        self.release()
        self.assertEqual(len(self.bodies()), 1)

    def test_a_record_that_is_gone_or_broken_holds_up_no_other(self):
        gone, broken, sound = (self.finish() for _ in range(3))
        self.sql(f"DELETE FROM participants WHERE record = {gone}")
        self.sql(f"DELETE FROM records WHERE id = {gone}")
        self.sql(f"UPDATE records SET body = x'00' WHERE id = {broken}")
        self.assertEqual([one["data"]["id"] for one in self.bodies()], [sound])
        self.assertEqual(len(self.rows("webhooks")), 1)


class NodeTests(SynchronousTestCase):
    is_slow = True

    def test_on_postgresql_one_node_has_a_webhook_until_its_claim_ends(self):
        engine, now, get = open_engine(parse_url(new_database())), [0], self.successResultOf
        self.addCleanup(engine.dispose)
        queue = SqlWebhooks(Database(engine, execute, execute), lambda: now[0])
        for now[0] in range(3):
            with writing(engine) as db:
                queue.add(db, [("a", {"n": now[0]})])

        def claim():
            return sorted(one.data["n"] for one in get(queue.claim(8, 30)))

        with writing(engine) as db:
            # Another node, in the middle of its claim.
            SqlWebhooks.claim.__wrapped__(queue, db, 1, 30)
            self.assertEqual(claim(), [1, 2])
        self.assertEqual((claim(), get(queue.survey())), ([], (3, False)))
        now[0] += 30
        self.assertEqual((get(queue.drop_oldest(1)), claim()), (1, [1, 2]))
        self.assertEqual((get(queue.finished(1)), get(queue.player(1, "x"))), (None, None))
