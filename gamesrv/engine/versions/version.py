"""One version of one game, with all that it takes to play, replay and draw it anywhere."""

import contextlib
import functools
import hashlib
import importlib
import os
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs
import msgspec

from gamesrv.engine.importer import Files, Importer, new_package, unload
from gamesrv.engine.rules import Rules, set_version
from gamesrv.engine.versions.capture import is_hidden
from gamesrv.engine.versions.js_imports import with_imports
from gamesrv.engine.versions.unpacking import FolderCopy, hash_of, holds
from gamesrv.game.declarations import as_title


@attrs.frozen
class Contents:
    """All that is stored of a version: its files, its description and where it came from.

    This is a stored format: keep the fields' names, and add fields only with defaults.
    """

    class_name: str
    files: Files
    #: The drawing's modules by file name, the one to import first. Serve `Version.drawing`.
    drawing: dict[str, bytes]
    #: The game as the command `games` describes it, so that showing it runs none of its code.
    about: dict[str, Any]
    #: The pinned `version`, or else a hash of the source, as format 0001 named it.
    alias: str
    is_pinned: bool
    #: The folder from which the game was first loaded, or "" if its files are not stored.
    folder: str = ""
    #: The working folder at that time, if the game opens data files by relative paths.
    cwd: str | None = None
    #: What the game uses that is not stored: its dotfiles, and what lies beyond its folder.
    outside: list[str] = attrs.Factory(list)
    #: What the game saw in its folder but did not read. A folder's name ends with a slash.
    listed: list[str] = attrs.Factory(list)

    @property
    def name(self) -> str:
        """The version's name, which is the same wherever the same files are.

        It is a hash of the files, after the pin and a "+" if the game has a pin. A game whose files
        are not stored, such as a bundled one, goes by its alias.
        """
        if not self.folder:
            return self.alias
        parts: list[object] = [self.files, self.drawing]
        # A game that lists nothing keeps the name that it had before listings were stored.
        if self.listed:
            parts.append(self.listed)
        data = msgspec.msgpack.encode(parts, order="deterministic")
        digest = hashlib.blake2b(data, digest_size=8).hexdigest()
        return f"{self.alias}+{digest}" if self.is_pinned else digest

    @property
    def parts(self) -> dict[str, dict[str, bytes]]:
        """All the files that it holds, by kind and then by name. The kinds are stored."""
        return {"source": self.files.sources, "data": self.files.data, "drawing": self.drawing}

    def dotfiles(self) -> Iterator[Path]:
        """The dotfiles that the game uses, which are not stored, as they count from its folder."""
        for path in map(Path, self.outside):
            if path.is_relative_to(self.folder):
                name = path.relative_to(self.folder)
                if is_hidden(name.as_posix()):
                    yield name


class CannotUnpack(OSError):
    """A version's files cannot be put in the temporary folder, which is no fault of the game."""


