"""Put a game on your own server under load, and measure its delays.

Guests fill worlds, send inputs at random and ask for rematches. The worlds are closed at the
end, and the finished matches stay in the history. Start the server with --trust and this
machine's address, or its limits will turn a large load away.
"""

import argparse
import sys

from gamesrv.cli._arguments import positive
from gamesrv.client.plain import plain
from gamesrv.load.client import TRANSPORTS, Endpoint
from gamesrv.load.failure import LoadFailed
from gamesrv.load.trial import Trial


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game")
    parser.add_argument(
        "options", nargs="*", metavar="key=value", help="options for each world, as for `run`"
    )
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument(
        "--port", type=positive(int, 65535), help="by default 9999, or for websocket 9998"
    )
    parser.add_argument(
        "--transport",
        choices=TRANSPORTS,
        default="signed",
        help="signed UDP by default. udp sends what `nc -u` does, and the rest what libraries do",
    )
    parser.add_argument("--clients", type=positive(int, 20_000), default=100, help="100 by default")
    parser.add_argument(
        "--players", type=positive(int, 1000), help="people in a world; by default the game's own"
    )
    parser.add_argument("--seconds", type=positive(int, 3600), default=10, help="10 by default")
    parser.add_argument(
        "--rate",
        type=positive(int, 100),
        help="each client's inputs a second; by default 5, or one a tick in an action game",
    )
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        help="an input to choose from; repeat it for more. By default, the game's controls",
    )


def run(args: argparse.Namespace) -> int:
    port = args.port or (9998 if args.transport == "websocket" else 9999)
    trial = Trial(
        endpoint=Endpoint(args.host, port, args.transport),
        game=args.game,
        options=args.options,
        clients=args.clients,
        players=args.players,
        inputs=args.input,
        rate=args.rate,
        seconds=args.seconds,
    )
    try:
        trial.run()
    except (LoadFailed, OSError) as error:
        print(plain(str(error)), file=sys.stderr)
        return 1
    return 0
