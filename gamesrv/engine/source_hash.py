"""A hash of a module's source. Format 0001 named a version by it, so it must not change."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path

from gamesrv.engine.importer import modules_of, split_name


def source_hash(module: str, *, is_loose_file: bool = False) -> str:
    """Hash the source of a module, and of what it imports from its own folder or package."""
    package, first = split_name(module)
    modules = sys.modules | modules_of(package)
    digest = hashlib.blake2b(digest_size=8)
    home = Path(modules[first].__file__ or "").parent
    names = [first]
    # The list grows during the loop, as each module adds those that it imports.
    for name in names:
        path = Path(getattr(modules.get(name), "__file__", None) or "")
        is_in_package = not is_loose_file and name.partition(".")[0] == first.partition(".")[0]
        if path.suffix == ".py" and (path.parent == home or is_in_package):
            source = importlib.util.decode_source(path.read_bytes())
            digest.update(source.encode())
            _, parent = split_name(modules[name].__package__ or "")
            if is_loose_file and name == first:
                parent = ""
            imported = set(imports_in(ast.parse(source), parent))
            names += sorted(imported - set(names))
    return digest.hexdigest()


def imports_in(tree: ast.AST, package: str) -> Iterator[str]:
    """Each name that the import statements of a module in `package` could mean as a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield base
            yield from (f"{base}.{alias.name}" for alias in node.names)
