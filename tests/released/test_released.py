"""What a release has written opens whole. The scripts here wrote the files, which never change."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import alembic.command
import alembic.config
import sqlalchemy as sa

from tests.cluster.services import new_database
from tests.process.case import ROOT, ProcessCase
from tests.released.visitor import PASSWORD, Visitor, come_back, play_out, reader
from tests.support.launch import fetch

HERE = Path(__file__).resolve().parent
# The worlds take their turns, however slow the machine.
CONFIG = "[limits]\nrecovery_time = 600\n"


def copy_to_postgresql(source, target):
    """Into the tables that the migrations had made by then, not today's."""
    old, new = (sa.create_engine(url, poolclass=sa.NullPool) for url in (source, target))
    with old.begin() as reading, new.begin() as writing:
        config = alembic.config.Config(attributes={"connection": writing})
        config.set_main_option("script_location", str(ROOT / "gamesrv/store/migrations"))
        alembic.command.upgrade(config, reading.scalar(sa.text("SELECT * FROM alembic_version")))
        (metadata := sa.MetaData()).reflect(writing)
        for table in metadata.sorted_tables:
            writing.execute(table.delete())
            for row in reading.execute(table.select()).mappings():
                writing.execute(table.insert(), dict(row))
            if (serial := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
                writing.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return target


def without_new_keys(now, then):
    """The protocol lets a release add keys. A `ref` is the client's own."""
    if isinstance(now, dict) and isinstance(then, dict):
        now = now | {"ref": then["ref"]} if "ref" in then else now
        return {key: without_new_keys(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


class ReleasedDataTests(ProcessCase):
    maxDiff = None

    def test_0001_after_sigkill_on_sqlite(self):
        self.assertOpensWhole("0001/sigkill")

    def test_0001_after_sigterm_on_sqlite(self):
        self.assertOpensWhole("0001/sigterm")

    def test_0001_after_sigkill_on_postgresql(self):
        self.assertOpensWhole("0001/sigkill", new_database())

    def test_0001_after_sigterm_on_postgresql(self):
        self.assertOpensWhole("0001/sigterm", new_database())

    def test_0002_after_sigkill_on_sqlite(self):
        self.assertOpensWhole("0002/sigkill")

    def test_0002_after_sigterm_on_postgresql(self):
        self.assertOpensWhole("0002/sigterm", new_database())

    def test_0003_after_sigkill_on_postgresql(self):
        self.assertOpensWhole("0003/sigkill", new_database())

    def test_0003_after_sigterm_on_sqlite(self):
        self.assertOpensWhole("0003/sigterm")

    def test_lambdas_that_python_3_11_stored(self):
        self.assertLambdasPlayOn("0003-lambdas/python311")

    def test_lambdas_that_python_3_14_stored(self):
        self.assertLambdasPlayOn("0003-lambdas/python314")

    def assertLambdasPlayOn(self, name):
        """Each game's views and result say what its lambdas give."""
        worlds = self.open_released(name)["worlds"]
        self.assertEqual([world["game"] for world in worlds], ["every", "sorter", "closer"])
        for world in worlds:
            self.assertPlaysOn(world)

    def open_released(self, name, postgresql=None):
        """Serves a database, and gives what the release that wrote it showed of it."""
        path, folder = HERE / name, self.scratch()
        with closing(sqlite3.connect(folder / "released.db")) as db:
            db.executescript(f"BEGIN; {path.with_suffix('.sql').read_text('utf-8')} COMMIT;")
        url = f"sqlite:///{folder}/released.db"
        url = copy_to_postgresql(url, postgresql) if postgresql else url
        (config := folder / "config.toml").write_text(CONFIG)
        games = [f"--game={game}" for game in path.parent.glob("*.py")]
        self.serve("--database", url, "--config", str(config), *games)
        return json.loads(path.with_suffix(".json").read_bytes())

    def assertOpensWhole(self, name, postgresql=None):
        shown = self.open_released(name, postgresql)
        self.assertArchive(shown["archive"], shown["tokens"])
        ids = [world["id"] for world in shown["worlds"]]
        listed = [world["id"] for world in self.visitor().do("worlds")["worlds"]]
        self.assertLessEqual(set(ids), set(listed))
        for world in shown["worlds"]:
            self.assertPlaysOn(world)
        self.assertAccounts(shown["tokens"])
        self.assertEqual(self.player("newcomer", "register").do("run", "rps")["world"], ids[-1] + 1)

    def visitor(self):
        self.addCleanup((visitor := Visitor(self.server.port)).close)
        return visitor

    def assertAsReleased(self, now, then):
        self.assertEqual(without_new_keys(now, then), then)

    def assertArchive(self, archive, tokens):
        readers = {name: reader(self.visitor, tokens.get(name)) for name in ("", "bob", "gus")}
        for one in archive:
            reply = readers[one["reader"]].request(*one["request"].split())
            # Each reader numbers its own requests.
            if one["reply"].get("record", {}).get("game") == "tictactoe":
                # It does not declare them public. Its replays, which need both, are compared too.
                one["reply"]["record"] |= {"seed": None, "journal": None}
            self.assertAsReleased({**one, "reply": reply | {"ref": one["reply"]["ref"]}}, one)

    def assertAccounts(self, tokens):
        for refused, *request in [
            ("bad_login", "auth", "ada", "not the password"),
            ("name_taken", "register", "ZOË", PASSWORD),
            ("name_taken", "register", "\u0430da", PASSWORD),
            ("banned", "auth", "eve", PASSWORD),
            ("bad_token", "resume", tokens["eve"]),
        ]:
            self.assertEqual(self.connect().request(*request).get("error"), refused)
        self.assertEqual(self.player("bob", "auth").request("unban", "eve")["error"], "not_allowed")
        admin = self.player(tokens["ada"], "resume")
        self.assertEqual([one["name"] for one in admin.do("sanctions")["sanctions"]], ["eve"])
        admin.do("unban", "eve")
        for name in "ada", "Zoë", "eve":
            self.assertEqual(self.connect().do("auth", name.upper(), PASSWORD)["name"], name)

    def assertPlaysOn(self, world):
        players, shown = come_back(self.visitor, world)
        if shown["listing"]["phase"] == "waiting":
            # A preview is not stored. The releases showed the coming deal in it, which was a leak.
            for pictures in shown, world["shown"]:
                for picture in pictures["watcher"], *pictures["players"]:
                    picture["data"] = sorted(picture["data"])
        self.assertAsReleased(shown, world["shown"])
        result = play_out(world["game"], players)
        self.assertAsReleased(result, world["result"])

        # The server refuses a replay that does not lead from the seed to the result.
        last = players[0].do("replay", result["record"], 9999)
        self.assertEqual(last["step"], last["steps"])
        if shown["listing"]["phase"] != "waiting":
            self.assertIn(shown["watcher"]["data"], self.replayed_views(result["record"]))

    def replayed_views(self, record):
        first = 1
        while first:
            path = f"/api/records/{record}/replay?from={first}"
            part = json.loads(fetch(self.server.web_port, path))
            yield from (scene["view"] for scene in part["scenes"])
            first = part["next"]
