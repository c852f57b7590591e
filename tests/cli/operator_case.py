import io
import sqlite3
import tempfile
from contextlib import chdir, closing, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.cli import main


class OperatorCase(SynchronousTestCase):
    """Runs the command in a scratch folder, whose database has one account."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.first_words = self.succeed("user add Ann", b"Its-aMe\n")

    def gamesrv(self, arguments, input):
        stdin, out, err = io.TextIOWrapper(io.BytesIO(input)), io.StringIO(), io.StringIO()
        with chdir(self.folder), mock.patch("sys.stdin", stdin):  # noqa: SIM117
            with redirect_stdout(out), redirect_stderr(err):
                return main(arguments.split()), out.getvalue(), err.getvalue()

    def succeed(self, arguments, input=b""):
        status, out, err = self.gamesrv(arguments, input)
        self.assertEqual((status, err), (0, ""))
        return out

    def assertRefused(self, cause, arguments, input=b""):
        status, out, err = self.gamesrv(arguments, input)
        self.assertEqual((status, out), (1, ""))
        self.assertIn(cause, err)

    def sql(self, statement, file="gamesrv.db"):
        with closing(sqlite3.connect(self.folder / file)) as db, db:
            return db.execute(statement).fetchall()
