"""Which names could pass for each other, by the confusable skeletons of Unicode's UTS 39."""

import unicodedata

from confusable_homoglyphs.utils import load

from gamesrv.model.identity import name_key


def _prototypes() -> dict[int, str]:
    """The library has Unicode's table in both directions, so a prototype is the hub of its kind."""
    # It has left-to-right marks around right-to-left letters.
    kin: dict[str, set[str]] = {}
    for one, others in load("confusables.json").items():
        kin.setdefault(one.strip("\u200e"), set()).update(o["c"].strip("\u200e") for o in others)

    def rank(text: str) -> tuple[int, int, int]:
        return len(text), len(kin[text]), -ord(text[0])

    return {ord(one): max(one, *kin[one], key=rank) for one in kin if len(one) == 1}


_PROTOTYPES = _prototypes()


def skeleton(text: str) -> str:
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_PROTOTYPES))


def look_key(name: str) -> str:
    """The same for names that look alike, in any case. Stored: a change needs a migration."""
    # Some letters are alike only as capitals, and others only when small. I is like l, and is i.
    return skeleton(name_key(skeleton(name))).replace("i", "l")
