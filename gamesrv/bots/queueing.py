"""Keeps a bot in a queue, however long a limit or an outage lasts."""

import re
import time
from collections.abc import Callable
from contextlib import suppress

from gamesrv.client.client import Client
from gamesrv.client.errors import RequestFailed

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0


def will_pass(error: RequestFailed) -> bool:
    return error.is_passing or error.code in ("limit_reached", "server_full", "in_rated_match")


class Pauses:
    """Ever longer, so that a bot which waits does not add to the trouble."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._seconds = say, _FIRST_PAUSE

    def wait(self, cause: object) -> None:
        self._say(f"Waiting {self._seconds:g} s: {cause}")
        time.sleep(self._seconds)
        self._seconds = min(2 * self._seconds, _LONGEST_PAUSE)

    def reset(self) -> None:
        self._seconds = _FIRST_PAUSE


def enter_queue(client: Client, game: str, say: Callable[[str], None]) -> None:
    """Or returns to a match that the account still owes, as after the bot was killed."""
    pauses = Pauses(say)
    last = client.world and client.world["id"]
    # A try whose answer was cut short may have found a match, which another try would give up.
    while not client.world or client.world["id"] == last:
        try:
            client.request("match", game)
            return
        except RequestFailed as error:
            if not will_pass(error):
                raise
            with suppress(RequestFailed):
                if error.code == "in_rated_match" and (owed := re.search(r"\d+$", str(error))):
                    client.request("join", owed[0])
                    return
            pauses.wait(error)
        with suppress(RequestFailed):
            client.request("id")
