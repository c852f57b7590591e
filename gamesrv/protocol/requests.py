"""A client's JSON requests, and which reply is the one that it waits for."""

from typing import Any

import msgspec

#: A request, a reply or an event, as JSON has it.
Message = dict[str, Any]
#: The `ref` of a request whose reply does not matter, even if it fails.
UNHEEDED = 0
# No server's limit on a line is lower.
_LEAST_LINE_BYTES = 128

decode_message = msgspec.json.Decoder(Message).decode


def request(command: str, /, *args: object, **keys: object) -> Message:
    """Make a request. One without a `ref` among its keys is answered only if it fails."""
    return {"cmd": command, "args": [str(arg) for arg in args], **keys}


class Requests:
    """Numbers a client's requests, and picks out the reply to the newest.

    Replies come in the order of the requests, so that reply is the last of all.
    """

    def __init__(self) -> None:
        self._ref = UNHEEDED
        self._asked: Message = {}
        #: The reply to the newest request, which is empty until it has come.
        self.reply: Message = {}

    def ask(self, command: str, /, *args: object, **keys: object) -> Message:
        """Give the request to send, and await its reply in place of any earlier one."""
        self._ref += 1
        self.reply = {}
        self._asked = {"ref": self._ref} | request(command, *args, **keys)
        return self._asked

    def receive(self, message: Message) -> bool:
        """Keep a message if it is the reply to the newest request, and say whether it is."""
        ref = message.get("ref")
        if ref is None and message.get("error") == "line_too_long":
            # The server has not read that line, so it cannot give its ref.
            is_reply = not self.reply and len(msgspec.json.encode(self._asked)) > _LEAST_LINE_BYTES
        else:
            is_reply = "event" not in message and ref == self._ref and ref != UNHEEDED
        if is_reply:
            self.reply = message
        return is_reply
