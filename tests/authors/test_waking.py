"""Bringing back a match whose version is no longer the newest."""

import errno
import gc
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from twisted.internet.defer import Deferred

from gamesrv.engine.importer import Importer
from gamesrv.engine.versions import catalog
from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.protocol.errors import CommandError
from gamesrv.server.housekeeping import keep_house
from gamesrv.store.operator import Operator
from tests.authors.case import AuthorCase, counter
from tests.server.harness import PASSWORD

DATA = "from pathlib import Path\nSTEP = int((Path(__file__).parent / 'step.txt').read_text())"
BY_POST = "by_correspondence = True\n"
CLOCK = (
    "def start(self): self.after(1000, self.late)\ndef late(self): self.finish([], 'too late')\n"
)


class WakingCase(AuthorCase):
    def edit(self, step, more):
        self.put("step.txt", str(step))
        return self.put("a.py", counter("STEP", DATA, more))

    def leave_asleep(self, step, more=BY_POST):
        self.serve(self.edit(step, more))
        world = self.begin("demo", self.ann)
        self.play("x")
        self.doze()
        return world

    def doze(self):
        self.ann.send("quit")
        self.wait(200)
        self.assertEqual(self.server.worlds.by_id, {})
        gc.collect()
        self.ann = self.again("ann")


class FullFolderTests(WakingCase):
    def restart_with_a_full_folder(self, more, **limits):
        games = by_name([("a.py", load_versions(self.edit(100, more)))])
        for folder in Path(tempfile.gettempdir()).iterdir():
            shutil.rmtree(folder)

        def write_half(path, data):
            path.touch()
            raise OSError(errno.ENOSPC, "No space left on device")

        self.fullness = self.patch(Path, "write_bytes", write_half)
        self.restart(games=games, **limits)
        self.ann = self.again("ann")

    def test_a_sleeping_match_comes_back_by_itself(self):
        self.leave_asleep(1)
        self.restart_with_a_full_folder(BY_POST)
        self.assertEqual(self.ann.error("join", 1), "world_kept")
        self.wait(100)
        self.assertIn("tried again shortly", self.again("ann").last("notice")["text"])
        self.assertEqual(str(self.logged).count("World 1 cannot be recovered"), 1)
        self.assertEqual(list(Path(tempfile.gettempdir()).glob("*/new-*")), [])
        self.fullness.restore()
        self.wait(31)
        self.assertIn("World 1 is back", self.ann.last("notice")["text"])
        self.ann.do("join", 1)
        self.assertEqual(self.play("x"), 2)

    def test_the_wait_is_not_counted_against_a_clock(self):
        self.leave_asleep(1, BY_POST + CLOCK)
        self.restart_with_a_full_folder(BY_POST + CLOCK)
        self.assertEqual(self.ann.error("join", 1), "world_kept")
        self.wait(1000)
        self.fullness.restore()
        self.wait(31)
        self.ann = self.again("ann")
        self.ann.do("join", 1)
        self.assertEqual((self.play("x"), self.rows("records")), (2, []))

    def keep_a_live_match(self):
        self.serve(self.edit(1, ""))
        self.begin("demo", self.ann)
        self.play("x")
        self.restart_with_a_full_folder("")
        self.assertEqual(self.ann.error("join", 1), "world_kept")
        self.fullness.restore()

    def test_a_match_that_was_kept_at_start_up_comes_back(self):
        self.keep_a_live_match()
        self.wait(2)
        self.ann.do("join", 1)
        self.assertEqual(self.play("x"), 2)

    def assert_stays_away(self):
        self.wait(40)
        self.assertEqual(self.server.worlds.by_id, {})

    def test_one_that_an_admin_has_deleted_stays_away(self):
        self.keep_a_live_match()
        self.admin().do("kill", 1)
        self.assert_stays_away()

    def test_one_that_another_node_has_taken_stays_away(self):
        self.keep_a_live_match()
        self.server.worlds.become(99)
        self.assert_stays_away()

    def test_a_server_that_stops_tries_no_more(self):
        self.keep_a_live_match()
        self.stop()
        self.assert_stays_away()


class DeletionTests(WakingCase):
    def setUp(self):
        super().setUp()
        boast = "def summary(self): return self.players[0].name + 'ville'\n"
        self.serve(self.edit(1, boast))
        self.begin("demo", gone := self.account("zebulon"))
        gone.do("play", "end")
        self.wait(1)
        self.serve(self.edit(100, ""))
        gc.collect()
        for folder in Path(tempfile.gettempdir()).iterdir():
            shutil.rmtree(folder)
        full = OSError(errno.ENOSPC, "No space left on device")
        self.fullness = self.patch(Path, "write_bytes", mock.Mock(side_effect=full))

    def summary(self):
        return self.bob.do("record", 1)["record"]["summary"]

    def test_a_deletion_waits_for_room_in_the_temporary_folder(self):
        self.assertEqual(self.again("zebulon").error("delete", "zebulon", PASSWORD), "busy")
        Deferred.fromCoroutine(keep_house(self.clock, self.server.chores))
        self.fullness.restore()
        self.wait(6)
        self.assertEqual(self.summary(), "deleted#1ville")

    def test_the_operator_is_told_why(self):
        delete = Operator(self.engine.url).delete
        error = self.assertRaises(CommandError, delete, "zebulon", lambda name: True)
        self.assertIn("temporary folder", str(error))


class LoadingTests(WakingCase):
    def count_loads(self):
        loads, load = [], Importer.load
        self.patch(Importer, "load", lambda importer: loads.append(1) or load(importer))
        return loads

    def wake(self, world):
        self.ann.do("join", world)
        total = self.play("x")
        self.doze()
        return total

    def test_waking_loads_nothing(self):
        self.leave_asleep(1)
        self.serve(self.edit(100, BY_POST))
        gc.collect()
        loads = self.count_loads()
        self.assertEqual((self.wake(1), self.wake(1), loads), (2, 3, []))

    def test_only_so_many_versions_stay_loaded(self):
        worlds = [self.leave_asleep(step) for step in (1, 2)]
        self.patch(catalog, "MOST_KEPT_LOADED", 1)
        self.serve(self.edit(100, BY_POST))
        self.wake(worlds[0])
        loads = self.count_loads()
        self.assertEqual((self.wake(worlds[1]), self.wake(worlds[1]), len(loads)), (4, 6, 1))
        self.assertEqual((self.wake(worlds[0]), len(loads)), (3, 2))
