"""The short acknowledgement, as the server writes it and a client reads it.

It is the line `[input,tick,held]`. The server holds it back to send it with the next frame, and
`held` says for how many milliseconds, so that the client can still measure the round trip.
"""

import msgspec

from gamesrv.protocol.requests import Message

#: A short ack begins with this, and nothing else that the server sends to a program does.
MARK = b"["
#: A short ack waits no longer for a frame. This is a little over a tick at 30 ticks a second.
MOST_HELD_SECONDS = 0.04

_decode = msgspec.json.Decoder(tuple[int, int, int]).decode


def short_ack(number: int, tick: int, held_seconds: float) -> bytes:
    return b"[%d,%d,%d]\n" % (number, tick, held_seconds * 1000)


def read_short_ack(line: bytes) -> Message:
    """Give a short ack as an `ack` event with `held` in seconds. Raises ValueError if it is bad."""
    number, tick, milliseconds = _decode(line)
    return {"event": "ack", "input": number, "tick": tick, "held": milliseconds / 1000}
