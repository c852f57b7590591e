"""The operator's commands for records and accounts, beside a running server."""

import json
import sqlite3
from contextlib import closing

from tests.process.case import ProcessCase
from tests.waiting import until


class RecordsTests(ProcessCase):
    def setUp(self):
        self.serve()
        self.ann = self.player("Änn", "register")
        for _ in range(3):
            self.ann.do("join", self.ann.do("run", "snake", "players=1", "pace=0")["world"])
            self.ann.do("play", "left")
            self.ann.event("result")
            self.ann.do("kill", self.ann.do("worlds")["worlds"][-1]["id"])
        with closing(sqlite3.connect(self.server.folder / "gamesrv.db")) as db, db:
            db.execute("UPDATE records SET finished = finished - 10 * 86400 WHERE id < 3")

    def ids(self):
        return [
            json.loads(line)["id"] for line in self.gamesrv("records", "export").stdout.splitlines()
        ]

    def test_pruning_by_command(self):
        self.assertEqual(self.gamesrv("records", "prune", "0").returncode, 2)
        self.assertEqual(self.gamesrv("records", "prune", "11").stdout, "Records deleted: 0\n")
        self.assertEqual(self.gamesrv("records", "prune", "9").stdout, "Records deleted: 2\n")
        self.assertEqual(self.ids(), [3])

    def test_pruning_is_off_until_it_is_set(self):
        self.server.stop()
        self.server.start()
        self.assertEqual(self.ids(), [1, 2, 3])
        self.server.stop()
        self.server.command += ["--record-days", "9"]
        self.server.start()
        until(lambda: self.ids() == [3])

    def test_exporting_and_deleting_an_account(self):
        own = json.loads(self.gamesrv("user", "export", "änn").stdout)
        self.assertEqual((own["name"], len(own["records"])), ("Änn", 3))
        self.assertEqual(self.gamesrv("user", "delete", "änn").stdout, "Deleted Änn\n")
        self.assertIn("This account is deleted", self.assertCloses(self.ann))
        self.assertEqual(self.gamesrv("user", "list").stdout, "There are no accounts\n")
        self.assertNotIn("Änn", self.gamesrv("records", "export").stdout)
        self.assertEqual(self.gamesrv("replay", "1").returncode, 0)
