"""Splits what a server sends by TCP into lines and binary messages."""

from gamesrv.protocol import compact, things

_MARKS = compact.MARK + things.MARK


def split(data: bytes) -> tuple[list[bytes], bytes]:
    """Split a TCP stream into its whole messages and the rest. A binary message keeps its mark."""
    if compact.MARK not in data and things.MARK not in data:
        # What follows the last line end is not a whole line yet.
        *lines, rest = data.split(b"\n")
        return lines, rest
    messages = []
    at = 0
    while at < len(data):
        if data[at] in _MARKS:
            # The mark is followed by a length of 3 bytes, as `for_stream` writes it.
            start = at + 4
            end = start + int.from_bytes(data[at + 1 : start])
            if end > len(data):
                break
            messages.append(data[at : at + 1] + data[start:end])
            at = end
        else:
            end = data.find(b"\n", at)
            if end < 0:
                break
            messages.append(data[at:end])
            at = end + 1
    return messages, data[at:]
