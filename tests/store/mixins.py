"""What the store must do on any database. A subclass gives `database_url`, of an empty one."""

import time
from pathlib import Path

import attrs
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from twisted.internet.defer import execute

from gamesrv.engine.record import Record
from gamesrv.engine.versions.loading import load_versions, plain_version
from gamesrv.engine.versions.version import Version
from gamesrv.game.state import Player, Result
from gamesrv.games.rps import Rps
from gamesrv.model.identity import Identity, token_digest
from gamesrv.model.limits import Limits
from gamesrv.model.moderation import Deed, Sanction
from gamesrv.model.storage import Batch, Checkpoint, Finished, Seated
from gamesrv.protocol.errors import CommandError
from gamesrv.store import schema
from gamesrv.store.database import Database
from gamesrv.store.engine import UnusableDatabase, open_engine, parse_url, writing
from gamesrv.store.journals import Fenced
from gamesrv.store.nodes import take_over
from gamesrv.store.passwords import Passwords
from gamesrv.store.schema import file_contents
from gamesrv.store.service import make_store
from gamesrv.store.versions import drop_version, find_version, keep_versions, list_versions
from tests.server.harness import CHEAP_HASHER, PASSWORD

RPS = plain_version(Rps)
DAY = 24 * 3600


def checkpoint(world, match, state, journal):
    return Checkpoint(world, match, state, journal, continues=journal is not None, version=RPS)


def move(text):
    return (0.5, "play", 0, text)


class StoreMixin:
    def database_url(self):
        raise NotImplementedError

    def setUp(self):
        self.url = parse_url(self.database_url())
        self.engine = open_engine(self.url)
        self.addCleanup(self.engine.dispose)
        limits = Limits(tokens_per_user=2, rated_matches_per_pair=2)
        passwords = Passwords(execute, 1, CHEAP_HASHER)
        store = make_store(Database(self.engine, execute, execute), passwords, limits)
        self.accounts, self.records, self.journals = store.accounts, store.records, store.journals
        self.people, self.moderation = store.people, store.moderation
        self.leftovers = store.leftovers
        self.get = self.successResultOf
        self.restart()

    def restart(self):
        with writing(self.engine) as db:
            self.node, stored = take_over(db)
        self.written = 0
        return stored

    def write(self, **content):
        self.written += 1
        return self.get(self.journals.write(Batch(self.node, self.written, **content))).receipts

    def rows(self, table):
        with self.engine.begin() as db:
            return db.execute(table.select()).all()

    def ban(self, name, until=None):
        subject = self.get(self.moderation.account(name))
        sanction = Sanction("ban", subject, until, "")
        self.get(self.moderation.impose(Deed(None, "ban", subject), sanction))

    def unban(self, name):
        subject = self.get(self.moderation.account(name))
        return self.moderation.lift(Deed(None, "unban", subject), "ban", subject)

    def register(self, name):
        return self.get(self.accounts.register(name, PASSWORD))

    def assert_refused(self, call, code):
        self.assertEqual(self.failureResultOf(call, CommandError).value.code, code)

    def pass_time(self, seconds):
        later = time.time() + seconds
        self.patch(time, "time", lambda: later)

    def finished(self, *people, is_rated=True, is_private=False, journal=()):
        """The first of them wins, in a world of its own."""
        names = [person.name for person in people]
        result = Result([0], list(range(1, len(people) + 1)), "")
        record = Record("duel", "1", {}, [*map(Player, names)], 1, result, None, "s", [*journal])
        world = self.get(self.journals.next_world())
        return Finished(world, 1, record, [*people], names, is_rated, is_private, RPS)

    def finish(self, *people, **how):
        [receipt] = self.write(finished=[self.finished(*people, **how)])
        return receipt


class SchemaMixin(StoreMixin):
    def test_the_migrations_give_the_schema(self):
        with self.engine.connect() as db:
            self.assertEqual(compare_metadata(MigrationContext.configure(db), schema.metadata), [])

    def test_opening_it_again_keeps_everything(self):
        self.register("a")
        open_engine(self.url).dispose()
        self.assertEqual(len(self.rows(schema.accounts)), 1)

    def test_a_newer_releases_database_is_refused_by_name(self):
        with writing(self.engine) as db:
            db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
        error = self.assertRaises(UnusableDatabase, open_engine, self.url)
        self.assertIn("newer release", str(error))
        self.assertIn(self.url.database, str(error))


