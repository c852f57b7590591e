"""A blocking client for the scripts that play move by move."""

from gamesrv.client.session import REPEAT_SECONDS
from gamesrv.load.streamed import StreamedInputs
from gamesrv.protocol.inputs import Inputs
from tests.support.launch import LineClient


class LinePlayer(LineClient):
    """A `LineClient` whose inputs are numbered, as the client libraries' are."""

    def __init__(self, port: int, *, source: str | None = None) -> None:
        super().__init__(port, source=source)
        self.inputs = Inputs(REPEAT_SECONDS)
        self.streamed = StreamedInputs(self.inputs, lambda line: self.send(line.decode()))

    def play(self, text: str, turn: int | None = None, *, wait: bool = False) -> None:
        """Send an input. With `wait`, return once it is saved, as the Python client does."""
        number = self.inputs.add(text, turn)
        self.streamed.send_pending()
        if wait:
            self.do("play", text, turn=turn, number=number)
