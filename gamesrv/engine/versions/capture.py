"""Imports a game from disk, and notes which files that takes. No others are ever stored."""

import ast
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path, PurePosixPath

from gamesrv.engine.importer import Files, Importer, modules_of, new_package, package_of
from gamesrv.engine.source_hash import imports_in
from gamesrv.engine.versions.file_use import Use, watching_files

_GAMESRV = Path(__file__).resolve().parents[2]


class TooLarge(BaseException):
    """Names the file that takes a game past the most that is stored.

    It is not an Exception, so that a game's `except Exception` lets it pass.
    """


def is_hidden(name: str) -> bool:
    """Whether a path within a game's folder is a dotfile, or lies in a folder that is one."""
    return any(part.startswith(".") for part in PurePosixPath(name).parts)


def _is_installed(path: Path) -> bool:
    """Whether a path belongs to gamesrv, to the standard library or to an installed package."""
    if "site-packages" in path.parts or "dist-packages" in path.parts:
        return True
    return path.is_relative_to(_GAMESRV) or path.is_relative_to(sysconfig.get_path("stdlib"))


def _file_of(spec: ModuleSpec) -> Path | None:
    """A module's file, or None for a package without `__init__.py`."""
    return Path(spec.origin).resolve() if spec.origin else None


def _is_code(path: Path) -> bool:
    """Whether a file is Python's, or lies in a package's metadata such as `x.dist-info`."""
    return path.suffix in (".py", ".pyc") or path.parent.suffix.endswith("-info")


