"""Finds games: the bundled ones, `gamesrv.games` entry points, and named files or modules."""

import hashlib
import importlib
import importlib.metadata
import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

import attrs

import gamesrv.games
from gamesrv.engine.rules import Rules, name_of, source_of, version_of
from gamesrv.engine.validation import BrokenGame, check_declarations
from gamesrv.game import Game
from gamesrv.protocol.errors import CommandError


@attrs.frozen
class Catalog:
    """The games that a server offers."""

    games: Mapping[str, Rules]

    def current(self, name: str) -> Rules:
        if not (rules := self.games.get(name.casefold())):
            known = ", ".join(self.games)
            raise CommandError("unknown_game", f"Unknown game {name}; choose from {known}")
        return rules

    def get(self, name: str, version: str) -> Rules:
        if name not in self.games:
            raise CommandError("cannot_replay", f"The game {name} is no longer on this server")
        if version_of(self.games[name]) != version:
            problem = f"The game {name} has changed since this match was played"
            raise CommandError("cannot_replay", problem)
        return self.games[name]


def load_catalog(sources: Iterable[str] = ()) -> dict[str, Rules]:
    bundled = pkgutil.iter_modules(gamesrv.games.__path__, "gamesrv.games.")
    installed = importlib.metadata.entry_points(group="gamesrv.games")
    catalog: dict[str, Rules] = {}
    for source in (*(m.name for m in bundled), *(point.value for point in installed), *sources):
        for rules in load_games(source):
            if (other := catalog.setdefault(name_of(rules), rules)) is not rules:
                raise BrokenGame(
                    f"{source}: the name {name_of(rules)} is taken by a game in "
                    f"{source_of(other)}; rename the class, or give it a `name`"
                )
    return dict(sorted(catalog.items()))


def load_games(source: str) -> list[Rules]:
    """The games defined in a `.py` file, a module, or `module:Class`."""
    try:
        found = list(_games_in(source))
    except (Exception, SystemExit) as error:
        raise BrokenGame(f"{source}: {_describe(error)}") from None
    if not found:
        raise BrokenGame(f"{source}: it defines no subclass of gamesrv.game.Game")
    for rules in found:
        check_declarations(rules)
        # Now, while the files still hold the code that was loaded.
        version_of(rules)
    return found


def _games_in(source: str) -> Iterator[Rules]:
    if source.lower().endswith(".py"):
        module, wanted = import_file(Path(source)), ""
    else:
        name, _, wanted = source.partition(":")
        module = importlib.import_module(name)
    for name, value in vars(module).items():
        if not (isinstance(value, type) and issubclass(value, Game)) or name.startswith("_"):
            continue
        is_own = f"{value.__module__}.".startswith(f"{module.__name__}.")
        if name == wanted or (is_own and not wanted):
            yield value


def import_file(path: Path) -> ModuleType:
    """Import a file once. As with a script, it can import the files beside it."""
    path = path.resolve(strict=True)
    # Its own name could hide a module such as `random`, or another game's file.
    name = f"{path.stem}_{hashlib.blake2b(bytes(path), digest_size=4).hexdigest()}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if not spec or not spec.loader:
            raise ImportError(f"{path} is not a Python file")
        sys.path.append(str(path.parent))
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _describe(error: BaseException) -> str:
    """The error, and the last line at a module's top level that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
