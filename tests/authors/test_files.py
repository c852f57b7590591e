"""What is stored of a game's folder, and what an old version finds there."""

import contextlib
import gc
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path
from unittest import mock

import attrs
from twisted.internet.defer import Deferred

from gamesrv.engine.versions.loading import load_versions
from gamesrv.engine.versions.unpacking import remove_unused_copies
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.engine.versions.version import Version
from gamesrv.store.engine import writing
from gamesrv.store.schema import versions
from gamesrv.store.versions import drop_version, find_version, keep_versions, list_versions
from gamesrv.web.files import WebFiles
from tests.authors.case import AuthorCase, counter, game

HERE = "import glob, os, sqlite3\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"
DATA = HERE + "WORDS = (HERE / 'words.txt').read_text()\n"
KEY = "sesame-4711"


def temporary_files():
    """Those that take room, each once."""
    paths = (path for path in Path(tempfile.gettempdir()).rglob("*") if not path.is_symlink())
    return list({path.stat().st_ino: path for path in paths if path.is_file()}.values())


class FolderCase(AuthorCase):
    def setUp(self):
        super().setUp()
        self.put("game/words.txt", "aardvark")

    def load(self, seen, top=DATA):
        """A game whose view is what the expression `seen` gave as it loaded."""
        source = game("def view(self, seat): return SEEN", f"{top}SEEN = {seen}")
        [version] = load_versions(self.put("game/a.py", source))
        return version

    def seen_by(self, version):
        """As on another machine, which has only what is stored."""
        for folder in Path(tempfile.gettempdir()).iterdir():
            shutil.rmtree(folder)
        again = Version.decode(version.game, version.name, version.encode())
        return again.rules.view(None, 0)

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.file.parent.iterdir())

    def listing(self, *more):
        database = f"--database=sqlite:///{self.file}"
        command = [sys.executable, "-m", "gamesrv", "versions", database, *more]
        env = os.environ | {"TMPDIR": tempfile.gettempdir()}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


class ListingTests(FolderCase):
    def setUp(self):
        super().setUp()
        for name in "a.png", "b.png", "deep/c.png":
            self.put(f"game/assets/{name}", "picture")

    def assert_outlasts_changes(self, seen, expected, top=DATA):
        version = self.load(seen, top)
        self.assertEqual(version.rules.view(None, 0), expected)
        (self.folder / "game/assets/a.png").rename(self.folder / "game/assets/z.png")
        self.assertEqual(self.seen_by(version), expected)
        self.assertNotEqual(self.load(seen, top), version)
        (self.folder / "game/assets/z.png").rename(self.folder / "game/assets/a.png")
        self.assertEqual(self.load(seen, top), version)
        self.assertLessEqual(set(version.contents.files.data), {"words.txt"})

    def test_every_way_to_list_a_folder(self):
        top, deep = ["a.png", "b.png"], ["a.png", "b.png", "c.png"]
        for paths, expected in {
            "os.listdir(HERE / 'assets')": [*top, "deep"],
            "(one for one in os.scandir(HERE / 'assets') if one.is_file())": top,
            "(one for one in (HERE / 'assets').iterdir() if one.is_file())": top,
            "(one for _, _, names in os.walk(HERE / 'assets') for one in names)": deep,
            "HERE.glob('assets/*.png')": top,
            "HERE.rglob('*.png')": deep,
            "glob.glob(f'{HERE}/assets/**/*.png', recursive=True)": deep,
            "glob.glob('assets/*.png', root_dir=HERE)": top,
        }.items():
            self.assert_outlasts_changes(f"sorted(map(os.path.basename, {paths}))", expected)

    def test_a_game_that_lists_but_reads_nothing(self):
        self.assert_outlasts_changes("len(list(HERE.glob('assets/[ab].png')))", 2, HERE)

    def test_a_listing_by_a_relative_path(self):
        with contextlib.chdir(self.folder):
            seen = "sorted(os.listdir('game/assets'))"
            self.assert_outlasts_changes(seen, ["a.png", "b.png", "deep"])

    def test_asking_whether_a_file_exists(self):
        seen = "[(HERE / 'assets' / name).is_file() for name in ('a.png', 'z.png')]"
        self.assert_outlasts_changes(seen, [True, False])

    def test_an_empty_folder(self):
        (self.folder / "game/levels").mkdir()
        version = self.load("os.listdir(HERE / 'levels')")
        self.put("game/levels/one.txt", "")
        self.assertEqual(self.seen_by(version), [])

    def test_a_folder_outside_its_own(self):
        self.put("common/x.png", "")
        self.assertEqual(self.seen_by(self.load("os.listdir(HERE / '../common')")), ["x.png"])

    def test_files_that_a_pattern_does_not_match_make_no_new_version(self):
        seen = "[path.read_text() for path in HERE.glob('*.txt')]"
        first = self.load(seen)
        self.put("game/gamesrv.db", "")
        self.assertEqual((self.load(seen), first.contents.listed), (first, []))

    def test_a_version_keeps_the_name_that_earlier_releases_gave_it(self):
        self.put("game/b.py", "")
        version = self.load(
            "[path.read_text() for path in HERE.glob('*.txt')]", "import b\n" + HERE
        )
        self.assertEqual(version.name, "b4be02f3e9f0c8d1")