class AccountsMixin(StoreMixin):
    def test_a_name_is_taken_once(self):
        self.register("Zoë")
        self.assert_refused(self.accounts.register("ZOE\u0308", PASSWORD), "name_taken")
        self.assertEqual(self.get(self.accounts.authenticate("zoë", PASSWORD)).name, "Zoë")

    def test_a_password_is_hashed_and_matches_in_any_unicode_form(self):
        self.get(self.accounts.register("a", "pässword"))
        self.assertRegex(self.rows(schema.accounts)[0].password_hash, r"^\$argon2id\$")
        self.get(self.accounts.authenticate("a", "pa\u0308ssword"))
        self.assert_refused(self.accounts.authenticate("a", "Pässword"), "bad_login")

    def test_a_token_is_stored_hashed(self):
        guest = Identity.new_guest("a")
        token = self.get(self.accounts.issue_token(guest))
        [row] = self.rows(schema.tokens)
        self.assertNotIn(token, str(row))
        self.assertNotEqual(row.digest.hex(), token)
        self.assertEqual(self.get(self.accounts.redeem_token(token)), guest)

    def test_a_token_expires_and_is_swept(self):
        token = self.get(self.accounts.issue_token(Identity.new_guest("a")))
        self.pass_time(29 * DAY)
        self.get(self.accounts.redeem_token(token))
        self.pass_time(2 * DAY)
        self.assert_refused(self.accounts.redeem_token(token), "bad_token")
        self.get(self.accounts.issue_token(Identity.new_guest("b")))
        self.get(self.leftovers.take_lapsed())
        self.assertEqual(len(self.rows(schema.tokens)), 1)

    def test_the_oldest_token_makes_room(self):
        a = self.register("a")
        oldest, *rest = (self.get(self.accounts.issue_token(a)) for _ in range(3))
        self.assert_refused(self.accounts.redeem_token(oldest), "bad_token")
        self.assertEqual([self.get(self.accounts.redeem_token(token)) for token in rest], [a, a])

    def test_a_token_that_is_held_or_was_resumed_with_stays(self):
        a = self.register("a")
        resumed = self.get(self.accounts.issue_token(a))
        self.get(self.accounts.resume(resumed))
        for _ in range(3):
            held = self.get(self.accounts.issue_token(a))
        self.assertEqual(self.get(self.accounts.redeem_token(resumed)), a)
        self.get(self.accounts.issue_token(a, {token_digest(held)}))
        self.assertEqual(self.get(self.accounts.redeem_token(held)), a)
        self.assertEqual(len(self.rows(schema.tokens)), 2)

    def test_an_account_is_marked_for_as_long_as_its_ban_is_for_good(self):
        def is_marked():
            return self.rows(schema.accounts)[0].is_banned

        self.register("a")
        self.ban("a")
        self.assertTrue(is_marked())
        self.ban("a", until=time.time() + DAY)
        self.assertFalse(is_marked())
        self.ban("a")
        self.get(self.unban("a"))
        self.assertFalse(is_marked())

    def test_a_change_outdates_an_identity(self):
        a, b = self.register("a"), self.register("b")
        self.get(self.accounts.set_admin("a", True))
        self.assertEqual([self.get(self.accounts.is_admin(one)) for one in (a, b)], [True, False])
        changed = self.get(self.accounts.set_password("a", "another one", a))
        self.ban("b")
        self.assertFalse(self.get(self.accounts.is_admin(a)))
        self.assert_refused(self.accounts.set_password("a", "a third", a), "revoked")
        self.assertCountEqual(
            self.get(self.accounts.revised_since(0)), [(a, "password"), (b, "banned")]
        )
        self.assertEqual(self.get(self.accounts.revised_since(changed.revision)), [(b, "banned")])


