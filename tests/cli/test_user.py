import io
import sqlite3
from contextlib import closing
from unittest import mock

import argon2

from tests.cli.operator_case import OperatorCase


class UserTests(OperatorCase):
    def assertPassword(self, password):
        [(stored,)] = self.sql("SELECT password_hash FROM accounts")
        self.assertTrue(argon2.PasswordHasher().verify(stored, password))

    def test_the_first_account_says_that_it_made_the_database(self):
        self.assertIn(f"new database, {self.folder}/gamesrv.db", self.first_words)
        self.assertEqual(self.succeed("user add bob", b"Its-aMe"), "Added bob\n")

    def test_the_list_shows_admins_and_bans(self):
        self.succeed("user add żółw", b"Its-aMe")
        for change in "admin ann", "ban ŻÓŁW":
            self.succeed(f"user {change}")
        self.assertRegex(self.succeed("user list"), r"^Ann\t[-\d]+\tadmin\nżółw\t[-\d]+\tbanned\n$")
        for change in "unadmin ann", "unban żółw":
            self.succeed(f"user {change}")
        self.assertRegex(self.succeed("user list"), r"^Ann\t[-\d]+\nżółw\t[-\d]+\n$")

    def test_a_terminal_is_asked_before_a_delete(self):
        class Terminal(io.TextIOWrapper):
            def isatty(self):
                return True

        with mock.patch("io.TextIOWrapper", Terminal):
            self.assertEqual(self.gamesrv("user delete ann", b"\n")[0], 1)
            self.assertIn("Deleted Ann", self.succeed("user delete ann", b" YES\r\n"))

    def test_a_piped_password_is_read_as_a_login_reads_it(self):
        self.succeed("user reset ann", "\ufeff two wörds \r\nmore\n".encode())
        self.assertPassword("two wörds")

    def test_a_terminal_is_asked_twice(self):
        class Terminal(io.TextIOWrapper):
            def isatty(self):
                return True

        answers = ["one secret", "another", "one secret", "one secret"]
        with mock.patch("io.TextIOWrapper", Terminal), mock.patch("getpass.getpass") as ask:
            ask.side_effect = answers
            self.assertRefused("differ", "user reset ann")
            self.succeed("user reset ann")
        self.assertPassword("one secret")

    def test_mistakes_change_nothing(self):
        self.assertRefused("named Ann already", "user add ANN", b"something else")
        self.assertRefused("only letters", "user add a;b", b"something else")
        self.assertRefused("7 characters", "user reset ann")
        self.assertRefused("UTF-8", "user reset ann", b"\xffsomething")
        for action in "reset", "ban", "admin":
            self.assertRefused("no account named bob", f"user {action} bob")
        self.assertPassword("Its-aMe")

    def test_a_mistyped_database_is_not_created(self):
        for command in "user list", "user ban ann", "user reset ann", "backup x":
            self.assertRefused("no database at", f"{command} --database sqlite:///typo.db")
        self.assertEqual(list(self.folder.glob("typo*")), [])

    def test_the_database_may_be_named_by_a_settings_file_before_the_action(self):
        (self.folder / "etc").mkdir()
        (self.folder / "gamesrv.db").rename(self.folder / "etc/own.db")
        (self.folder / "etc/gamesrv.toml").write_text('database = "sqlite:///own.db"')
        self.assertIn("Ann", self.succeed("user --config etc/gamesrv.toml list"))

    def test_a_newer_database_is_left_alone(self):
        self.sql("UPDATE alembic_version SET version_num = '9999'")
        self.assertRefused("newer release", "user ban ann")

    def test_a_locked_database_is_named(self):
        with closing(sqlite3.connect(self.folder / "gamesrv.db")) as db:
            db.execute("BEGIN IMMEDIATE")
            self.assertRefused("gamesrv.db is locked", "user ban ann")