class Version:
    """A named version of a game, whose modules are loaded when its rules are first asked for."""

    def __init__(self, game: str, name: str, contents: Contents) -> None:
        self.game = game
        self.name = name
        self.contents = contents
        self.package = new_package()
        self._rules: Rules | None = None
        self._copy: FolderCopy | None = None

    @classmethod
    def decode(cls, game: str, name: str, stored: bytes) -> "Version":
        return cls(game, name, msgspec.msgpack.decode(stored, type=Contents))

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self.contents)

    def __reduce__(self) -> tuple[Any, ...]:
        return Version, (self.game, self.name, self.contents)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Version) and (self.game, self.name) == (other.game, other.name)

    def __hash__(self) -> int:
        return hash((self.game, self.name))

    @property
    def is_stored(self) -> bool:
        return bool(self.contents.folder)

    @property
    def about(self) -> dict[str, Any]:
        about = self.contents.about
        # A version that an earlier release stored has no title and no page_help.
        defaults = {"title": as_title(self.game), "page_help": about["help"]}
        return defaults | about | {"version": self.name}

    @functools.cached_property
    def drawing(self) -> dict[str, bytes]:
        """The modules that may be served. An earlier release also stored their neighbours."""
        stored = self.contents.drawing
        if not stored:
            return {}
        first = next(iter(stored))
        return with_imports(first, stored, read=stored.__getitem__)

    @property
    def rules(self) -> Rules:
        """The game's class. The first use runs its modules, which may raise anything."""
        if self._rules is not None:
            return self._rules
        module = self._load()
        return self.bind(getattr(module, self.contents.class_name))

    def bind(self, rules: Rules) -> Rules:
        """Take this class for the version's rules, and note the version's name on it."""
        set_version(rules, self.name, self.contents.alias)
        self._rules = rules
        return rules

    def adopt(self, package: str, rules: Rules) -> None:
        """Take over the package in which these rules were just loaded, to spare a second import."""
        self.package = package
        self.bind(rules)

    def follow(self, newest: "Version") -> None:
        """Moves to the newest version's folder, if the game's dotfiles have moved there."""
        old = Path(self.contents.folder)
        new = Path(newest.contents.folder)
        if not newest.is_stored:
            return
        missing = (name for name in self.contents.dotfiles() if not _exists(old / name))
        if not any(_exists(new / name) for name in missing):
            return

        def moved(path: str) -> str:
            if Path(path).anchor != old.anchor:
                # No relative path leads to another drive.
                return path
            return os.path.normpath(new / os.path.relpath(path, old))

        # What lies beyond the folder may have moved with it or stayed, so both places are kept.
        outside = [*self.contents.outside, *map(moved, self.contents.outside)]
        cwd = self.contents.cwd
        if cwd:
            cwd = moved(cwd)
        self.contents = attrs.evolve(self.contents, folder=str(new), cwd=cwd, outside=outside)

    def _load(self) -> ModuleType:
        """Import the game's module, from a copy of its folder if it reads or lists files."""
        files = self.contents.files
        if not self.is_stored:
            return importlib.import_module(files.module)
        origin = Path(self.contents.folder)
        try:
            if files.needs_folder:
                return self._load_from_copy(origin)
            return Importer(self.package, files, origin, home=origin).load()
        except BaseException:
            unload(self.package)
            raise

    def _load_from_copy(self, origin: Path) -> ModuleType:
        try:
            copy = self._unpack(origin)
        except OSError as error:
            raise CannotUnpack(f"the temporary folder cannot be used: {error}") from error
        # The copy stays on disk for as long as this object is held.
        self._copy = copy
        importer = Importer(self.package, self.contents.files, origin, home=copy.place_of(origin))
        if not self.contents.cwd:
            return importer.load()
        with contextlib.chdir(copy.add_folder(Path(self.contents.cwd))):
            return importer.load()

    def _unpack(self, origin: Path) -> FolderCopy:
        """Makes a copy of the game's folder, in which it finds what it found at first."""
        # Each origin has its own copy, or one's files might be written through another's links.
        digest = self.name.rpartition("+")[2]
        copy = FolderCopy(f"{digest}-{hash_of(os.fsencode(origin))[:8]}")
        stored = self.contents.files.sources | self.contents.files.data
        for name, data in stored.items():
            if not is_hidden(name):
                # SQLite writes to a database that has a log, even for a game that only reads.
                copy.add_file(origin / name, data, is_shared=f"{name}-wal" not in stored)
                continue
            # An earlier release stored dotfiles. One is written out only if no link can give it.
            is_linked = holds(origin / name, data) and copy.add_link(origin / name)
            if not is_linked:
                copy.add_file(origin / name, data, is_shared=False)
        for name in self.contents.listed:
            if name.endswith("/"):
                copy.add_folder(origin / name)
            elif not copy.add_link(origin / name):
                # The game never read this file, so an empty one will do.
                copy.add_file(origin / name, b"", is_shared=False)
        for path in sorted(map(os.path.abspath, self.contents.outside)):
            copy.add_link(Path(path))
        return copy


def _exists(path: Path) -> bool:
    """Unlike `Path.exists`, this gives False where a folder may not be entered."""
    return os.path.exists(path)  # noqa: PTH110
