"""A client's JSON requests, and which reply is the one that it waits for."""

from typing import Any

import msgspec

#: A request, a reply or an event, as JSON has it.
Message = dict[str, Any]
#: The `ref` of a request whose reply does not matter, even if it fails.
UNHEEDED = 0

decode_message = msgspec.json.Decoder(Message).decode


def request(command: str, /, *args: object, **keys: object) -> Message:
    """Without a `ref`, it is answered only if it fails."""
    return {"cmd": command, "args": [str(arg) for arg in args], **keys}


class Requests:
    """Replies come in the order of the requests, so the newest one's reply is the last of all."""

    def __init__(self) -> None:
        self._ref = UNHEEDED
        #: To the newest request. Empty until it has come.
        self.reply: Message = {}

    def ask(self, command: str, /, *args: object, **keys: object) -> Message:
        """Gives the request to send."""
        self._ref, self.reply = self._ref + 1, {}
        return {"ref": self._ref} | request(command, *args, **keys)

    def receive(self, message: Message) -> bool:
        """Whether it is the reply to the newest request."""
        if is_reply := "event" not in message and message.get("ref") == self._ref != UNHEEDED:
            self.reply = message
        return is_reply
