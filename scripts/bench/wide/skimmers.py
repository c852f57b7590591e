"""Clients that count frames and updates without reading them, since one core could not."""

from gamesrv.load.client import Client, Endpoint
from gamesrv.load.counts import Counts
from gamesrv.load.crowd import BATCH, Guests, answered
from gamesrv.load.player import MakePlayer
from gamesrv.load.poller import Poller
from gamesrv.protocol.compact import MARK
from gamesrv.protocol.requests import Message
from gamesrv.protocol.things_reader import ThingsReader
from scripts.bench.unread_scene import UnreadScene


class Skimmer(Client):
    def __init__(
        self, poller: Poller, endpoint: Endpoint, counts: Counts, make_player: MakePlayer
    ) -> None:
        super().__init__(poller, endpoint, counts, make_player)
        self.has_frame = False
        # A space's updates are still put in order, since by UDP each comes twice.
        self._things = ThingsReader(UnreadScene)

    def _receive_streamed(self, message: bytes, now: float) -> None:
        if message[:1] == MARK:
            self._count()
        else:
            super()._receive_streamed(message, now)

    def _receive_datagram(self, message: bytes, now: float) -> None:
        if message[:1] == MARK:
            self._count()
            if message[1] % 2 and self.datagrams:
                self.datagrams.send_receipt(int.from_bytes(message[1:5], "little"), now)
        else:
            super()._receive_datagram(message, now)

    def _receive(self, line: bytes, now: float, *, is_datagram: bool = False) -> None:
        if line.startswith(b'{"event":"frame",'):
            self._count()
        else:
            super()._receive(line, now, is_datagram=is_datagram)

    def _show_things(self, frames: list[Message], now: float) -> None:
        for frame in frames:
            self.player.see_tick(frame["tick"], now)
            self._count()
        # The player is shown only the tick, but a lost update is still asked for.
        super()._show_things([], now)

    def _count(self) -> None:
        self.player.counts.updates += 1
        self.has_frame = True


class Skimmers(Guests):
    """The first to come is a witness, who decodes every frame and has counts of their own."""

    witness: Client | None = None

    @property
    def seated(self) -> list[Client]:
        return [client for table in self.tables.values() for client in table]

    def audience(self, count: int) -> list[Client]:
        clients: list[Client] = []
        while len(clients) < count:
            numbers = range(len(clients), min(count, len(clients) + BATCH))
            clients += [self._guest(self._place(0, 0), f"watcher{n}") for n in numbers]
            answered(self.poller, clients[numbers.start :])
        return clients

    def watch(self, clients: list[Client], world: int) -> None:
        self._insist(dict.fromkeys(clients, ("watch", world)), "handshake_required")

    def await_frames(self, clients: list[Client]) -> None:
        waiting = [one for one in clients if isinstance(one, Skimmer)]

        def is_done() -> bool:
            while waiting and waiting[-1].has_frame:
                waiting.pop()
            return not waiting

        self.poller.until(is_done, "everyone's first frame")

    def _connect(self, endpoint: Endpoint) -> Client:
        if self.witness:
            return Skimmer(self.poller, endpoint, self.counts, self.workload.make_player)
        self.witness = Client(self.poller, endpoint, Counts(), self.workload.make_player)
        return self.witness