class LinkedFolderTests(FolderCase):
    def setUp(self):
        super().setUp()
        self.put("art/a.png", "picture")
        (self.folder / "game/assets").symlink_to("../art")

    def test_it_can_be_listed(self):
        for top in HERE, DATA:
            for paths in "os.listdir(HERE / 'assets')", "HERE.glob('assets/*.png')":
                version = self.load(f"list(map(os.path.basename, {paths}))", top)
                self.assertEqual(self.seen_by(version), ["a.png"])

    def test_its_files_are_read_but_not_stored(self):
        version = self.load("(HERE / 'assets/a.png').read_text()")
        self.assertEqual(self.seen_by(version), "picture")
        self.assertEqual(list(version.contents.files.data), ["words.txt"])

    def test_a_module_in_it_is_stored(self):
        self.put("art/sizes.py", "WIDTH = 1")
        seen = "[sizes.WIDTH, sorted(os.listdir(HERE / 'assets')), open(sizes.__file__).read()]"
        version = self.load(seen, DATA + "from assets import sizes\n")
        edited = self.put("art/sizes.py", "WIDTH = 2")
        self.assertEqual(self.seen_by(version), [1, ["a.png", "sizes.py"], "WIDTH = 1"])
        self.assertEqual(Path(edited).read_text(), "WIDTH = 2")

    def test_one_with_a_dot_keeps_its_keys_out_of_the_version(self):
        self.put("game/private/key", KEY)
        (self.folder / "game/.keys").symlink_to("private")
        version = self.load("(HERE / '.keys/key').read_text()")
        self.assertEqual(self.seen_by(version), KEY)
        self.assertNotIn(KEY.encode(), version.encode())


class NestedLoadingTests(FolderCase):
    def test_a_game_that_loads_another_and_then_reads_its_data(self):
        self.put("game/b.py", counter(1, name="Other"))
        top = HERE + "from gamesrv.engine.versions.loading import load_games\n"
        top += "[_OTHER] = load_games(str(HERE / 'b.py'))\n"
        version = self.load("[_OTHER.name, (HERE / 'words.txt').read_text()]", top)
        self.put("game/words.txt", "zebra")
        self.assertEqual(self.seen_by(version), ["other", "aardvark"])

    def test_a_python_file_that_is_run_without_an_import(self):
        self.put("game/level.py", "SIZE = 3")
        version = self.load(
            "runpy.run_path(str(HERE / 'level.py'))['SIZE']", DATA + "import runpy\n"
        )
        self.assertEqual(self.seen_by(version), 3)


