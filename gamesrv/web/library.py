"""Joins the JavaScript client's sources into the one module that is served and packed.

They share one scope there, so no two may have the same name at their top. Run as a script, it
prints the module, and needs nothing installed.
"""

import re
import sys
from pathlib import Path

_SOURCES = Path(__file__).with_name("client")
_FROM = r' from "\./(\w+\.js)"'
_IMPORT = re.compile(rf"^(?:/\*\* @)?import {{[\w\s,]*}}{_FROM}(?:;| \*/)\n", re.MULTILINE)
_RUN_FIRST = re.compile(rf"{_FROM};")
_EXPORT = re.compile(r"^export (?!{)", re.MULTILINE)


def joined_library() -> bytes:
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_SOURCES / name).read_text("utf-8")
        for needed in _RUN_FIRST.findall(source):
            if needed not in sources:
                add(needed)
        # Only the index's `export { … }` is left.
        sources[name] = _RUN_FIRST.sub(";", _EXPORT.sub("", _IMPORT.sub("", source)))

    add("index.js")
    return "\n".join([sources.pop("index.js"), *sources.values()]).encode()


if __name__ == "__main__":
    sys.stdout.buffer.write(joined_library())
