"""Saves the titled blocks of code in the docs as their reader is told to."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def titled_blocks(page: str) -> list[tuple[str, str]]:
    """The title and the source of each block on a page that has a title."""
    return re.findall(r'```\w+ title="([^"]+)"\n(.*?)```', (DOCS / page).read_text(), re.S)


def save_block(folder: Path, title: str, source: str) -> None:
    """Write a block to the file that its title names.

    A title that goes on with ", above the game" or ", at the end" adds to that file.
    """
    name, _, place = title.partition(", ")
    path = folder / name
    if place == "above the game":
        above, _, game = path.read_text().rpartition("\n\n\n")
        source = f"{above}\n\n\n{source}\n\n{game}"
    elif place == "at the end":
        source = f"{path.read_text()}\n{source}"
    elif place:
        raise ValueError(f"The title {title!r} names no known place")
    path.parent.mkdir(exist_ok=True)
    path.write_text(source)
