"""A game's default version, since authors forget to change one."""

import ast
import functools
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path


@functools.cache
def source_hash(module: str) -> str:
    """Covers the module and what it imports from its own folder."""
    digest = hashlib.blake2b(digest_size=8)
    home = Path(sys.modules[module].__file__ or "").parent
    names = [module]
    for name in names:
        path = Path(getattr(sys.modules.get(name), "__file__", None) or "")
        is_in_package = name.partition(".")[0] == module.partition(".")[0]
        if path.suffix == ".py" and (path.parent == home or is_in_package):
            source = importlib.util.decode_source(path.read_bytes())
            digest.update(source.encode())
            tree = ast.parse(source)
            names += sorted(set(_imports(tree, sys.modules[name].__package__)) - set(names))
    return digest.hexdigest()


def _imports(tree: ast.AST, package: str | None) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
