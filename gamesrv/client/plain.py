"""Text from elsewhere, made safe for a terminal."""

import unicodedata

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
#: Emoji and several scripts need these.
_JOINERS = "\u200c\u200d"


def plain(text: str) -> str:
    """Remove whatever could move the cursor or turn text around, except for line ends."""
    return "".join(
        character
        for character in text.expandtabs()
        if character in f"\n{_JOINERS}" or unicodedata.category(character) not in _UNSAFE
    )
