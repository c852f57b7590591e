"""Joins the JavaScript client's sources into the one module that is served and packed.

They share one scope there, so no two may define the same name at their top level. Run as a script,
this file prints the module, and needs nothing installed.
"""

import re
import sys
from pathlib import Path

_SOURCES = Path(__file__).with_name("client")
_FROM = r' from "\./(\w+\.js)"'
# A whole import, either a real one or one of types in a comment.
_IMPORT = re.compile(rf"^(?:/\*\* @)?import {{[\w\s,]*}}{_FROM}(?:;| \*/)\n", re.MULTILINE)
# The end of a real import or a re-export, which names a file that must run first.
_RUN_FIRST = re.compile(rf"{_FROM};")
# The word `export` before a definition.
_EXPORT = re.compile(r"^export (?!{)", re.MULTILINE)


def joined_library() -> bytes:
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_SOURCES / name).read_text("utf-8")
        for needed in _RUN_FIRST.findall(source):
            if needed not in sources:
                add(needed)
        source = _IMPORT.sub("", source)
        source = _EXPORT.sub("", source)
        # Only the index's `export { … }` is left, and it no longer needs its `from`.
        sources[name] = _RUN_FIRST.sub(";", source)

    add("index.js")
    index = sources.pop("index.js")
    return "\n".join([index, *sources.values()]).encode()


if __name__ == "__main__":
    sys.stdout.buffer.write(joined_library())