class RecordsMixin(StoreMixin):
    def ranking(self, page=1):
        return [(s.rank, s.name, s.matches) for s in self.get(self.records.ranking("duel", page))]

    def test_a_batch_written_twice_counts_once(self):
        batch = Batch(self.node, 1, finished=[self.finished(*map(self.register, "ab"))])
        self.assertEqual(*(self.get(self.journals.write(batch)) for _ in range(2)))
        self.assertEqual(self.ranking(), [(1, "a", 1), (2, "b", 1)])

    def test_a_result_and_its_ratings_are_one_transaction(self):
        finished = self.finished(*map(self.register, "ab"))
        self.assert_refused(
            self.journals.write(Batch(self.node, 1, finished=[finished] * 2)), "unavailable"
        )
        self.assertEqual((self.rows(schema.records), self.ranking()), ([], []))

    def test_meetings_count_a_days_rated_matches_and_running_ones(self):
        a, b, c = map(self.register, "abc")
        for people in (a, b), (b, a), (c, b, a):
            self.finish(*people)
        self.finish(a, c, is_rated=False)
        running = attrs.evolve(checkpoint(9, 1, b"", b""), seated=Seated([c, a], True))
        self.write(checkpoints=[running])
        self.assertEqual(self.get(self.journals.seats_of(a)), [9])
        met = self.get(self.records.meetings([a, b, c]))
        self.assertEqual(met, {(a.key, b.key): 3, (a.key, c.key): 2, (b.key, c.key): 1})
        self.pass_time(DAY + 1)
        self.write(closed=[9])
        self.assertEqual(self.get(self.records.meetings([a, b, c])), {})

    def test_a_missed_result_is_given_once(self):
        a, b = map(self.register, "ab")
        [receipt] = self.write(finished=[attrs.evolve(self.finished(a, b), away=[a])])
        taken = [self.get(self.records.take_missed(person)) for person in (b, a, a)]
        self.assertEqual([[one.receipt for one in some] for some in taken], [[], [receipt], []])

    def test_a_world_comes_back_with_its_stored_version(self):
        [version] = load_versions(str(Path(__file__).parents[2] / "scripts/examples/tictactoe.py"))
        for _ in range(2):
            self.write(checkpoints=[attrs.evolve(checkpoint(1, 1, b"", b""), version=version)])
        stored = version.name, version.encode()
        self.assertEqual([world.version for world in self.restart()], [stored])
        self.assertEqual(
            self.get(self.journals.version("tictactoe", version.contents.alias)), stored
        )

    def test_versions_share_their_files_until_the_last_is_dropped(self):
        [one] = load_versions(str(Path(__file__).parents[1] / "web/drawn/coins.py"))
        other = Version(one.game, "other", one.contents)
        with writing(self.engine) as db:
            keep_versions(db, [one, other])
            self.assertEqual(len(db.execute(file_contents.select()).all()), 2)
            self.assertEqual(len({row.size for row in list_versions(db)}), 1)
            drop_version(db, one.game, one.name)
            self.assertEqual(find_version(db, one.game, "other"), ("other", one.encode()))
            drop_version(db, one.game, "other")
            self.assertEqual(db.execute(file_contents.select()).all(), [])

    def test_ratings_follow_places_and_the_ranking_is_paged(self):
        people = [self.register(f"p{n}") for n in range(22)]
        after = [rating for _, rating in self.finish(*people).ratings]
        self.assertEqual(after, sorted(after, reverse=True))
        self.assertEqual(self.get(self.records.rating(people[0], "duel")), after[0])
        self.assertEqual(self.get(self.records.rating(people[0], "rps")), 1500)
        self.assertEqual(self.ranking(2), [(21, "p20", 1), (22, "p21", 1)])
        self.ban("p21")
        self.assertEqual(len(self.ranking(2)), 1)

    def test_history_shows_a_private_match_to_its_players(self):
        a, b, c = map(self.register, "abc")
        public, private = (self.finish(a, b, is_private=flag).record for flag in (False, True))
        for reader, ids in (b, [private, public]), (c, [public]), (None, [public]):
            for player in a, "A", None:
                listings = self.get(self.records.history(player, 1, reader))
                self.assertEqual([listing.id for listing in listings], ids)
        self.assert_refused(self.records.get(private, c), "unknown_record")
        self.assert_refused(self.records.get(10**15, c), "unknown_record")
        self.assert_refused(self.records.game_of(private, c), "unknown_record")

    def test_a_record_joins_its_journals_parts(self):
        finished = self.finished(self.register("a"), is_rated=False, journal=[move("c")])
        for lines in b'[0.5,"play",0,"a"]\n', b"", b'[0.5,"play",0,"b"]\n':
            self.write(checkpoints=[checkpoint(finished.world, 1, b"", lines)])
        finished = attrs.evolve(finished, earlier_bytes=38)
        [receipt] = self.write(finished=[finished], closed=[finished.world])
        _, record = self.get(self.records.get(receipt.record, None))
        self.assertEqual(record, attrs.evolve(finished.record, journal=[*map(move, "abc")]))
        self.assertEqual(self.rows(schema.journal_parts), [])


class JournalsMixin(StoreMixin):
    def test_a_world_comes_back_with_the_tails_since_its_checkpoint(self):
        self.write(checkpoints=[checkpoint(id, 1, b"old", b"") for id in (1, 2, 3)])
        self.write(tails=[(id, 1, [move("a")]) for id in (1, 2, 3)])
        self.write(checkpoints=[checkpoint(1, 1, b"new", b"")], closed=[3])
        self.write(tails=[(id, 2, [move("b")]) for id in (1, 2)])
        for _ in range(2):
            self.assertEqual(
                [(one.id, one.state, one.now, one.entries) for one in self.restart()],
                [(1, b"new", 2, [move("b")]), (2, b"old", 2, [move("a"), move("b")])],
            )

    def test_batches_that_no_world_needs_are_dropped(self):
        for _ in range(16):
            self.write(tails=[(1, 0, [])], oldest_needed=15)
        self.assertEqual(sorted(row.number for row in self.rows(schema.batches)), [15, 16])

    def test_a_server_that_was_taken_over_cannot_write(self):
        late = Batch(self.node, 1, checkpoints=[checkpoint(1, 1, b"", None)])
        self.restart()
        self.failureResultOf(self.journals.write(late), Fenced)
        self.assertEqual(self.rows(schema.worlds), [])


class WholeStoreMixin(SchemaMixin, AccountsMixin, RecordsMixin, JournalsMixin):
    """All of the above."""
