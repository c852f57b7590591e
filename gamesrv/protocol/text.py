"""What a line of users' text may hold. The server and the Python client share this rule."""

import re

import msgspec

#: Leaves room for the rest of a request in the server's line.
MOST_INPUT_BYTES = 900

# Whatever could move a terminal's cursor, break a line or turn text around.
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]")
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
# What a terminal sends for its arrow, editing and function keys, and around pasted text.
_KEYS = re.compile(r"\x1b[\[O][0-9;]*[A-HP-SZ~]")
# Control codes, which are a program's mistake, and surrogates, which UTF-8 cannot hold.
_NOT_TEXT = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")


def clean(text: str) -> str:
    """Make users' text into one line that is harmless to a terminal."""
    if not text.isprintable():
        text = _KEYS.sub("", text)
        text = _BREAKS.sub(" ", text)
        text = _CONTROLS.sub("", text)
    return text.strip()


def is_text(text: str) -> bool:
    """Whether a client may send these characters. The server may still `clean` some away."""
    return not _NOT_TEXT.search(text)


def check_input(given: object) -> str:
    """Gives an input as the game will get it, or raises ValueError if it cannot be one."""
    # Unlike str(), strip() gives the value of an Enum that is also a str, and not its name.
    stripped = given.strip() if isinstance(given, str) else ""
    text = clean(stripped) if is_text(stripped) else ""
    if not text:
        raise ValueError("An input is one line of text")
    if len(msgspec.json.encode(text)) > MOST_INPUT_BYTES:
        raise ValueError(f"An input has {MOST_INPUT_BYTES} bytes at most")
    return text
