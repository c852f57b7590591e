"""Finds games: the bundled ones, `gamesrv.games` entry points, and named files or modules."""

import importlib
import importlib.metadata
import pkgutil
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

import attrs
import msgspec

import gamesrv.games
from gamesrv.engine.description import describe_game
from gamesrv.engine.importer import Files, unload
from gamesrv.engine.rules import Rules, name_of, pin_of, source_of, sources_of
from gamesrv.engine.source_hash import source_hash
from gamesrv.engine.versions.capture import Capture, TooLarge
from gamesrv.engine.versions.js_imports import with_imports
from gamesrv.engine.versions.validation import BrokenGame, check_declarations
from gamesrv.engine.versions.version import Contents, Version
from gamesrv.game import Game

MOST_MEGABYTES = 16

_Read = Callable[[Path], bytes]


def all_sources(named: Iterable[str] = ()) -> list[str]:
    """The sources of the bundled games and of the installed ones, and then those named."""
    bundled = pkgutil.iter_modules(gamesrv.games.__path__, "gamesrv.games.")
    installed = importlib.metadata.entry_points(group="gamesrv.games")
    return [*(module.name for module in bundled), *(point.value for point in installed), *named]


def by_name(loaded: Iterable[tuple[str, list[Version]]]) -> dict[str, Version]:
    """The games of several sources, by name. Raises BrokenGame if two files claim one name."""
    games: dict[str, Version] = {}
    for source, versions in loaded:
        for version in versions:
            first = games.setdefault(version.game, version)
            other = source_of(first.rules)
            if first != version and other != source_of(version.rules):
                raise BrokenGame(
                    f"{source}: the name {version.game} is taken by a game in {other}; "
                    "rename the class, or give it a `name`"
                )
    return dict(sorted(games.items()))


def load_catalog(named: Iterable[str] = ()) -> dict[str, Rules]:
    games = by_name((source, load_versions(source)) for source in all_sources(named))
    return {name: version.rules for name, version in games.items()}


def load_games(source: str) -> list[Rules]:
    return [version.rules for version in load_versions(source)]


def load_versions(source: str) -> list[Version]:
    """The games that a `.py` file, a module or `module:Class` defines, as the files are now."""
    is_file = source.lower().endswith(".py")
    wanted = ""
    capture = None
    try:
        if is_file:
            capture = Capture.of_file(Path(source))
        else:
            name, _, wanted = source.partition(":")
            if name.startswith("gamesrv."):
                module = importlib.import_module(name)
                return [plain_version(rules) for rules in _games(module, wanted)]
            capture = Capture.of_module(name)
        return _capture(capture, wanted, is_file=is_file)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        problem = _why_broken(source, error)
        files = []
        if capture:
            files = list(capture.sizes)
            unload(capture.package)
        raise BrokenGame(problem, files) from None


def _why_broken(source: str, error: BaseException) -> str:
    if isinstance(error, BrokenGame):
        return str(error)
    if isinstance(error, TooLarge):
        return (
            f"{source}: with {error}, its modules, data and drawing pass {MOST_MEGABYTES} MB, the "
            "most that is stored; read large data from outside the game's folder"
        )
    return f"{source}: {describe_error(error)}"


def plain_version(rules: Rules) -> Version:
    """The version of a game that every process can import, whose files are thus not stored."""
    alias = pin_of(rules) or source_hash(rules.__module__)
    contents = _contents(rules, rules.__name__, Files(rules.__module__), alias, Path.read_bytes)
    version = Version(name_of(rules), contents.name, contents)
    version.bind(rules)
    return version


def _capture(capture: Capture, wanted: str, *, is_file: bool) -> list[Version]:
    """Import an author's module, and make a version of each game in it, or of the wanted one."""
    with capture.recording(MOST_MEGABYTES * 2**20):
        module = capture.load()
        found = _games(module, wanted)
    # A version finds its class again by the name that the module has for it.
    names = {id(value): name for name, value in vars(module).items()}
    versions = []
    for rules in found:
        alias = pin_of(rules) or source_hash(rules.__module__, is_loose_file=is_file)
        contents = attrs.evolve(
            _contents(rules, names[id(rules)], capture.files, alias, capture.read),
            folder=str(capture.origin),
            cwd=capture.cwd,
            outside=capture.outside,
            listed=capture.listed,
        )
        versions.append(Version(name_of(rules), contents.name, contents))
    if capture.files.needs_folder or len(found) > 1:
        # Each version gets modules of its own, which read the data as it was stored.
        unload(capture.package)
        for version in versions:
            check_declarations(version.rules)
    else:
        versions[0].adopt(capture.package, found[0])
    return versions


def _contents(rules: Rules, class_name: str, files: Files, alias: str, read: _Read) -> Contents:
    """What a version holds, apart from where it was loaded."""
    # The description is made plain data, as it would come back from the store.
    about = msgspec.json.decode(msgspec.json.encode(describe_game(rules)))
    drawing = _drawing(rules, read)
    return Contents(class_name, files, drawing, about, alias, is_pinned=bool(pin_of(rules)))


def _games(module: ModuleType, wanted: str) -> list[Rules]:
    """The games that a module defines, or only the one whose class is called `wanted`.

    Raises BrokenGame if there is none, or if one has a mistake.
    """
    found: dict[str, Rules] = {}
    for name, value in list(vars(module).items()):
        if not (isinstance(value, type) and issubclass(value, Game)) or name.startswith("_"):
            continue
        # A package's own games include those of its submodules.
        home = value.__module__
        is_own = home == module.__name__ or home.startswith(f"{module.__name__}.")
        if name == wanted or (is_own and not wanted):
            check_declarations(value)
            first = found.setdefault(name_of(value), value)
            if first is not value:
                raise BrokenGame(f"{module.__file__}: two games are called {name_of(value)}")
    if not found:
        raise BrokenGame(f"{module.__file__}: it defines no subclass of gamesrv.game.Game")
    return list(found.values())


def _drawing(rules: Rules, read: _Read) -> dict[str, bytes]:
    """The game's JavaScript module, and then those beside it that it imports."""
    modules = (source.with_suffix(".js") for source in sources_of(rules))
    first = next((module for module in modules if module.is_file()), None)
    if first is None:
        return {}
    # A loose file's neighbours may be anything, so they are not published.
    is_package = first.with_name("__init__.py").is_file()
    beside = [path.name for path in first.parent.glob("*.js")] if is_package else []
    return with_imports(first.name, beside, lambda name: read(first.with_name(name)))


def describe_error(error: BaseException) -> str:
    """The error, and the last line at a module's top level that led to it."""
    stack = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if frame.name == "<module>"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
