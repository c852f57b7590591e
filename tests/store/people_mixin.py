"""What the store must do with people's data and with old records, on any database."""

import json

import attrs
import sqlalchemy as sa
from twisted.internet.defer import execute, succeed

from gamesrv.model.moderation import Deed, Sanction, Subject
from gamesrv.model.storage import Career
from gamesrv.protocol.errors import CommandError
from gamesrv.store import archive, people, schema
from gamesrv.store.database import Database
from tests.store.mixins import DAY, StoreMixin, checkpoint, move


class PeopleMixin(StoreMixin):
    def ratings(self):
        return {
            one.name: (one.rating, one.matches) for one in self.get(self.records.ranking("duel", 1))
        }

    def delete(self, name):
        person = self.get(self.people.shut_out(self.get(self.people.find(name))))
        self.get(self.people.delete(person, succeed))

    @property
    def archive(self):
        return archive.SqlArchive(Database(self.engine, execute, execute))

    def test_a_page_counts_what_its_reader_may_see(self):
        a, b = map(self.register, "ab")
        for players in (a, b), (a, b), (b, a):
            self.finish(*players)
        self.finish(a, b, is_private=True, is_rated=False)
        rating = self.ratings()["a"][0]
        for reader, wins in (None, 2), (b, 3):
            [career] = self.get(self.people.page("A", reader)).games
            self.assertEqual(career, Career("duel", rating, wins, 1, 0, provisional=True))

    def test_an_export_comes_in_parts(self):
        self.patch(people, "_EXPORTED_AT_ONCE", 2)
        a, b = map(self.register, "ab")
        ids = [self.finish(b, a).record for _ in range(3)]
        first = self.get(self.people.export(a, 0))
        second = self.get(self.people.export(a, first["next"]))
        self.assertEqual([one["id"] for one in first["records"] + second["records"]], ids)
        self.assertEqual(
            (first["ratings"], second["next"]), ({"duel": self.ratings()["a"][0]}, None)
        )
        self.assertNotIn("argon2", json.dumps(first))

    def test_voiding_restores_the_victims(self):
        self.patch(people, "_VOIDED_AT_ONCE", 2)
        cheat, a, b, c = map(self.register, ["cheat", "a", "b", "c"])
        self.finish(a, b)
        before = self.ratings()
        for victim in a, b, a, c, a:
            self.finish(cheat, victim)
        self.assertLess(self.ratings()["a"][0], before["a"][0])
        self.assertEqual([self.get(self.people.void("cheat")) for _ in range(2)], [5, 0])
        self.assertEqual(self.ratings(), before)
        listed = self.get(self.records.history(None, 1, None))
        self.assertEqual([one.rated for one in listed], [False] * 5 + [True])

    def test_after_a_delete_no_row_has_the_name(self):
        gone, other = map(self.register, ["zebulon", "other"])
        for _ in range(30):
            self.finish(gone, other, journal=[move("I am Zebulon")])
        self.get(self.accounts.issue_token(gone))
        subject = Subject(gone.key, gone.name)
        deed = Deed(None, "mute", subject, "zebulon shouts")
        self.get(self.moderation.impose(deed, Sanction("mute", subject, None, "")))
        self.get(self.moderation.note(Deed(None, "announce", None, "Zebulon-led, and won")))
        kept = self.ratings()["other"]
        self.delete("zebulon")
        for table in schema.metadata.sorted_tables:
            self.assertNotIn("zebulon", repr(self.rows(table)).lower(), table.name)
        _, record = self.get(self.records.get(1, None))
        self.assertEqual(record.journal[0][3], "I am deleted#1")
        self.assertEqual(self.ratings(), {"other": kept})
        heir = self.register("zebulon")
        self.assertEqual(self.get(self.records.history(heir, 1, None)), [])

    def test_a_match_that_ends_after_the_delete_has_no_name_either(self):
        gone, other = map(self.register, ["zebulon", "other"])
        self.delete("zebulon")
        listing, _ = self.get(self.records.get(self.finish(other, gone).record, None))
        self.assertEqual((listing.names, [*self.ratings()]), (["other", "deleted#2"], ["other"]))

    def test_nor_has_one_that_ends_during_it(self):
        gone, other = map(self.register, ["zebulon", "other"])
        self.get(self.people.shut_out(gone))
        listing, _ = self.get(self.records.get(self.finish(other, gone).record, None))
        self.assertEqual(listing.names, ["other", "deleted#2"])

    def test_a_delete_that_was_cut_short_is_found(self):
        a, _ = map(self.register, "ab")
        self.ban("b")
        person = self.get(self.people.shut_out(a))
        self.assertEqual(self.get(self.people.half_deleted()), [person])
        self.get(self.people.delete(person, None))
        self.assertEqual(self.get(self.people.half_deleted()), [])

    def test_so_is_one_whose_name_a_later_record_has_in_its_inputs(self):
        gone, other = map(self.register, ["zebulon", "other"])
        self.delete("zebulon")
        self.finish(other, gone, journal=[move("vote zebulon")])
        self.assertEqual(self.get(self.people.half_deleted()), [gone])
        self.get(self.people.delete(gone, succeed))
        self.assertEqual(self.get(self.people.half_deleted()), [])
        self.assertEqual(self.get(self.records.get(1, None))[1].journal[0][3], "vote deleted#2")

    def test_neither_an_unban_nor_a_new_password_calls_a_delete_off(self):
        person = self.register("a")
        self.get(self.people.shut_out(person))
        for change in self.unban("a"), self.accounts.set_password("a", "new"):
            self.failureResultOf(change, CommandError)
        self.assertEqual(self.get(self.people.half_deleted()), [person])

    def test_records_are_exported_whole(self):
        self.finish(*map(self.register, "ab"), journal=[move("up")], is_private=True)
        [line], last = self.get(self.archive.export(0))
        one = json.loads(line)
        self.assertEqual((one["names"], one["journal"]), (["a", "b"], [list(move("up"))]))
        self.assertEqual(self.get(self.archive.export(last))[0], [])

    def test_an_export_fetches_few_records_at_once_if_they_are_large(self):
        person = self.register("a")
        for _ in range(5):
            self.finish(person, is_rated=False, journal=[move("up")])
        self.patch(archive, "_BYTES_AT_ONCE", 2 * len(self.rows(schema.records)[0].journal))
        limits = []

        @sa.event.listens_for(self.engine, "before_execute")
        def note_limit(db, query, *rest):
            if "records.body" in str(query):
                limits.append(query._limit)

        after = 0
        for expected in [1, 2], [3, 4], [5], []:
            lines, after = self.get(self.archive.export(after))
            self.assertEqual([json.loads(line)["id"] for line in lines], expected)
        self.assertEqual(max(limits), 2)

    def test_pruning_spares_ratings_young_records_and_one_that_a_world_shows(self):
        self.patch(archive, "_AT_ONCE", 2)
        a, b = map(self.register, "ab")
        shown = self.finished(a, b)
        self.write(finished=[shown], checkpoints=[checkpoint(shown.world, 1, b"", b"")])
        for _ in range(4):
            self.write(finished=[attrs.evolve(self.finished(a, b), away=[a])])
        self.pass_time(3 * DAY)
        self.finish(a, b), self.finish(a, b)
        before = self.ratings()
        self.assertEqual([self.get(self.archive.prune(days)) for days in (4, 2)], [0, 4])
        left = [one.id for one in self.get(self.records.history(a, 1, None))]
        self.assertEqual((left, self.ratings()), ([7, 6, 1], before))
        self.assertEqual(self.get(self.records.take_missed(a)), [])
