"""Which names could pass for each other, by the confusable skeletons of Unicode's UTS 39."""

import unicodedata

from confusable_homoglyphs.utils import load

from gamesrv.model.identity import name_key


def _prototypes() -> dict[int, str]:
    """A table for `str.translate`, from each character to the prototype of its look-alikes."""
    # The library puts left-to-right marks around right-to-left letters.
    mark = "\u200e"
    look_alikes: dict[str, set[str]] = {}
    for text, entries in load("confusables.json").items():
        others = {entry["c"].strip(mark) for entry in entries}
        look_alikes.setdefault(text.strip(mark), set()).update(others)

    # The library lists each pair in both directions, and does not say which is the prototype.
    # That is the longest text, then the one with the most look-alikes, then the lowest code point.
    def rank(text: str) -> tuple[int, int, int]:
        return len(text), len(look_alikes[text]), -ord(text[0])

    return {
        ord(text): max(text, *others, key=rank)
        for text, others in look_alikes.items()
        if len(text) == 1
    }


_PROTOTYPES = _prototypes()


def skeleton(text: str) -> str:
    """The text with each character replaced by its prototype, as UTS 39 defines it."""
    replaced = unicodedata.normalize("NFD", text).translate(_PROTOTYPES)
    return unicodedata.normalize("NFD", replaced)


def look_key(name: str) -> str:
    """A key that is the same for names that look alike, in any case.

    Accounts store it, so a change here needs a migration.
    """
    # Some letters are alike only as capitals and others only when small, so both are folded.
    key = skeleton(name_key(skeleton(name)))
    # A capital I looks like l, and is the same letter as i.
    return key.replace("i", "l")
