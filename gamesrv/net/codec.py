"""Turns a line, text or JSON, into a request."""

from typing import Literal

import msgspec

from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Request
from gamesrv.protocol.signed import Turn
from gamesrv.protocol.text import clean


class _Referenced(msgspec.Struct):
    """The one field of a JSON request that is needed to answer it, even if the rest is wrong."""

    ref: int | str | None = None


class _Json(_Referenced, kw_only=True):
    cmd: str
    args: list[str] = []
    turn: Turn | None = None
    number: int | None = None
    world: int | None = None
    circle: str | None = None


class NumberedInput(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A `play` as the client libraries send it: with one argument and a number, and no `ref`."""

    cmd: Literal["play"]
    args: tuple[str]
    number: int
    turn: Turn | None = None


_decode = msgspec.json.Decoder(_Json).decode
#: Raises ValueError for any other line, which `parse` then reads.
decode_input = msgspec.json.Decoder(NumberedInput).decode


def parse(line: bytes) -> Request | None:
    """Gives a line's request, or None for a blank line. A bad line's request holds an error."""
    try:
        decoded = line.decode().lstrip("\ufeff \t")
    except UnicodeDecodeError:
        error = CommandError("bad_encoding", "That line is not UTF-8; set your terminal to UTF-8")
        return Request("", error=error)
    if decoded[:1] == "{":
        return _parse_json(decoded)
    words = clean(decoded).split(None, 1)
    if not words:
        return None
    return Request(words[0].lower(), words[1] if len(words) > 1 else "")


def too_long(limit: int, for_login: int) -> Request:
    """Gives the request that stands in for a line that was too long."""
    text = f"A line has {limit} bytes at most"
    if for_login > limit:
        text += f", or {for_login} for login"
    return Request("", error=CommandError("line_too_long", text))


def _parse_json(line: str) -> Request:
    try:
        parsed = _decode(line)
    except (msgspec.DecodeError, RecursionError) as problem:
        error = CommandError("bad_json", clean(f"Bad request: {problem}"))
        return Request("", is_json=True, ref=_salvage_ref(line), error=error)
    args = [clean(arg) for arg in parsed.args]
    while args and not args[-1]:
        args.pop()
    verb = clean(parsed.cmd).lower()
    return Request(
        verb, args, True, parsed.ref, parsed.turn, parsed.number, parsed.world, parsed.circle
    )


def _salvage_ref(line: str) -> int | str | None:
    try:
        return msgspec.json.decode(line, type=_Referenced).ref
    except (msgspec.DecodeError, RecursionError):
        return None
