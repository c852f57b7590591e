"""Turns what telnet, nc or a program sends into lines. It does no I/O."""

import re

import attrs

# Telnet's commands, from RFC 854. Each follows an IAC, which means "interpret as command".
_IAC = 255
# These four negotiate the option whose number follows.
_DONT = 254
_DO = 253
_WONT = 252
_WILL = 251
# A subnegotiation begins with SB and ends with SE.
_SB = 250
_SE = 240
_ERASE_LINE = 248
_ERASE_CHARACTER = 247
_INTERRUPT = 244
_FIRST_COMMAND = 236
# This is no command, but the state after an IAC within a subnegotiation.
_SB_IAC = 1
_REFUSALS = {_DO: _WONT, _WILL: _DONT}

_BACKSPACES = b"\x08\x7f"
_CONTROL_C = 3

_LINE_ENDS = re.compile(b"[\r\n\0]+")
# An IAC, either backspace, or ^C.
_SPECIAL = re.compile(b"[\xff\x08\x7f\x03]")
_is_one_plain_line = re.compile(b"[ -~]+\n").fullmatch


class Overlong(bytes):
    """The start of a line that passed the limit. The rest of it is dropped."""


@attrs.define(eq=False, weakref_slot=False)
class LineDecoder:
    _limit: int
    #: The start of a line whose end has not come yet.
    _line: bytes = b""
    #: Within a telnet command, the byte that says what the next byte means. Otherwise 0.
    _command: int = 0
    #: Whether the rest of an overlong line is being dropped.
    _is_skipping: bool = False

    def is_whole_line(self, data: bytes) -> bool:
        """Whether this data is exactly one line of printable ASCII, which need not be fed."""
        is_within_line = self._line or self._command or self._is_skipping
        return not is_within_line and _is_one_plain_line(data) is not None

    def feed(self, data: bytes) -> tuple[list[bytes], bytes]:
        """Gives the lines that are now complete, blank ones aside, and what to answer telnet."""
        # What came earlier is not searched again, since a long line may come a byte at a time.
        earlier = self._line
        answer = b""
        if self._command or _SPECIAL.search(data):
            data, answer = self._edit(data)
            # The edited text begins with what came earlier.
            earlier = b""
        lines = _LINE_ENDS.split(data)
        lines[0] = earlier + lines[0]
        self._line = lines.pop()
        if self._is_skipping:
            if lines:
                # The first of these is the end of the overlong line.
                del lines[0]
                self._is_skipping = False
            else:
                self._line = b""
        if len(self._line) > self._limit:
            lines.append(self._line)
            self._line = b""
            self._is_skipping = True
        limit = self._limit
        lines = [line if len(line) <= limit else Overlong(line[:limit]) for line in lines if line]
        return lines, answer

    def _edit(self, data: bytes) -> tuple[bytes, bytes]:
        """Act on telnet's commands and on keys that a terminal has passed through.

        Gives the unfinished line followed by the new text, as edited, and what to answer telnet.
        """
        text = bytearray(self._line)
        answer = bytearray()
        # Nothing before this index can be erased.
        start = 0
        for byte in data:
            command = self._command
            self._command = 0
            if command == _IAC and byte >= _FIRST_COMMAND:
                if byte in (_SB, _WILL, _WONT, _DO, _DONT):
                    self._command = byte
                elif byte in (_INTERRUPT, _ERASE_LINE):
                    del text[start:]
                elif byte == _ERASE_CHARACTER:
                    _erase(text, start)
            elif _WILL <= command <= _DONT:
                # After ^C, telnet hides all output until its DO TIMING-MARK is answered.
                if command in _REFUSALS:
                    answer += bytes([_IAC, _REFUSALS[command], byte])
            elif command == _SB:
                # No option is ever agreed, so a subnegotiation's content is dropped.
                self._command = _SB_IAC if byte == _IAC else _SB
            elif command == _SB_IAC:
                self._command = 0 if byte == _SE else _SB
            elif byte == _IAC:
                self._command = _IAC
            elif byte in _BACKSPACES:
                _erase(text, start)
            elif byte == _CONTROL_C:
                del text[start:]
            else:
                text.append(byte)
                # A line that has passed the limit is refused, whatever is erased afterwards.
                if byte in b"\r\n\0" or len(text) - start > self._limit:
                    start = len(text)
        return bytes(text), bytes(answer)


def _erase(text: bytearray, start: int) -> None:
    """Remove the line's last character, however many bytes it has."""
    while len(text) > start:
        byte = text.pop()
        is_utf8_continuation = 0x80 <= byte < 0xC0
        if not is_utf8_continuation:
            return
