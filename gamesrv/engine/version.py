"""One version of one game, with all that it takes to play, replay and draw it anywhere."""

import contextlib
import hashlib
import importlib
import os
import stat
import tempfile
from pathlib import Path
from typing import Any

import attrs
import msgspec

from gamesrv.engine.importer import Files, Importer, new_package, unload
from gamesrv.engine.rules import Rules, as_title, set_version


@attrs.frozen
class Contents:
    """A stored format: keep the fields' names, and add fields only with defaults."""

    class_name: str
    files: Files
    #: The drawing's modules by file name, the one to import first.
    drawing: dict[str, bytes]
    #: As the command `games` gives it, so that showing it runs none of its code.
    about: dict[str, Any]
    #: The pinned `version`, or else a hash of the source, as format 0001 named it.
    alias: str
    is_pinned: bool
    #: Where it was first loaded, and from where, if it opens data files by relative paths.
    folder: str = ""
    cwd: str | None = None
    #: What it uses beyond its folder, perhaps by a path that counts from `__file__`.
    outside: list[str] = attrs.Factory(list)

    @property
    def name(self) -> str:
        """The same wherever the same files are. gamesrv's own games are not stored."""
        if not self.folder:
            return self.alias
        data = msgspec.msgpack.encode((self.files, self.drawing), order="deterministic")
        digest = hashlib.blake2b(data, digest_size=8).hexdigest()
        return f"{self.alias}+{digest}" if self.is_pinned else digest


class Version:
    def __init__(self, game: str, name: str, contents: Contents) -> None:
        self.game, self.name, self.contents = game, name, contents
        self.package = new_package()
        self._rules: Rules | None = None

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
        # Versions that an earlier release stored have neither.
        defaults = {"title": as_title(self.game), "page_help": about["help"]}
        return defaults | about | {"version": self.name}

    @property
    def rules(self) -> Rules:
        """The first use runs its modules, which may raise anything."""
        return self._rules or self.bind(getattr(self._load(), self.contents.class_name))

    def bind(self, rules: Rules) -> Rules:
        set_version(rules, self.name, self.contents.alias)
        self._rules = rules
        return rules

    def _load(self) -> object:
        contents, origin = self.contents, Path(self.contents.folder)
        if not self.is_stored:
            return importlib.import_module(contents.files.module)
        home = self._unpack(origin) if contents.files.needs_folder else origin
        try:
            with contextlib.ExitStack() as stack:
                if contents.cwd:
                    (cwd := self._copy_of(Path(contents.cwd))).mkdir(parents=True, exist_ok=True)
                    stack.enter_context(contextlib.chdir(cwd))
                return Importer(self.package, contents.files, origin, home).load()
        except BaseException:
            unload(self.package)
            raise

    def _unpack(self, origin: Path) -> Path:
        """Data is opened and listed by path, so it has to be on disk. Processes share the copy."""
        home, files = self._copy_of(origin), self.contents.files
        for name, data in (files.sources | files.data).items():
            path = home / name
            if not (path.is_file() and path.read_bytes() == data):
                path.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.NamedTemporaryFile(dir=_private_folder(), delete=False) as whole:
                    whole.write(data)
                Path(whole.name).replace(path)
        for target in map(Path, map(os.path.abspath, self.contents.outside)):
            with contextlib.suppress(OSError):
                (link := self._copy_of(target)).parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(target)
        return home

    def _copy_of(self, path: Path) -> Path:
        return _private_folder().joinpath(self.name.rpartition("+")[2], *path.parts[1:])


def _private_folder() -> Path:
    # On Windows, which has no user ids, the temporary folder is the user's own.
    user = os.getuid() if hasattr(os, "getuid") else 0
    (folder := Path(tempfile.gettempdir(), f"gamesrv-versions-{user}")).mkdir(0o700, exist_ok=True)
    if (found := folder.lstat()).st_uid != user or not stat.S_ISDIR(found.st_mode):
        raise PermissionError(f"{folder} belongs to someone else; set TMPDIR to another folder")
    return folder
