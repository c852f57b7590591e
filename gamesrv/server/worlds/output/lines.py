"""Joins a view that is already encoded into the JSON line of a state or a frame."""

from msgspec import Raw
from msgspec.json import decode

from gamesrv.engine.drawings import drawing_of
from gamesrv.engine.match import Match
from gamesrv.game.encoding import to_json
from gamesrv.game.state import MOST_BYTES, sendable
from gamesrv.protocol.events import Frame, State

#: Stands for the `data` of an event that is yet to get it.
NO_DATA = Raw(b"")


def with_things(event: Frame | State, view: bytes) -> bytes:
    """The line of an event that has NO_DATA, with a space's view: `data`, `things` and the rest."""
    # The two objects are joined. The event loses its last key, and the view loses "{".
    return b"%b%b\n" % (to_json(event).removesuffix(b'"data":}'), view[1:])


def with_drawing(line: bytes, match: Match, seat: int | None, view: bytes) -> bytes:
    """Add the fields of a view's drawing to a JSON line."""
    drawing = to_json(drawing_of(type(match.game), decode(view), is_seated=seat is not None))
    check_drawing(match, drawing)
    return with_keys(line, drawing)


def with_keys(line: bytes, more: bytes) -> bytes:
    """Add the keys of a JSON object to a JSON line."""
    # The line loses "}\n", and the object loses "{".
    return b"%b,%b\n" % (line[:-2], more[1:])


def check_drawing(match: Match, drawing: bytes) -> None:
    """Raise if a drawing is too large to send. With a space, that is a seat that sees too much."""
    if match.sight and len(drawing) > MOST_BYTES:
        raise match.sight.too_much(len(drawing))
    sendable(drawing, "A drawing")
