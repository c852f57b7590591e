"""Recognises the commonest request by far, a lone and plain `play`, without the general codecs.

Anything else, or anything in doubt, takes the general path.
"""

import re

from websockets.frames import apply_mask  # type: ignore[attr-defined]

# The input is printable ASCII with no quote or backslash, and no space at either end.
_PLAY = (
    rb'\{(?:"ref": ?null, ?)?"cmd": ?"play", ?"args": ?\["(?! )([ !#-\[\]-~]{1,64})(?<! )"\]'
    rb'(?:, ?"turn": ?(0|[1-9][0-9]{0,9}))?\}'
)
#: Each gives the input and the turn, if all of the bytes are one such request.
match_line = re.compile(_PLAY + rb"\r?\n").fullmatch
_match_message = re.compile(_PLAY).fullmatch

_WHOLE_TEXT, _MASKED, _HEADER_BYTES, _SHORT = 0x81, 0x80, 6, 126


def match_websocket_frame(data: bytes) -> re.Match[bytes] | None:
    size = len(data) - _HEADER_BYTES
    if 0 < size < _SHORT and data[0] == _WHOLE_TEXT and data[1] == _MASKED + size:
        return _match_message(apply_mask(data[_HEADER_BYTES:], data[2:_HEADER_BYTES]))
    return None
