import sqlite3
from contextlib import ExitStack, closing

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.model.limits import Limits
from gamesrv.store import engine
from gamesrv.store.engine import UnusableDatabase, open_engine, parse_url
from gamesrv.store.service import open_database
from tests.server.database import open_copy
from tests.server.harness import PASSWORD, temporary_folder
from tests.store.leftovers_mixin import LeftoversMixin
from tests.store.mixins import WholeStoreMixin
from tests.store.people_mixin import PeopleMixin


class SqliteTests(WholeStoreMixin, PeopleMixin, LeftoversMixin, SynchronousTestCase):
    def database_url(self):
        self.patch(engine, "_BUSY_SECONDS", 0.01)
        self.file = temporary_folder(self) / "gamesrv.db"
        open_copy(self.file).dispose()
        return f"sqlite:///{self.file}"

    def test_only_its_owner_can_read_its_files(self):
        self.register("a")
        modes = {file.suffix: file.stat().st_mode & 0o777 for file in self.file.parent.iterdir()}
        self.assertEqual(modes, {".db": 0o600, ".db-wal": 0o600, ".db-shm": 0o600})

    def test_a_commit_waits_for_the_disk(self):
        with self.engine.connect() as db:
            self.assertEqual(db.exec_driver_sql("PRAGMA synchronous").scalar(), 2)
            self.assertEqual(db.exec_driver_sql("PRAGMA fullfsync").scalar(), 1)

    def test_an_sqlite_that_is_too_old_is_refused(self):
        self.patch(sqlite3, "sqlite_version_info", (3, 34, 1))
        error = self.assertRaises(UnusableDatabase, open_engine, self.url)
        self.assertIn("needs 3.35", str(error))

    def test_a_locked_database_refuses_writes_until_it_is_free(self):
        self.register("a")
        with closing(sqlite3.connect(self.file)) as other:
            other.execute("BEGIN IMMEDIATE")
            self.assert_refused(self.journals.probe(), "unavailable")
            self.get(self.accounts.authenticate("a", PASSWORD))
        self.get(self.journals.probe())

    def test_a_second_server_is_refused_by_name(self):
        with ExitStack() as exits:
            arguments = Clock(), self.url, Limits(), exits
            open_database(*arguments, protocol=None)
            error = self.assertRaises(UnusableDatabase, open_database, *arguments, protocol=None)
        self.assertIn(f"Another server is using the database {self.file.resolve()}", str(error))

    def test_a_file_of_another_kind_is_refused_by_name(self):
        (junk := self.file.with_name("junk.db")).write_text("not a database" * 100)
        error = self.assertRaises(UnusableDatabase, open_engine, parse_url(f"sqlite:///{junk}"))
        self.assertIn("junk.db", str(error))

    def test_urls_that_will_not_do(self):
        for url in "gamesrv.db", "sqlite://", "sqlite:///:memory:", "mysql://host/db":
            self.assertRaises(UnusableDatabase, parse_url, url)
