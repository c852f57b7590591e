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
    """A name for one version's package, which nothing else in this process has."""
    return f"{_PREFIX}{next(_numbers)}"


def split_name(module: str) -> tuple[str, str]:
    """A module's version's package, or "" if it was imported plainly, and its name within that."""
    package, _, name = module.partition(".")
    if package.startswith(_PREFIX):
        return package, name
    return "", module


def package_of(module: str) -> str:
    """The package of a module's version, or "" if the module was imported plainly."""
    package, _ = split_name(module)
    return package


def is_bundled(module: str) -> bool:
    return module.startswith("gamesrv.games.")


def is_game_module(module: str) -> bool:
    return module.startswith(_PREFIX) or is_bundled(module)


def modules_of(package: str) -> dict[str, ModuleType]:
    """The modules of a package that have been imported, by their names within it."""
    inside = [name for name in list(sys.modules) if name.startswith(f"{package}.")]
    return {split_name(name)[1]: sys.modules[name] for name in inside}


def unload(package: str) -> None:
    for name in modules_of(package):
        del sys.modules[f"{package}.{name}"]
    sys.modules.pop(package, None)


@attrs.define
class Files:
    """What it takes to import a game, with paths that count from its folder. This is stored."""

    module: str
    #: That module's file, where its name does not tell.
    entry: str = ""
    #: The folders that `import` looks in.
    search: list[str] = attrs.Factory(lambda: ["."])
    #: The top-level names that `import` finds in those folders, rather than among the libraries.
    own_names: list[str] = attrs.Factory(list)
    sources: dict[str, bytes] = attrs.Factory(dict)
    data: dict[str, bytes] = attrs.Factory(dict)
    #: Whether the game opens or lists files, which must then be on disk as they were.
    needs_folder: bool = False


class Importer:
    """Imports one version's modules into its package. They get an `__import__` of their own."""

    def __init__(self, package: str, files: Files, origin: Path, home: Path) -> None:
        """Tracebacks will name files in the folder `origin`, and `__file__` those in `home`."""
        self.package = package
        self.files = files
        self.origin = origin
        self.home = home
        self.builtins = {**vars(builtins), "__import__": self._import}
        #: What the game gets for `import importlib`: the real one, but for `import_module`.
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=partial(getattr, importlib)
        )

    def load(self) -> ModuleType:
        """Import the game's module."""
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
        """Move the game's own folders that it has added to `sys.path` to its private search path.

        `before` is `sys.path` as it was. Other games must not find modules in those folders.
        """
        added = [entry for entry in sys.path if entry not in before]
        for entry in added:
            folder = Path(entry).resolve()
            home = self.home.resolve()
            if not folder.is_relative_to(home):
                continue
            sys.path.remove(entry)
            name = folder.relative_to(home).as_posix()
            if name not in self.files.search:
                self.files.search.append(name)

    def is_own(self, name: str) -> bool:
        """Whether a top-level name means a module of the game's, rather than a library."""
        return name in self.files.own_names

    def source(self, path: str) -> bytes | None:
        return self.files.sources.get(path)

    def is_folder(self, path: str) -> bool:
        held = (*self.files.sources, *self.files.data)
        return any(name.startswith(f"{path}/") for name in held)

    def locate(self, name: str) -> str | None:
        """A module's file or, for a package without `__init__.py`, its folder."""
        if name == self.files.module and self.files.entry:
            return self.files.entry
        is_in_package = name.partition(".")[0] == self.files.module.partition(".")[0]
        folders = ["."] if is_in_package else self.files.search
        stems = [Path(folder, *name.split(".")).as_posix() for folder in folders]
        for stem in stems:
            for path in (f"{stem}/__init__.py", f"{stem}.py"):
                if self.source(path) is not None:
                    return path
        for stem in stems:
            if self.is_folder(stem):
                return stem
        return None

    def spec(self, fullname: str) -> ModuleSpec | None:
        _, name = split_name(fullname)
        path = self.locate(name)
        if not path:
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
        """The `__import__` of the game's modules, which finds their own names in their package."""
        top = name.partition(".")[0]
        if level or not self.is_own(top):
            module = __import__(name, globals, locals, fromlist, level)
            return self._importlib if module is importlib else module
        module = __import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        """Does for `importlib.import_module` what `_import` does for the import statement."""

        def own(name: str) -> str:
            return f"{self.package}.{name}" if self.is_own(name.partition(".")[0]) else name

        return importlib.import_module(own(name), own(package) if package else package)


def importer_of(module: str) -> Importer | None:
    """The importer of a module's version, or None if the module belongs to no loaded version."""
    package = sys.modules.get(package_of(module))
    if package is None or package.__spec__ is None:
        return None
    importer: Importer | None = package.__spec__.loader_state
    return importer


class _Finder:
    """The entry in `sys.meta_path` that hands each version's modules to its `Importer`."""

    @staticmethod
    def find_spec(
        fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        importer = importer_of(fullname)
        return importer.spec(fullname) if importer else None


class _Loader(SourceFileLoader):
    """Runs one module from the source that an `Importer` holds."""

    def __init__(self, fullname: str, file: str, importer: Importer, path: str) -> None:
        super().__init__(fullname, file)
        self._importer = importer
        #: The module's file, counting from the game's folder.
        self._path = path
        #: The module's file as its author knows it.
        self.origin = str(importer.origin / path)

    def get_data(self, path: str) -> bytes:
        source = self._importer.source(self._path) if path == self.path else None
        return super().get_data(path) if source is None else source

    def get_code(self, fullname: str | None) -> CodeType:
        # Bytecode on disk is never used, since it may be another version's.
        return self.source_to_code(self.get_data(self.path), self.origin)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._importer.builtins
        super().exec_module(module)
