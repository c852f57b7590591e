"""Ways into a match that take more than one request."""

import time
from collections.abc import Sequence

from gamesrv.client.client import Client
from gamesrv.client.errors import ClientError, RequestFailed
from gamesrv.protocol.requests import Message
from gamesrv.protocol.situation import has_joined

_TRIES = 120
_PAUSE_SECONDS = 1


def insist(client: Client, command: str, *args: object) -> Message:
    """Make a request, and repeat it through an outage. It must do no harm if it is made twice."""
    for _ in range(_TRIES):
        try:
            return client.request(command, *args)
        except RequestFailed as error:
            if not error.is_passing:
                raise
        time.sleep(_PAUSE_SECONDS)
    return client.request(command, *args)


def find_game(client: Client, name: str) -> Message:
    games: dict[str, Message] = {game["name"]: game for game in client.request("games")["games"]}
    if name.casefold() not in games:
        raise ClientError(f"The server has no game {name}; it has {', '.join(games)}")
    return games[name.casefold()]


def game_of(client: Client, world: Message) -> Message:
    """Describe a world's game in the world's own version, which may be old or no longer served."""
    game: Message = client.request("games", world["game"], world["version"])["games"][0]
    return game


def join(client: Client, world: int, password: str = "") -> None:
    """Take a seat in a world. If none is free, which the server says only by an event, raise."""
    insist(client, "join", world, password)
    if not has_joined(str(world), client.world, client.picture):
        raise ClientError(f"World {world} has no free seat")


def host(client: Client, game: Message, options: Sequence[str], *, bots: str | None = None) -> int:
    """Make a world for two or more, and sit in it. `bots` is the level that fills the rest."""
    settings = {}
    for option in options:
        key, _, value = option.partition("=")
        settings[key] = value
    shared_sizes = [count for count in game["seats"] if count > 1]
    settings.setdefault("players", shared_sizes[0] if shared_sizes else game["seats"][0])
    if bots:
        # With players=1, the server seats bots by itself, at the level of this option.
        settings.setdefault("level", bots)
        bots = settings["level"]
    pairs = (f"{key}={value}" for key, value in settings.items())
    world: int = client.request("run", game["name"], *pairs)["world"]
    join(client, world, settings.get("password", ""))
    while bots and client.request("world", world)["world"]["phase"] == "waiting":
        client.request("bot", bots)
    return world
