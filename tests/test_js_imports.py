"""Which of its neighbours a drawing imports."""

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.versions import js_imports
from gamesrv.engine.versions.js_imports import with_imports

NEIGHBOURS = "paint.js", "answers.js", ".env.js", "level1.js", "level2.js"


def imported(source, **others):
    files = dict.fromkeys(NEIGHBOURS, "") | {"game.js": source}
    files |= {f"{name}.js": text for name, text in others.items()}
    first, *rest = with_imports("game.js", files, lambda name: files[name].encode())
    assert first == "game.js"
    return rest


class ImportTests(SynchronousTestCase):
    def test_every_kind_of_import(self):
        for source in (
            'import "./paint.js"',
            "import {\n  a, // it's first\n  b,\n} from './paint.js';",
            'import*as p from"./paint.js"',
            'export * from "./paint.js?v=2"',
            "await import(/* later */ `./paint.js`)",
            'new Worker(new URL("./paint.js", import.meta.url))',
            'const quotes = /["`/]\\/*/; import "./paint.js"',
            'const half = a / 2; import "./paint.js"; const third = a / 3',
            'const url = "https://example.org"; import "./paint.js"',
            'const text = `${{ a: `}` }.a} ${await import("./paint.js")}`',
        ):
            self.assertEqual(imported(source), ["paint.js"], source)

    def test_what_only_looks_like_an_import(self):
        for source in (
            '// import "./answers.js"',
            '/* import a\nfrom "./answers.js" */',
            "const help = 'import \"./answers.js\"'",
            'const help = `${1}\nimport "./answers.js"`',
            'const quote = /"/; // import "./answers.js"',
            'console.log("./answers.js")',
            'import "../answers.js"; import "https://example.org/answers.js"',
            'import(`./${name}.js`); import("./" + name); import("./." + name)',
        ):
            self.assertEqual(imported(source), [], source)

    def test_imports_of_imports(self):
        paint = 'import "./game.js"; import "./level1.js"'
        self.assertEqual(imported('import "./paint.js"', paint=paint), ["paint.js", "level1.js"])

    def test_a_computed_name_with_a_fixed_beginning(self):
        for source in "import(`./level${n}.js`)", 'import("./level" + n + ".js")':
            self.assertEqual(imported(source), ["level1.js", "level2.js"])


class CostTests(SynchronousTestCase):
    """Anyone may ask for an old version's drawing, and a megabyte of tokens takes a second."""

    def setUp(self):
        js_imports._addresses.cache_clear()
        self.scanned = []
        tokens = js_imports._tokens
        self.patch(js_imports, "_tokens", lambda one: self.scanned.append(one) or tokens(one))

    def test_a_module_is_scanned_once(self):
        for _ in range(3):
            self.assertEqual(imported('import "./paint.js" // once'), ["paint.js"])
        self.assertEqual(len(self.scanned), 1)

    def test_a_library_that_names_no_neighbour_is_not_scanned(self):
        library = "export const half = 1./2 // See paint.html"
        self.assertEqual(imported('import "./paint.js"', paint=library), ["paint.js"])
        self.assertNotIn(library.encode(), self.scanned)