class SqliteTests(FolderCase):
    def database(self, name):
        db = sqlite3.connect(self.folder / "game" / name, isolation_level=None)
        self.addCleanup(db.close)
        return db

    def load_reading(self, connect):
        top = f"{HERE}DB = {connect}\nROW = DB.execute('SELECT n FROM t').fetchone()\nDB.close()\n"
        return self.load("ROW[0]", top)

    def test_one_that_is_opened_by_uri(self):
        db = self.database("my words.db")
        db.execute("CREATE TABLE t AS SELECT 1 AS n")
        uri = "(HERE / 'my words.db').as_uri() + '?mode=ro'"
        version = self.load_reading(f"sqlite3.connect({uri}, uri=True)")
        db.execute("UPDATE t SET n = 2")
        self.assertEqual(self.seen_by(version), 1)

    def test_one_whose_rows_are_still_in_its_log(self):
        db = self.database("words.db")
        db.execute("PRAGMA journal_mode=WAL")
        db.execute("CREATE TABLE t AS SELECT 1 AS n")
        version = self.load_reading("sqlite3.connect(HERE / 'words.db')")
        db.execute("UPDATE t SET n = 2")
        self.assertEqual(self.seen_by(version), 1)


class DotfileTests(FolderCase):
    # As python-dotenv does, it looks before it reads.
    READ = "(HERE / '.env').read_text() if os.path.isfile(HERE / '.env') else None"

    def setUp(self):
        super().setUp()
        self.put("game/.env", KEY)

    def assert_not_in_temporary_folder(self):
        self.assertNotIn(KEY.encode(), b"".join(path.read_bytes() for path in temporary_files()))

    def test_a_key_is_read_but_not_copied(self):
        self.put("game/.keys/model.txt", KEY)
        for top in HERE, DATA:
            for seen in self.READ, "(HERE / '.keys/model.txt').read_text()":
                version = self.load(seen, top)
                with writing(self.engine) as db:
                    keep_versions(db, [version])
                self.assertEqual(self.seen_by(version), KEY)
                self.assert_not_in_temporary_folder()
        self.assertNotIn(KEY.encode(), self.stored_bytes())

    def test_another_process_gets_the_key(self):
        code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).rules.view(None, 0))"
        env = os.environ | {"TMPDIR": tempfile.gettempdir()}
        sent = pickle.dumps(self.load(self.READ))
        printed = subprocess.check_output([sys.executable, "-c", code], input=sent, env=env)
        self.assertEqual(printed.decode().strip(), KEY)

    def test_a_new_key_reaches_old_versions_and_makes_no_new_one(self):
        version = self.load(self.READ)
        self.put("game/.env", "new")
        self.assertEqual((self.seen_by(version), self.load(self.READ)), ("new", version))

    def test_an_old_version_finds_the_key_after_the_folder_has_moved(self):
        top = DATA + "KEY = (HERE / '.env').read_text()"
        self.serve(self.put("game/a.py", counter("len(KEY)", top)))
        self.begin("demo", self.ann)
        (self.folder / "game").rename(self.folder / "moved")
        self.serve(self.put("moved/a.py", counter(100, top)))
        self.ann.do("join", 1)
        self.assertEqual(self.play("x"), len(KEY))

    def test_one_that_an_earlier_release_stored(self):
        contents = self.load(self.READ).contents
        contents.files.data[".env"] = KEY.encode()
        old = Version("demo", "old", attrs.evolve(contents, outside=[]))
        with writing(self.engine) as db:
            row = {"game": "demo", "name": "old", "alias": "", "stored": 0}
            db.execute(versions.insert().values(**row, contents=old.encode()))
            self.assertEqual(find_version(db, "demo", "old"), ("old", old.encode()))
        self.assertEqual(self.seen_by(old), KEY)
        self.assert_not_in_temporary_folder()
        (self.folder / "game/.env").unlink()
        self.assertEqual(self.seen_by(old), KEY)
        self.assertIn("data files: .env, words.txt", self.listing())

    def test_the_log_and_the_list_name_the_data_files(self):
        self.load(self.READ)
        self.serve(str(self.folder / "game/a.py"))
        [line] = [line for line in self.logged if "of demo" in line]
        self.assertTrue(line.endswith("data files: words.txt"), line)
        self.assertRegex(self.listing(), r"(?m)^demo\t.*\tdata files: words.txt$")


