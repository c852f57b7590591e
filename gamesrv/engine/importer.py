"""Imports a game's modules under a package of their own, from sources held in memory.

So two games, or two versions of one, may each have a `rules.py`, and neither an edit nor a missing
folder reaches a version that is in use.
"""

import builtins
import importlib
import itertools
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import attrs

_PREFIX = "_gamesrv_"
_numbers = itertools.count()


def new_package() -> str:
    return f"{_PREFIX}{next(_numbers)}"


def split_name(module: str) -> tuple[str, str]:
    """A module's own package, or "" if it was imported plainly, and its name within that."""
    package, _, name = module.partition(".")
    return (package, name) if package.startswith(_PREFIX) else ("", module)


def is_bundled(module: str) -> bool:
    return module.startswith("gamesrv.games.")


def is_game_module(module: str) -> bool:
    return module.startswith(_PREFIX) or is_bundled(module)


def modules_of(package: str) -> dict[str, ModuleType]:
    """Those that have been imported, by their plain names."""
    inside = (name for name in list(sys.modules) if name.startswith(f"{package}."))
    return {split_name(name)[1]: sys.modules[name] for name in inside}


def unload(package: str) -> None:
    for name in modules_of(package):
        del sys.modules[f"{package}.{name}"]
    sys.modules.pop(package, None)


@attrs.define
class Files:
    """What it takes to import a game. Paths count from its folder. A stored format."""

    module: str
    #: That module's file, where its name does not tell.
    entry: str = ""
    #: The folders that `import` looks in, and the names that it finds there rather than elsewhere.
    search: list[str] = attrs.Factory(lambda: ["."])
    own_names: list[str] = attrs.Factory(list)
    sources: dict[str, bytes] = attrs.Factory(dict)
    data: dict[str, bytes] = attrs.Factory(dict)
    #: Whether it opens or lists files, which must then be on disk as they were.
    needs_folder: bool = False


class Importer:
    def __init__(self, package: str, files: Files, origin: Path, home: Path) -> None:
        """Tracebacks name files in `origin`, and `__file__` those in `home`."""
        self.package, self.files, self.origin, self.home = package, files, origin, home
        self.builtins = {**vars(builtins), "__import__": self._import}
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=partial(getattr, importlib)
        )

    def load(self) -> ModuleType:
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        spec = ModuleSpec(self.package, None, loader_state=self, is_package=True)
        sys.modules[self.package] = module_from_spec(spec)
        before = sys.path[:]
        try:
            return importlib.import_module(f"{self.package}.{self.files.module}")
        finally:
            self.take_python_path(before)

    def take_python_path(self, before: list[str]) -> None:
        """Folders of its own that a game puts on `sys.path` are for it alone."""
        for added in [one for one in sys.path if one not in before]:
            if (folder := Path(added).resolve()).is_relative_to(home := self.home.resolve()):
                sys.path.remove(added)
                if (name := folder.relative_to(home).as_posix()) not in self.files.search:
                    self.files.search.append(name)

    def is_own(self, name: str) -> bool:
        return name in self.files.own_names

    def source(self, path: str) -> bytes | None:
        return self.files.sources.get(path)

    def is_folder(self, path: str) -> bool:
        held = (*self.files.sources, *self.files.data)
        return any(one.startswith(f"{path}/") for one in held)

    def locate(self, name: str) -> str | None:
        """A module's file or, for a package without `__init__.py`, its folder."""
        if name == self.files.module and self.files.entry:
            return self.files.entry
        is_in_package = name.partition(".")[0] == self.files.module.partition(".")[0]
        folders = ["."] if is_in_package else self.files.search
        stems = [Path(folder, *name.split(".")).as_posix() for folder in folders]
        paths = (stem + ending for stem in stems for ending in ("/__init__.py", ".py"))
        found = next((path for path in paths if self.source(path) is not None), None)
        return found or next(filter(self.is_folder, stems), None)

    def spec(self, fullname: str) -> ModuleSpec | None:
        if not (path := self.locate(split_name(fullname)[1])):
            return None
        if self.source(path) is not None:
            loader = _Loader(fullname, str(self.home / path), self, path)
            return spec_from_file_location(fullname, loader.path, loader=loader)
        spec = ModuleSpec(fullname, None)
        spec.submodule_search_locations = [str(self.home / path)]
        return spec

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self.is_own(top):
            module = __import__(name, globals, locals, fromlist, level)
            return self._importlib if module is importlib else module
        module = __import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        def own(name: str) -> str:
            return f"{self.package}.{name}" if self.is_own(name.partition(".")[0]) else name

        return importlib.import_module(own(name), package and own(package))


class _Finder:
    @staticmethod
    def find_spec(
        fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package: Any = sys.modules.get(split_name(fullname)[0])
        importer: Importer | None = package and package.__spec__.loader_state
        return importer.spec(fullname) if importer else None


class _Loader(SourceFileLoader):
    def __init__(self, fullname: str, file: str, importer: Importer, path: str) -> None:
        super().__init__(fullname, file)
        self._importer, self._path, self.origin = importer, path, str(importer.origin / path)

    def get_data(self, path: str) -> bytes:
        source = self._importer.source(self._path) if path == self.path else None
        return super().get_data(path) if source is None else source

    def get_code(self, fullname: str | None) -> CodeType:
        # Never from bytecode on disk, which may be another version's.
        return self.source_to_code(self.get_data(self.path), self.origin)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._importer.builtins
        super().exec_module(module)
