"""What a move on an 8 by 8 screen costs a server, against the same game with `draw` alone."""

import argparse
import statistics
from contextlib import ExitStack, closing

from rich.console import Console

from scripts.bench import boards
from scripts.bench.figures import Figure, table_of
from scripts.bench.line_player import LinePlayer
from scripts.bench.processes import Processes
from tests.support.launch import RunningServer


class Tables:
    """Matches of one game. All move at once, and so share commits as on a busy server."""

    def __init__(self, clients: list[LinePlayer], game: str, drawings: str) -> None:
        self._seats, self._turn = (clients[::2], clients[1::2]), 0
        for number, client in enumerate(clients):
            client.do("guest", f"{game}{number}")
            client.do("via", "tcp")
            client.do("drawings", drawings)
        for pair in zip(*self._seats, strict=True):
            world = pair[0].do("run", game)["world"]
            for client in pair:
                client.do("join", world)
            for client in pair:
                client.do("ready")

    def microseconds_a_move(self, server: Processes, turns: int) -> float:
        before = server.cpu_seconds()
        for _ in range(turns):
            move = boards.offered(self._turn)[self._turn % boards.MOVES]
            for client in self._seats[self._turn % 2]:
                client.play(move, self._turn)
            self._turn += 1
            for client in (*self._seats[0], *self._seats[1]):
                while client.event("state")["turn"] != self._turn:
                    pass
        return 1e6 * (server.cpu_seconds() - before) / turns / len(self._seats[0])


def measure(drawings: str, worlds: int, windows: int, turns: int) -> Figure:
    with RunningServer("--game", boards.__file__) as server, ExitStack() as stack:
        both = []
        for game in "drawn", "screened":
            clients = [
                stack.enter_context(closing(LinePlayer(server.port))) for _ in range(2 * worlds)
            ]
            both.append(Tables(clients, game, drawings))
        process = Processes([server.process.pid])
        # The first window warms up.
        _, *costs = [
            [one.microseconds_a_move(process, turns) for one in both] for _ in range(windows + 1)
        ]
    drawn, screened = zip(*costs, strict=True)
    figure = Figure(f"a screen, drawings {drawings}", "µs a move", statistics.median(screened))
    return figure.compared("draw alone", drawn, [ours / theirs for theirs, ours in costs], None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench.screens", description=__doc__)
    parser.add_argument("--worlds", type=int, default=50, help="of each game")
    parser.add_argument("--windows", type=int, default=7)
    parser.add_argument("--turns", type=int, default=20, help="in a window")
    args = parser.parse_args()
    figures = [measure(switch, args.worlds, args.windows, args.turns) for switch in ("on", "off")]
    Console(width=200).print(table_of(figures))


if __name__ == "__main__":
    main()
