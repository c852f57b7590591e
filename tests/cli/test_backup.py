import sqlite3
from contextlib import closing

from tests.cli.operator_case import OperatorCase


class BackupTests(OperatorCase):
    def test_it_is_one_private_file_of_what_is_committed(self):
        with closing(sqlite3.connect(self.folder / "gamesrv.db")) as writer:
            # This stays in the write-ahead log, which a copy of the file would miss.
            writer.execute("UPDATE accounts SET name = 'committed'")
            writer.commit()
            writer.execute("UPDATE accounts SET name = 'under way'")
            self.succeed("backup saved.db")
        [file] = self.folder.glob("saved*")
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.sql("SELECT name FROM accounts", file), [("committed",)])

    def test_it_overwrites_nothing(self):
        self.assertRefused("exists already", "backup gamesrv.db")
        self.assertIn("Ann", self.succeed("user list"))

    def test_it_takes_any_release_as_it_is(self):
        self.sql("UPDATE alembic_version SET version_num = '9999'")
        self.succeed("backup saved.db")
        self.assertEqual(self.sql("SELECT * FROM alembic_version", "saved.db"), [("9999",)])

    def test_failures_are_explained(self):
        (self.folder / "notes").write_text("Not a database, though long enough for one. " * 9)
        self.assertRefused("not a database", "backup saved.db --database sqlite:///notes")
        self.assertRefused("No such file", "backup nowhere/saved.db")
        self.assertRefused("pg_dump", "backup saved.db --database postgresql:///gamesrv")
        self.assertFalse((self.folder / "saved.db").exists())

    def test_a_copy_goes_only_from_sqlite_to_postgresql(self):
        self.assertRefused("from an SQLite database to a PostgreSQL one", "copy sqlite:///other.db")
