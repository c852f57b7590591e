"""JavaScript modules as an import map, since a page that is a file may not import other files."""

import base64
import posixpath
import re
from collections.abc import Callable

_RELATIVE_IMPORT = re.compile(rb"""(\b(?:from|import)\s*\(?\s*["'`])(\.\.?/[^"'`\n]+)""")


def data_url(kind: str, data: bytes) -> str:
    return f"data:{kind.replace(' ', '')};base64,{base64.b64encode(data).decode()}"


def import_map(first: str, read: Callable[[str], bytes | None]) -> dict[str, str]:
    """Map a module and all that it imports to data URLs, by names such as "game/duel.js".

    A data URL has no folder, so each relative import is rewritten to such a name.
    """
    found: dict[str, str] = {}

    def add(name: str) -> None:
        def rename(match: re.Match[bytes]) -> bytes:
            lead, relative_path = match.groups()
            path = posixpath.join(posixpath.dirname(name), relative_path.decode(errors="replace"))
            imported = posixpath.normpath(path)
            add(imported)
            return lead + imported.encode()

        if name in found:
            return
        source = read(name)
        if source is None:
            return
        # The name is entered before its imports are followed, so that a circle of them ends.
        found[name] = ""
        found[name] = data_url("text/javascript", _RELATIVE_IMPORT.sub(rename, source))

    add(first)
    return found
