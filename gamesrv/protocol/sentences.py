"""What the server says about itself, in a form that a client can put in its own words."""

from typing import Any

import msgspec


class Sentence(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that the server says: a code and fields for programs, and a text for people.

    Only the hint may say what to type. Each code needs a row in docs/protocol.md, and words in
    web/static/words.js.
    """

    #: It is empty if a game wrote the text, which every client then shows as it is.
    code: str
    text: str
    fields: dict[str, Any] = {}
    #: What a terminal shows right behind the text, such as "; to agree, use: rematch".
    hint: str = ""

    def __str__(self) -> str:
        """The sentence as a terminal shows it."""
        return self.text + self.hint

    def reworded(self, text: str, hint: str = "") -> "Sentence":
        """The same code and fields, with another text and hint."""
        return Sentence(self.code, text, self.fields, hint)


def quote(text: str) -> Sentence:
    """A game's own words."""
    return Sentence("", text)


def reason_for(refused: Exception) -> Sentence:
    """Why a seat or an input was refused. The server raises with a Sentence, a game with text."""
    if refused.args and isinstance(refused.args[0], Sentence):
        return refused.args[0]
    return quote(str(refused))
