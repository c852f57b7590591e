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
    """Without a `ref`, it is answered only if it fails."""
    return {"cmd": command, "args": [str(arg) for arg in args], **keys}


class Requests:
    """Replies come in the order of the requests, so the newest one's reply is the last of all."""

    def __init__(self) -> None:
        self._ref = UNHEEDED
        self._asked: Message = {}
        #: To the newest request. Empty until it has come.
        self.reply: Message = {}

    def ask(self, command: str, /, *args: object, **keys: object) -> Message:
        """Gives the request to send."""
        self._ref, self.reply = self._ref + 1, {}
        self._asked = {"ref": self._ref} | request(command, *args, **keys)
        return self._asked

    def receive(self, message: Message) -> bool:
        """Whether it is the reply to the newest request."""
        is_reply = "event" not in message and message.get("ref") == self._ref != UNHEEDED
        if message.get("error") == "line_too_long" and message.get("ref") is None:
            # The server has not read it, nor its ref.
            is_reply = not self.reply and len(msgspec.json.encode(self._asked)) > _LEAST_LINE_BYTES
        if is_reply:
            self.reply = message
        return is_reply
