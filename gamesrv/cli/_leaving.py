"""What becomes of a seat when `play` or `bot` ends."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from gamesrv.bots.file import BrokenBot
from gamesrv.cli._login import log_in
from gamesrv.client import Client


@contextmanager
def logged_in(args: argparse.Namespace, usual_name: str) -> Iterator[Client]:
    """Gives a client that leaves its match when the command is done, after ^C, or at a bot's fault.

    Any other ending, such as a closed terminal or SIGTERM, leaves an account its seat to return to.
    A guest cannot return, so their rivals are spared the wait.
    """
    client = log_in(args, usual_name)
    keep_seat = False
    try:
        yield client
    except BaseException as error:
        gives_up = isinstance(error, KeyboardInterrupt | BrokenBot)
        keep_seat = not (gives_up or client.is_guest)
        raise
    finally:
        client.close(keep_seat=keep_seat)