class Capture(Importer):
    """An importer that reads from the game's folder, and adds what it reads to its `files`."""

    def __init__(self, folder: Path, files: Files) -> None:
        super().__init__(new_package(), files, folder, folder)
        #: The working folder, if a data file was named by a path that counts from it.
        self.cwd: str | None = None
        #: What the game has read or put on `sys.path` that is not stored, apart from libraries.
        self.outside: list[str] = []
        #: What the game has seen in its folder but not read. A folder's name ends with a slash.
        self.listed: list[str] = []
        #: The size of each file to be stored, and of one that was refused for its size.
        self.sizes: dict[Path, int] = {}
        self._bytes_left = 0
        #: Each use of a path, with the working folder if the path counted from there.
        self._uses: dict[tuple[Use, Path], str | None] = {}
        #: What the game has reached through a link to a folder, by the names that it used.
        self._behind_links: list[Path] = []
        self._is_recording = False
        #: `sys.path` as it was when the recording began.
        self._python_path: list[str] = []
        #: Whether the game is an installed package, whose neighbours are other libraries.
        self._is_library = _is_installed(folder)

    @classmethod
    def of_file(cls, path: Path) -> "Capture":
        """A capture of the game in a file.

        Like a script, the file can import those beside it. If it lies in a package, it is imported
        as a part of that.
        """
        path = path.resolve(strict=True)
        folder = path.parent
        # The module's dotted name is built from the inside out, with each package around the file.
        parts = [] if path.stem == "__init__" else [re.sub(r"\W", "_", path.stem)]
        while (folder / "__init__.py").is_file() and "." not in folder.name:
            parts.insert(0, folder.name)
            folder = folder.parent
        entry = path.relative_to(folder)
        search = list(dict.fromkeys([entry.parent.as_posix(), "."]))
        is_in_package = folder != path.parent
        own_names = [parts[0]] if is_in_package else []
        return cls(folder, Files(".".join(parts), entry.as_posix(), search, own_names))

    @classmethod
    def of_module(cls, name: str) -> "Capture":
        """A capture of the game in a module that is installed, or else in the current folder."""
        top = name.partition(".")[0]
        spec = importlib.util.find_spec(top) or PathFinder.find_spec(top, [str(Path.cwd())])
        if not spec:
            raise ModuleNotFoundError(f"No module named {top!r}")
        # A package has folders, and a plain module only its file.
        places = list(spec.submodule_search_locations or [str(spec.origin)])
        return cls(Path(places[0]).parent.resolve(), Files(name, own_names=[top]))

    @contextmanager
    def recording(self, most_bytes: int) -> Iterator[None]:
        """Note the files that are used within this block. No modules or data are added later.

        Raises TooLarge as soon as a file is opened that would take the game past `most_bytes`.
        """
        self._bytes_left = most_bytes
        self._python_path = sys.path[:]
        self._is_recording = True
        try:
            with watching_files(self._note):
                yield
            self._add_late_imports()
            self.outside += [entry for entry in sys.path if entry not in self._python_path]
            for module in modules_of(self.package).values():
                file = getattr(module, "__file__", None)
                # A compiled extension is not stored.
                if file and not file.endswith(".py"):
                    self.outside.append(file)
        finally:
            self._is_recording = False
        self._add_data()
        self._add_listings()
        self._add_outside()

    def read(self, path: Path) -> bytes:
        """Read a file that is to be stored, and count it towards the game's size."""
        self._count(path)
        return path.read_bytes()

    def is_own(self, name: str) -> bool:
        if self._is_recording and not super().is_own(name) and self._is_beside(name):
            self.files.own_names.append(name)
        return super().is_own(name)

    def source(self, path: str) -> bytes | None:
        is_new = self._is_recording and path not in self.files.sources
        if is_new and (self.origin / path).is_file():
            self.files.sources[path] = self.read(self.origin / path)
        return super().source(path)

    def is_folder(self, path: str) -> bool:
        if self._is_recording:
            return (self.origin / path).is_dir()
        return super().is_folder(path)

    def _is_beside(self, name: str) -> bool:
        """Whether a top-level name means a module in the game's folders.

        Such a neighbour never hides a library, such as `random`.
        """
        self.take_python_path(self._python_path)
        if not name.isidentifier() or package_of(name):
            return False
        if name == "gamesrv" or name in sys.stdlib_module_names or self._is_library:
            return False
        PathFinder.invalidate_caches()
        folders = [str(self.origin / folder) for folder in self.files.search]
        beside = PathFinder.find_spec(name, folders)
        if beside is None:
            return False
        # A plain import may find the very same file, if the game's folder is on `sys.path`.
        elsewhere = importlib.util.find_spec(name)
        if elsewhere is not None and _file_of(elsewhere) != _file_of(beside):
            return False
        return bool(self.locate(name))

    def _add_late_imports(self) -> None:
        """Add the modules that are imported inside functions, which have not run yet.

        Also set `needs_folder` if no import statement names one of the captured modules.
        """
        done: set[str] = set()
        named = set(self._add_module(f"{self.package}.{self.files.module}"))
        while waiting := sorted(self.files.sources.keys() - done):
            for path in waiting:
                done.add(path)
                with suppress(SyntaxError, ImportError):
                    package = ".".join((self.package, *Path(path).parent.parts))
                    for name in imports_in(ast.parse(self.files.sources[path]), package):
                        named.update(self._add_module(name))
        # A module that no statement names may have been found by listing its folder.
        self.files.needs_folder = bool(done - named)

    def _add_module(self, name: str) -> list[str | None]:
        """Add a module of the game's and the packages above it, and return their paths.

        For a library's module, there are none.
        """
        parts = name.split(".")
        if parts[0] == self.package:
            parts = parts[1:]
        elif not self.is_own(parts[0]):
            return []
        # Locating a module reads its source, which adds it.
        return [self.locate(".".join(parts[: count + 1])) for count in range(len(parts))]

    def _count(self, path: Path) -> None:
        """Counts a file towards the game's size, once however often it is read."""
        size = path.stat().st_size
        counted_before = self.sizes.get(path, 0)
        self._bytes_left -= size - counted_before
        self.sizes[path] = size
        if self._bytes_left < 0:
            raise TooLarge(path)

    def _note(self, use: Use, given: Path) -> None:
        """Note one use of a path, as `watching_files` reports it."""
        as_named = Path(os.path.abspath(given))  # noqa: PTH100
        if self._is_behind_link(as_named):
            is_listed_dotfile = use is Use.LISTED and as_named.name.startswith(".")
            if not is_listed_dotfile:
                self._behind_links.append(as_named)
            return
        # A link to a file is part of the game's folder wherever it leads, so it is not resolved.
        has_no_name = given.name in ("", "..")
        path = given.resolve() if has_no_name else given.parent.resolve() / given.name
        cwd = None if given.is_absolute() else str(Path.cwd())
        # If any use counted from the working folder, that is remembered.
        self._uses[use, path] = cwd or self._uses.get((use, path))
        if use is Use.READ and self._is_data(path):
            self._count(path)

    def _is_behind_link(self, path: Path) -> bool:
        """Whether a path is, or lies in, a link from the game's folder to another folder."""
        if not self._own_name(path):
            return False
        folder = path if path.is_dir() else path.parent
        return folder.resolve() != folder

    def _own_name(self, path: Path) -> str | None:
        """A path as it counts from the game's folder, or None if it is not the game's."""
        if self._is_library:
            is_own = path.is_relative_to(self.origin / self.files.module.partition(".")[0])
        else:
            is_own = path.is_relative_to(self.origin) and not _is_installed(path)
        return path.relative_to(self.origin).as_posix() if is_own else None

    def _stored_name(self, path: Path) -> str | None:
        """As `_own_name`, but None for dotfiles, which often hold keys, and for bytecode."""
        name = self._own_name(path)
        if not name or is_hidden(name) or "__pycache__" in path.parts:
            return None
        return name

    def _is_data(self, path: Path) -> bool:
        return not _is_code(path) and bool(self._stored_name(path)) and path.is_file()

    def _add_data(self) -> None:
        """Add the data files that the game has read."""
        for (use, path), cwd in self._uses.items():
            if use is Use.READ and self._is_data(path):
                self.files.data[path.relative_to(self.origin).as_posix()] = self.read(path)
                self.files.needs_folder = True
                self.cwd = cwd or self.cwd

    def _add_listings(self) -> None:
        """Notes what the game saw but did not read, so that its copy can show the same."""
        listings = (path for use, path in self._uses if use in (Use.SEARCHED, Use.LISTED))
        has_listed_own_files = any(self._stored_name(path) for path in listings)
        if has_listed_own_files:
            self.files.needs_folder = True
        if not self.files.needs_folder:
            return
        seen: set[str] = set()
        for (use, path), cwd in self._uses.items():
            name = self._stored_name(path)
            if name and use is not Use.READ and os.path.exists(path):  # noqa: PTH110
                seen.add(f"{name}/" if path.is_dir() else name)
                self.cwd = cwd or self.cwd
        stored = {*self.files.sources, *self.files.data}
        folders = {f"{folder}/" for name in stored for folder in PurePosixPath(name).parents}
        self.listed = sorted(seen - stored - folders)

    def _add_outside(self) -> None:
        """Notes what the game used that is not stored, to which its copy must have links."""
        used = list(self.outside)
        for use, path in self._uses:
            if self._needs_link(use, path):
                used.append(str(path))
        for path in self._behind_links:
            if self._own_name(path) not in self.files.sources:
                used.append(str(path))
        self.outside = list(dict.fromkeys(used))

    def _needs_link(self, use: Use, path: Path) -> bool:
        """Whether this use of a path would fail in the game's copy, without a link to the path."""
        name = self._own_name(path)
        if name:
            # A missing dotfile counts too, since it may be there when the version next loads.
            is_dotfile = is_hidden(name) and use is not Use.LISTED
            is_script = use is Use.READ and path.suffix == ".py"
            return is_dotfile or (is_script and name not in self.files.sources)
        if path.is_relative_to(self.origin) or _is_installed(path) or _is_code(path):
            return False
        if use is Use.LISTED:
            # The listed folder gets a link as a whole, unless it holds the game's own folder.
            return self.origin.is_relative_to(path.parent)
        if use is Use.LOOKED_AT:
            return os.path.isfile(path)  # noqa: PTH113
        return True