class DrawingTests(FolderCase):
    def setUp(self):
        super().setUp()
        self.put("game/__init__.py", "")
        self.put("game/a.js", 'import "./paint.js";\n// import "./answers.js";')
        for name in "paint.js", "answers.js", ".env.js":
            self.put(f"game/{name}", "")

    def test_only_what_it_imports_is_stored(self):
        self.assertEqual(list(self.load(1).contents.drawing), ["a.js", "paint.js"])

    def test_neighbours_that_an_earlier_release_stored_are_not_served(self):
        old = Version("demo", "old", self.load(1).contents)
        old.contents.drawing.update({"answers.js": b"42", ".env.js": b"key"})
        with writing(self.engine) as db:
            keep_versions(db, [old])
        files = WebFiles(self.server.catalog, None)

        def fetch(name):
            request = mock.Mock(route=f"/games/demo/old/{name}", header=lambda name: "")
            return Deferred.fromCoroutine(files.answer(request))

        self.assertEqual(self.successResultOf(fetch("paint.js")).status, 200)
        for name in "answers.js", ".env.js":
            self.assertEqual(self.failureResultOf(fetch(name)).value.code, "not_found")


class SizeTests(FolderCase):
    def test_a_huge_file_is_refused_before_it_is_read(self):
        self.addCleanup(tracemalloc.stop)
        for name, top in (
            ("big.bin", "(HERE / 'big.bin').read_bytes()"),
            ("big.bin", "try: open(HERE / 'big.bin').close()\nexcept BaseException: pass"),
            ("big.py", "import big"),
            ("a.js", ""),
        ):
            with (self.folder / "game" / name).open("wb") as file:
                file.truncate(100 * 2**20)
            tracemalloc.start()
            error = self.assertRaises(BrokenGame, self.load, 1, f"{HERE}{top}\n")
            self.assertLess(tracemalloc.get_traced_memory()[1], 10 * 2**20)
            self.assertRegex(str(error), f"{name}, .* pass 16 MB")
            self.assertIn(self.folder / "game" / name, error.files)

    def edits(self, count):
        self.put("game/words.txt", "x" * 2**20)
        edits = [self.load(number) for number in range(count)]
        with writing(self.engine) as db:
            keep_versions(db, edits)
        return edits

    def megabytes(self):
        """In the database, and in the temporary folder."""
        stored = sum(len(row.data) for row in self.rows("file_contents"))
        stored += sum(len(row.contents) for row in self.rows("versions"))
        return stored // 2**20, sum(path.stat().st_size for path in temporary_files()) // 2**20

    def test_an_unchanged_file_is_stored_once_and_goes_with_its_last_version(self):
        before = len(self.rows("file_contents"))
        *others, last = [version.name for version in self.edits(5)]
        self.assertEqual(self.megabytes(), (1, 1))
        with writing(self.engine) as db:
            sizes = [row.size // 2**20 for row in list_versions(db) if row.game == "demo"]
            for name in others:
                drop_version(db, "demo", name)
            left = Version.decode("demo", *find_version(db, "demo", last))
        self.assertEqual((sizes, left.contents.name), ([1] * 5, last))
        gc.collect()
        self.listing("--drop", "demo", last)
        self.assertEqual((len(self.rows("file_contents")), temporary_files()), (before, []))

    def test_a_copy_that_is_in_use_stays(self):
        version = self.load("HERE.as_posix()")
        remove_unused_copies()
        self.assertEqual(Path(version.rules.view(None, 0), "words.txt").read_text(), "aardvark")

    def test_a_game_that_writes_to_its_data_spoils_no_other_version(self):
        first = self.load("HERE.as_posix()")
        Path(first.rules.view(None, 0), "words.txt").write_text("zebra")
        self.assertEqual(self.load("WORDS").rules.view(None, 0), "aardvark")

    def test_a_damaged_version_keeps_only_its_own_worlds(self):
        self.serve(self.put("a.py", counter(1)))
        self.begin("demo", self.ann)
        self.sql("UPDATE versions SET contents = x'00' WHERE game = 'demo'")
        self.serve()
        self.assertEqual(self.ann.error("join", 1), "world_kept")
        self.assertIn("demo", self.listing())
