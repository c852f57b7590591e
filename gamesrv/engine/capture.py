"""Imports a game from disk, and notes which files that takes. No others are ever stored."""

import ast
import importlib.util
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from gamesrv.engine.importer import Files, Importer, modules_of, new_package, split_name
from gamesrv.engine.source_hash import imports_in

_GAMESRV = Path(__file__).resolve().parent.parent
#: By thread, the paths that have been opened for reading.
_opened: dict[int, list[str]] = {}
_is_listening = False


def _listen(event: str, args: tuple[Any, ...]) -> None:
    if event in ("open", "sqlite3.connect") and threading.get_ident() in _opened:
        is_written = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if not (is_written or isinstance(args[0], int)):
            _opened[threading.get_ident()].append(os.fsdecode(args[0]))


def _is_installed(path: Path) -> bool:
    homes = _GAMESRV, Path(sysconfig.get_path("stdlib"))
    is_library = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(is_library) or any(map(path.is_relative_to, homes))


class Capture(Importer):
    def __init__(self, folder: Path, files: Files) -> None:
        super().__init__(new_package(), files, folder, folder)
        #: The working folder, if a data file was named by a path that counts from it.
        self.cwd: str | None = None
        #: What else it has read or put on `sys.path`, libraries aside.
        self.outside: list[str] = []
        self._python_path: list[str] | None = None

    @classmethod
    def of_file(cls, path: Path) -> "Capture":
        """As with a script, it can import the files beside it. A package is imported whole."""
        folder = (path := path.resolve(strict=True)).parent
        parts = [] if path.stem == "__init__" else [re.sub(r"\W", "_", path.stem)]
        while (folder / "__init__.py").is_file() and "." not in folder.name:
            parts.insert(0, folder.name)
            folder = folder.parent
        entry = path.relative_to(folder)
        search = list(dict.fromkeys([entry.parent.as_posix(), "."]))
        own = parts[:1] if folder != path.parent else []
        return cls(folder, Files(".".join(parts), entry.as_posix(), search, own))

    @classmethod
    def of_module(cls, name: str) -> "Capture":
        """One that is installed, or else in the current folder."""
        top = name.partition(".")[0]
        spec = importlib.util.find_spec(top) or PathFinder.find_spec(top, [str(Path.cwd())])
        if not spec:
            raise ModuleNotFoundError(f"No module named {top!r}")
        [place, *_] = spec.submodule_search_locations or [str(spec.origin)]
        return cls(Path(place).parent.resolve(), Files(name, own_names=[top]))

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Afterwards, nothing more is read from disk."""
        global _is_listening
        if not _is_listening:
            sys.addaudithook(_listen)
            _is_listening = True
        _opened[threading.get_ident()] = []
        self._python_path = sys.path[:]
        try:
            yield
            self._add_late_imports()
            self.outside += [one for one in sys.path if one not in self._python_path]
            files = (getattr(one, "__file__", None) for one in modules_of(self.package).values())
            self.outside += [file for file in files if file and not file.endswith(".py")]
        finally:
            opened = _opened.pop(threading.get_ident())
            self._python_path = None
            self._add_data(opened)

    def is_own(self, name: str) -> bool:
        if self._python_path is not None and not super().is_own(name) and self._is_beside(name):
            self.files.own_names.append(name)
        return super().is_own(name)

    def source(self, path: str) -> bytes | None:
        is_new = self._python_path is not None and path not in self.files.sources
        if is_new and (self.origin / path).is_file():
            self.files.sources[path] = (self.origin / path).read_bytes()
        return super().source(path)

    def is_folder(self, path: str) -> bool:
        is_recording = self._python_path is not None
        return (self.origin / path).is_dir() if is_recording else super().is_folder(path)

    def _is_beside(self, name: str) -> bool:
        """A neighbour never hides a library, such as `random`."""
        self.take_python_path(self._python_path or sys.path)
        if not name.isidentifier() or split_name(name)[0]:
            return False
        if name == "gamesrv" or name in sys.stdlib_module_names or _is_installed(self.origin):
            return False
        PathFinder.invalidate_caches()
        folders = [str(self.origin / folder) for folder in self.files.search]
        if not (beside := PathFinder.find_spec(name, folders)):
            return False
        elsewhere = importlib.util.find_spec(name)
        places = {
            spec.origin and Path(spec.origin).resolve() for spec in (beside, elsewhere or beside)
        }
        return len(places) == 1 and bool(self.locate(name))

    def _add_late_imports(self) -> None:
        """Those inside functions, which have not run yet."""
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
        top, *rest = parts = name.split(".")
        inside = rest if top == self.package else parts if self.is_own(top) else []
        return [self.locate(".".join(inside[: count + 1])) for count in range(len(inside))]

    def _add_data(self, opened: list[str]) -> None:
        is_installed = _is_installed(self.origin)
        home = self.origin / self.files.module.partition(".")[0] if is_installed else self.origin
        for given in dict.fromkeys(opened):
            path = Path(given).parent.resolve() / Path(given).name
            is_own = path.is_relative_to(home) and (is_installed or not _is_installed(path))
            is_code = path.suffix in (".py", ".pyc") or path.parent.suffix.endswith("-info")
            if is_own and not is_code and path.is_file():
                self.files.data[path.relative_to(self.origin).as_posix()] = path.read_bytes()
                self.files.needs_folder = True
                self.cwd = self.cwd if Path(given).is_absolute() else str(Path.cwd())
            elif not (path.is_relative_to(self.origin) or _is_installed(path) or is_code):
                self.outside.append(str(path))
