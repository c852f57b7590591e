"""Finds games: the bundled ones, `gamesrv.games` entry points, and named files or modules."""

import importlib
import importlib.metadata
import pkgutil
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

import gamesrv.games
from gamesrv.engine.importer import Files, unload
from gamesrv.engine.rules import Rules, describe_game, name_of, pin_of, source_of, sources_of
from gamesrv.engine.source_hash import source_hash
from gamesrv.engine.versions.capture import Capture, TooLarge
from gamesrv.engine.versions.js_imports import with_imports
from gamesrv.engine.versions.validation import BrokenGame, check_declarations
from gamesrv.engine.versions.version import Contents, Version
from gamesrv.game import Game

MOST_MEGABYTES = 16

_Read = Callable[[Path], bytes]


def all_sources(named: Iterable[str] = ()) -> list[str]:
    bundled = pkgutil.iter_modules(gamesrv.games.__path__, "gamesrv.games.")
    installed = importlib.metadata.entry_points(group="gamesrv.games")
    return [*(module.name for module in bundled), *(point.value for point in installed), *named]


def by_name(loaded: Iterable[tuple[str, list[Version]]]) -> dict[str, Version]:
    """Takes each source with its games."""
    games: dict[str, Version] = {}
    for source, versions in loaded:
        for version in versions:
            other = source_of(games.setdefault(version.game, version).rules)
            if games[version.game] != version and other != source_of(version.rules):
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
    name, _, wanted = ("", "", "") if is_file else source.partition(":")
    capture = None
    try:
        if name.startswith("gamesrv."):
            return [plain_version(one) for one in _games(importlib.import_module(name), wanted)]
        capture = Capture.of_file(Path(source)) if is_file else Capture.of_module(name)
        return _capture(capture, wanted, is_file=is_file)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        broken = BrokenGame(_why_broken(source, error))
        if capture:
            broken.files = list(capture.sizes)
            unload(capture.package)
        raise broken from None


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
    """Of a game that every process can import, and whose files are therefore not stored."""
    alias = pin_of(rules) or source_hash(rules.__module__)
    version = _version(rules, rules.__name__, Files(rules.__module__), alias, Path.read_bytes)
    version.bind(rules)
    return version


def _capture(capture: Capture, wanted: str, *, is_file: bool) -> list[Version]:
    with capture.recording(MOST_MEGABYTES * 2**20):
        module = capture.load()
        found = _games(module, wanted)
    names = {id(value): name for name, value in vars(module).items()}
    place = {
        "folder": str(capture.origin),
        "cwd": capture.cwd,
        "outside": capture.outside,
        "listed": capture.listed,
    }
    versions = []
    for rules in found:
        alias = pin_of(rules) or source_hash(rules.__module__, is_loose_file=is_file)
        attribute = names[id(rules)]
        versions.append(_version(rules, attribute, capture.files, alias, capture.read, **place))
    if capture.files.needs_folder or len(found) > 1:
        # Each gets modules of its own, which read the data as it was stored.
        unload(capture.package)
        for version in versions:
            check_declarations(version.rules)
    else:
        versions[0].package = capture.package
        versions[0].bind(found[0])
    return versions


def _version(
    rules: Rules, attribute: str, files: Files, alias: str, read: _Read, **place: Any
) -> Version:
    about = msgspec.json.decode(msgspec.json.encode(describe_game(rules)))
    drawing, is_pinned = _drawing(rules, read), bool(pin_of(rules))
    contents = Contents(attribute, files, drawing, about, alias, is_pinned, **place)
    return Version(name_of(rules), contents.name, contents)


def _games(module: ModuleType, wanted: str) -> list[Rules]:
    found: dict[str, Rules] = {}
    for name, value in list(vars(module).items()):
        if not (isinstance(value, type) and issubclass(value, Game)) or name.startswith("_"):
            continue
        is_own = f"{value.__module__}.".startswith(f"{module.__name__}.")
        if name == wanted or (is_own and not wanted):
            check_declarations(value)
            if found.setdefault(name_of(value), value) is not value:
                raise BrokenGame(f"{module.__file__}: two games are called {name_of(value)}")
    if not found:
        raise BrokenGame(f"{module.__file__}: it defines no subclass of gamesrv.game.Game")
    return list(found.values())


def _drawing(rules: Rules, read: _Read) -> dict[str, bytes]:
    """The game's JavaScript module, and then those beside it that it imports."""
    modules = (source.with_suffix(".js") for source in sources_of(rules))
    if not (first := next((module for module in modules if module.is_file()), None)):
        return {}
    # A loose file's neighbours may be anything, so they are not published.
    is_package = first.with_name("__init__.py").is_file()
    beside = [path.name for path in first.parent.glob("*.js")] if is_package else []
    return with_imports(first.name, beside, lambda name: read(first.with_name(name)))


def describe_error(error: BaseException) -> str:
    """The error, and the last line at a module's top level that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
