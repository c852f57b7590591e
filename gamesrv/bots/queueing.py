"""Keeps a bot in a queue, however long a limit or an outage lasts."""

import time
from collections.abc import Callable
from contextlib import suppress

from gamesrv.client.client import Client
from gamesrv.client.errors import RequestFailed

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 30.0


def will_pass(error: RequestFailed) -> bool:
    """Whether the same request may succeed later."""
    return error.is_passing or error.code in ("limit_reached", "server_full", "in_rated_match")


class Pauses:
    """Pauses that grow ever longer, so that a bot which waits does not add to the trouble."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._seconds = _FIRST_PAUSE

    def wait(self, cause: object) -> None:
        self._say(f"Waiting {self._seconds:g} s: {cause}")
        time.sleep(self._seconds)
        self._seconds = min(2 * self._seconds, _LONGEST_PAUSE)

    def reset(self) -> None:
        self._seconds = _FIRST_PAUSE


def enter_queue(client: Client, game: str, say: Callable[[str], None]) -> None:
    """Joins a game's queue, and tries again for as long as the refusals will pass.

    If the account is still in a rated match, as after the bot was killed, it returns to that.
    """
    pauses = Pauses(say)
    last_world = client.world["id"] if client.world else None
    # A try whose answer was cut short may have found a match, which another try would give up.
    while not client.world or client.world["id"] == last_world:
        try:
            client.request("match", game)
            return
        except RequestFailed as error:
            if not will_pass(error):
                raise
            if error.code == "in_rated_match" and _return_to_match(client, error):
                return
            pauses.wait(error)
        # Any request has the client read what came meanwhile, which may be a seat.
        with suppress(RequestFailed):
            client.request("id")


def _return_to_match(client: Client, refusal: RequestFailed) -> bool:
    """Joins the world that the refusal names, if it names one. Gives whether that worked."""
    world = refusal.fields.get("world")
    if world is None:
        return False
    try:
        client.request("join", str(world))
    except RequestFailed:
        return False
    return True
