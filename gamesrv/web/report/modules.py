"""JavaScript modules as an import map, since a page that is a file may not import other files."""

import base64
import posixpath
import re
from collections.abc import Callable

_RELATIVE_IMPORT = re.compile(rb"""(\b(?:from|import)\s*\(?\s*["'`])(\.\.?/[^"'`\n]+)""")


def data_url(kind: str, data: bytes) -> str:
    return f"data:{kind.replace(' ', '')};base64,{base64.b64encode(data).decode()}"


def import_map(first: str, read: Callable[[str], bytes | None]) -> dict[str, str]:
    """Of a module such as "game/duel.js" and all that it imports, each under such a name."""
    found: dict[str, str] = {}

    def add(name: str) -> None:
        def rename(match: re.Match[bytes]) -> bytes:
            path = posixpath.join(posixpath.dirname(name), match[2].decode(errors="replace"))
            add(other := posixpath.normpath(path))
            return match[1] + other.encode()

        if name not in found and (source := read(name)) is not None:
            found[name] = ""
            found[name] = data_url("text/javascript", _RELATIVE_IMPORT.sub(rename, source))

    add(first)
    return found
