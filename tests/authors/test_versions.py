"""A match stays with the version that it began under."""

import contextlib
import gc
import sys

from gamesrv.engine.importer import split_name
from gamesrv.engine.versions import loading
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.protocol.errors import CommandError
from gamesrv.store.engine import writing
from gamesrv.store.versions import drop_version, list_versions
from tests.authors.case import AuthorCase, counter, game

PIN = "version = 'one'\n"


class EditTests(AuthorCase):
    def assert_outlasts(self, source, edit):
        """The game adds 1 before the edit, and 100 after it."""
        self.serve(source)
        self.begin("demo", self.ann)
        self.play("x", "end")
        self.ann.do("rematch")
        self.assertEqual(self.play("x"), 1)
        edit()
        self.assertEqual(self.play("x"), 2)
        self.serve(source)
        self.ann.do("join", 1)
        self.assertEqual(self.play("end"), 3)
        self.assertEqual([self.last_scene(record) for record in (1, 2)], ["2", "3"])
        self.ann.do("rematch")
        self.assertEqual(self.play("x"), 100)

    def test_its_own_file(self):
        self.assert_outlasts(self.put("a.py", counter(1)), lambda: self.put("a.py", counter(100)))

    def assert_outlasts_helper(self, main, step, top, helper="lib/sizes.py", text="STEP = {}"):
        self.put(helper, text.format(1))
        source = self.put(main, counter(step, top))
        self.assert_outlasts(source, lambda: self.put(helper, text.format(100)))

    def test_a_module_in_a_folder_below(self):
        self.assert_outlasts_helper("my.game.py", "lib.sizes.STEP", "import lib.sizes")

    def test_a_module_that_is_imported_late(self):
        top = "def step():\n    from lib.sizes import STEP\n    return STEP"
        self.assert_outlasts_helper("a.py", "step()", top)

    def test_a_module_on_a_path_of_its_own(self):
        top = "import sys\nsys.path.append(__file__[:-4] + 'lib')\nfrom sizes import STEP"
        self.assert_outlasts_helper("a.py", "STEP", top)
        self.assertNotIn(str(self.folder / "lib"), sys.path)

    def test_a_file_in_a_package(self):
        self.put("lib/__init__.py", "")
        self.assert_outlasts_helper("lib/a.py", "STEP", "from .sizes import STEP")

    def test_a_module_in_the_current_folder(self):
        self.enterContext(contextlib.chdir(self.folder))
        self.put("lib/sizes.py", "STEP = 1")
        self.put("lib/a.py", counter("sizes.STEP", "from . import sizes"))
        self.assert_outlasts("lib.a", lambda: self.put("lib/sizes.py", "STEP = 100"))

    def test_modules_that_it_lists(self):
        top = "import importlib, pkgutil, lib\nFOUND = pkgutil.iter_modules(lib.__path__, 'lib.')\n"
        top += "STEP = sum(importlib.import_module(one.name).STEP for one in FOUND)"
        self.put("lib/__init__.py", "")
        self.put("lib/one.py", "STEP = 1")
        source = self.put("a.py", counter("STEP", top))
        self.assert_outlasts(source, lambda: self.put("lib/two.py", "STEP = 99"))

    def test_a_neighbour_comes_before_a_file_above_its_package(self):
        self.put("lib/__init__.py", "")
        self.put("sizes.py", "STEP = 7")
        self.assert_outlasts_helper("lib/lib.py", "STEP", "from sizes import STEP")

    def test_data_files_that_it_lists(self):
        top = "from pathlib import Path\n"
        top += "STEP = sum(int(p.read_text()) for p in Path(__file__).parent.glob('*/*.txt'))"
        self.put("steps/a.txt", "1")
        source = self.put("a.py", counter("STEP", top))
        self.assert_outlasts(source, lambda: self.put("steps/b.txt", "99"))

    def test_a_data_file_by_a_relative_path(self):
        self.enterContext(contextlib.chdir(self.folder))
        top = "with open('game/step.txt') as file:\n    STEP = int(file.read())"
        self.assert_outlasts_helper("game/a.py", "STEP", top, "game/step.txt", "{}")

    def enterContext(self, manager):
        manager.__enter__()
        self.addCleanup(manager.__exit__, None, None, None)

    def test_a_game_that_is_forgotten_and_deleted(self):
        self.serve(self.put("a.py", counter(1)))
        self.begin("demo", self.ann)
        self.play("x")
        (self.folder / "a.py").unlink()
        self.serve()
        self.ann.do("join", 1)
        self.assertEqual((self.play("end"), self.last_scene(1)), (2, "2"))
        self.assertEqual(self.ann.error("run", "demo"), "unknown_game")
        version = self.details(1)["version"]
        self.assertEqual(self.ann.do("games", "Demo", version)["games"][0]["seats"], [1])

    def test_the_next_match_keeps_chosen_options_and_takes_new_defaults(self):
        def source(fields):
            top = f"@attrs.frozen(kw_only=True)\nclass Own(Options):\n    {fields}"
            body = "options: Own\ndef view(self, seat): return attrs.asdict(self.options)"
            return self.put("a.py", game(body, top))

        self.serve(source("a: int = 1; b: int = 1; c: int = 1"))
        self.ann.do("run", "demo", "a=5", "c=5")
        self.serve(source("a: int = 2; b: int = 2"))
        self.ann.do("join", 1)
        self.assertEqual(self.play(), {"players": 1, "level": "normal", "a": 5, "b": 2})

    def test_a_world_whose_library_is_gone_is_kept_until_it_is_back(self):
        self.patch(sys, "path", [*sys.path, str(self.folder / "site")])
        self.addCleanup(sys.modules.pop, "some_library", None)
        self.put("site/some_library.py", "")
        self.serve(self.put("game/a.py", counter(1, "import some_library")))
        self.begin("demo", self.ann)
        self.play("x")
        library, sys.modules["some_library"] = sys.modules["some_library"], None
        self.serve()
        self.assertIn("is kept", self.ann.last("notice")["text"])
        self.assertRegex(str(self.logged), "World 1 .* demo: .*some_library")
        sys.modules["some_library"] = library
        self.serve()
        self.ann.do("join", 1)
        self.assertEqual(self.play("x"), 2)


