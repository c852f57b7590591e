from contextlib import ExitStack

import sqlalchemy as sa
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.store import copy
from gamesrv.store.engine import UnusableDatabase, existing, parse_url
from gamesrv.store.schema import file_contents, metadata
from gamesrv.store.service import claim
from tests.cluster.services import new_database
from tests.process.case import GAMES, ProcessCase


def contents(url):
    with existing(parse_url(url)) as engine, engine.begin() as db:
        return {
            table.name: db.execute(sa.select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
        }


class BatchTests(SynchronousTestCase):
    def test_large_rows_are_copied_few_at_a_time(self):
        engine = sa.create_engine("sqlite://")
        self.addCleanup(engine.dispose)
        sizes = [3 * 2**20] * 4 + [1] * 201
        rows = [{"hash": str(number), "data": bytes(size)} for number, size in enumerate(sizes)]
        with engine.begin() as db:
            file_contents.create(db)
            db.execute(file_contents.insert(), rows)
            counts = [len(batch) for batch in copy._batches(file_contents, db)]
        self.assertEqual(counts, [2, 2, 200, 1])


class CopyTests(ProcessCase):
    def play_rated(self, *players):
        for player in players:
            player.events.clear()
            player.do("match", "tictactoe")
        for player in players:
            player.event("start")
        for player in players:
            player.do("ready")
        # A match is rated only if somebody has moved, and either of them may be the first.
        for player in players:
            player.do("play", 5)
        players[1].do("leave")
        return players[0].event("result")

    def assertRefused(self, target, cause):
        outcome = self.gamesrv("copy", target)
        self.assertEqual(outcome.returncode, 1)
        self.assertIn(cause, outcome.stderr)

    def test_a_server_goes_on_from_a_copy_as_from_the_original(self):
        target, server = new_database(), self.serve(*GAMES)
        first = self.play_rated(self.player("ann", "register"), self.player("bob", "register"))
        cat, dan = self.match("tictactoe", names=["cat", "dan"])
        token = dan.do("token")["token"]
        cat.do("play", 5)
        self.assertRefused(target, "Another server is using the database /")
        server.stop()

        self.gamesrv("copy", target).check_returncode()
        marker = server.folder / "gamesrv.db.copied"
        for words in ("user", "ban", "ann"), ("user", "add", "fay"), ("backup", "a"), ("versions",):
            outcome = self.gamesrv(*words)
            self.assertEqual(outcome.returncode, 1)
            self.assertRegex(outcome.stderr, f"copied to PostgreSQL.*delete .*{marker.name}")
        with ExitStack() as exits:
            source = f"sqlite:///{server.folder}/gamesrv.db"
            error = self.assertRaises(UnusableDatabase, claim, parse_url(source), exits)
        self.assertIn("copied to PostgreSQL", str(error))
        marker.unlink()
        self.assertEqual(contents(target), contents(source))
        self.assertRefused(target, "is not empty")
        self.assertFalse(marker.exists())

        server.command += ["--database", target]
        server.start()
        self.assertRefused(target, "Another server is using the database postgresql")
        self.assertEqual(self.player(token, "resume").event("state")["data"]["board"], "1234X6789")
        second = self.play_rated(self.player("ann", "auth"), self.player("eve", "register"))
        self.assertEqual((second["record"], second["world"]), (first["record"] + 1, 3))
        self.assertEqual(second["ratings"][0][0], first["ratings"][0][1])
