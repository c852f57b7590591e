"""Turns what telnet, nc or a program sends into lines. It does no I/O."""

import re

import attrs

_IAC, _DONT, _DO, _WONT, _WILL, _SB, _SE = 255, 254, 253, 252, 251, 250, 240
_ERASE_LINE, _ERASE_CHARACTER, _INTERRUPT, _FIRST_COMMAND = 248, 247, 244, 236
# No byte, but the state after an IAC within a subnegotiation.
_SB_IAC = 1
_REFUSALS = {_DO: _WONT, _WILL: _DONT}
_BACKSPACES, _CONTROL_C = b"\x08\x7f", 3

_LINE_ENDS = re.compile(b"[\r\n\0]+")
_SPECIAL = re.compile(b"[\xff\x08\x7f\x03]")


class Overlong(bytes):
    """The start of a line that passed the limit. The rest of it is dropped."""


@attrs.define(eq=False, weakref_slot=False)
class LineDecoder:
    _limit: int
    _line: bytes = b""
    #: The byte of a telnet command that says what the next one means.
    _command: int = 0
    _is_skipping: bool = False

    def feed(self, data: bytes) -> tuple[list[bytes], bytes]:
        """The lines that are now complete, blank ones aside, and what to answer telnet."""
        # What came earlier is not searched again, since a long line may come a byte at a time.
        earlier, answer = self._line, b""
        if self._command or _SPECIAL.search(data):
            earlier, (data, answer) = b"", self._edit(data)
        lines = _LINE_ENDS.split(data)
        lines[0] = earlier + lines[0]
        self._line = lines.pop()
        if self._is_skipping:
            self._is_skipping = not lines
            lines, self._line = lines[1:], self._line if lines else b""
        if len(self._line) > self._limit:
            lines.append(self._line)
            self._line, self._is_skipping = b"", True
        limit = self._limit
        lines = [line if len(line) <= limit else Overlong(line[:limit]) for line in lines if line]
        return lines, answer

    def _edit(self, data: bytes) -> tuple[bytes, bytes]:
        """Act on telnet's commands and on keys that a terminal has passed through."""
        text, answer = bytearray(self._line), bytearray()
        start = 0
        for byte in data:
            command, self._command = self._command, 0
            if command == _IAC and byte >= _FIRST_COMMAND:
                self._command = byte if _SB <= byte < _IAC else 0
                if byte in (_INTERRUPT, _ERASE_LINE):
                    del text[start:]
                elif byte == _ERASE_CHARACTER:
                    _erase(text, start)
            elif _WILL <= command < _IAC:
                # After ^C, telnet hides all output until its DO TIMING-MARK is answered.
                if command in _REFUSALS:
                    answer += bytes([_IAC, _REFUSALS[command], byte])
            elif command == _SB:
                # Nothing was ever agreed, so its content is dropped.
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
    while len(text) > start and text.pop() & 0xC0 == 0x80:
        pass