class PinTests(AuthorCase):
    def after_edit(self, edited, first=None):
        self.serve(self.put("a.py", first or counter(1, more=PIN)))
        self.begin("demo", self.ann)
        self.play("x")
        self.serve(self.put("a.py", edited))
        self.ann.do("join", 1)
        return self.play("end")

    def test_a_match_that_fits_moves_and_replays_as_it_was_played(self):
        self.assertEqual(self.after_edit(counter(100, more=PIN)), 101)
        self.serve()
        self.assertEqual(self.last_scene(1), "101")

    def test_a_renamed_field(self):
        self.assertEqual(self.after_edit(counter(100, more=PIN).replace("total", "sum")), 2)
        self.assertIn("World 1 stays with version one+", str(self.logged))

    def test_a_field_of_another_type(self):
        self.assertEqual(self.after_edit(counter(100, more=PIN).replace(": int", ": float")), 2)

    def test_a_renamed_field_further_in(self):
        top, more = "@attrs.define\nclass Hand:\n    size: int = 0", PIN + "hand: Hand = Hand()"
        edited = counter(100, top.replace("size", "count"), more)
        self.assertEqual(self.after_edit(edited, counter(1, top, more)), 2)

    def test_a_constant_that_it_holds_has_changed(self):
        top = "@attrs.frozen\nclass Card:\n    name: str\nACE = Card('ace')"
        more = PIN + "held: Card = ACE"
        edited = counter(100, top.replace("'ace'", "'king'"), more)
        self.assertEqual(self.after_edit(edited, counter(1, top, more)), 2)
        self.assertIn("ACE has changed", str(self.logged))

    def test_another_pin(self):
        self.assertEqual(self.after_edit(counter(100, more="version = 'two'")), 2)


class StoredTests(AuthorCase):
    def test_only_what_it_uses_is_stored(self):
        for path in "rules.py", "unused.py", ".env", "words.txt", "a.js", "other.js", "random.py":
            self.put(path, "")
        top = "import random, rules\nopen(__file__[:-4] + 'words.txt').close()"
        [version] = loading.load_versions(self.put("a.py", counter(1, top)))
        files = version.contents.files
        stored = sorted([*files.sources, *files.data, *version.contents.drawing])
        self.assertEqual(stored, ["a.js", "a.py", "rules.py", "words.txt"])

    def test_the_same_files_are_the_same_version_wherever_they_are(self):
        here, there = (loading.load_versions(self.put(f"{at}/a.py", counter(1))) for at in "ab")
        self.assertEqual(here, there)

    def test_a_game_with_data_still_finds_what_lies_outside_its_folder(self):
        self.put("common/step.txt", "40")
        self.put("game/step.txt", "2")
        top = "from pathlib import Path\nHERE = Path(__file__).parent\n"
        top += "STEP = sum(int((at / 'step.txt').read_text()) for at in (HERE, HERE / '../common'))"
        self.serve(self.put("game/a.py", counter("STEP", top)))
        self.begin("demo", self.ann)
        self.assertEqual(self.play("x"), 42)

    def test_too_much_is_refused(self):
        self.patch(loading, "MOST_MEGABYTES", 1)
        self.put("big.txt", "x" * 2**20)
        source = self.put("a.py", counter(1, "open(__file__[:-4] + 'big.txt').close()"))
        self.assertIn(
            "pass 1 MB", str(self.assertRaises(BrokenGame, loading.load_versions, source))
        )

    def test_two_games_each_have_their_own_helper(self):
        for name, step in ("One", 10), ("Two", 99):
            self.put(f"{name}/rules.py", f"STEP = {step}")
            self.put(f"{name}/a.py", counter("rules.STEP", "import rules", name=name))
        self.serve(*(str(self.folder / name / "a.py") for name in ("One", "Two")))
        for name, step in ("one", 10), ("two", 99):
            self.begin(name, self.ann)
            self.assertEqual(self.play("x"), step)

    def test_an_old_version_is_loaded_only_while_a_world_uses_it(self):
        for step in 1, 2:
            self.serve(self.put("a.py", counter(step)))
            self.begin("demo", self.ann)
        self.ann.do("kill", 2)
        self.serve()
        packages = [
            split_name(world.rules.__module__)[0] for world in self.server.worlds.by_id.values()
        ]
        self.assertEqual([package in sys.modules for package in packages], [True])
        self.ann.do("kill", 1)
        self.wait(1)
        gc.collect()
        self.assertEqual([name for name in sys.modules if split_name(name)[0] in packages], [])

    def test_dropping_one_spares_live_worlds_and_ends_its_replays(self):
        def drop():
            with writing(self.engine) as db:
                [row] = [row for row in list_versions(db) if row.game == "demo"]
                drop_version(db, "demo", row.name)

        self.serve(self.put("a.py", counter(1)))
        # The server stores it again as soon as it needs it.
        drop()
        self.begin("demo", self.ann)
        self.play("end")
        self.assertEqual(self.assertRaises(CommandError, drop).code, "not_allowed")
        self.ann.do("kill", 1)
        drop()
        self.serve()
        self.assertEqual(self.ann.error("replay", 1), "cannot_replay")
        self.assertEqual(self.ann.do("record", 1)["record"]["summary"], 1)
