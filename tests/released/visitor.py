"""What is asked of a release when its data is written, and of today's server in the tests."""

from tests.support.launch import LineClient
from tests.waiting import until

PASSWORD = "Its-aMe"


class Visitor(LineClient):
    def __init__(self, port):
        super().__init__(port)
        self.do("via", "tcp")
        self.do("drawings", "on")

    def latest(self, name):
        return next((one for one in reversed(self.events) if one["event"] == name), None)

    def look(self):
        self.do("look")
        # A command's events come before the next reply.
        self.do("id")
        return self.latest("state")

    def move(self, game):
        state = self.look()
        if game == "coins":
            self.request("play", "up")
        elif game == "puyo" and state["moves"]:
            self.request("play", "D")
        elif moves := state["moves"]:
            # Each seat chooses differently, or rps would be tied for ever.
            self.request("play", moves[state["seat"] % len(moves)], turn=state["turn"])

    def picture(self):
        """The first state that it has not read yet."""
        state = self.event("state")
        return {key: state[key] for key in ("seat", "turn", "tick", "data")}


def play_out(game, players):
    def result():
        for player in players:
            player.move(game)
        return players[0].latest("result")

    for player in players:
        player.request("ready")
    outcome = until(result)
    return {key: value for key, value in outcome.items() if key != "text"}


def reader(connect, token):
    """With no game channel, it does not return to a seat."""
    client = connect()
    client.do("via", "udp")
    if token:
        client.do("resume", token)
    return client


def without_countdowns(world):
    seats = [seat | {"expires": None} for seat in world["seats"]]
    return world | {"deadline": None, "seats": seats}


def come_back(connect, world):
    """Gives its players, and what a watcher and they were shown before its time ran again."""
    id, password = world["id"], world["password"]
    watcher = connect()
    watcher.do("guest", "watcher")
    watcher.do("watch", id, *password)
    shown = {
        "listing": without_countdowns(watcher.do("world", id)["world"]),
        "clock": watcher.look()["clock"],
        "watcher": watcher.picture(),
        "players": [],
    }
    watcher.do("leave")
    players = [connect() for _ in world["tokens"]]
    for player, token in zip(players, world["tokens"], strict=True):
        login = player.do("resume", token)
        if not login["seats"]:
            player.do("join", id, *password)
        shown["players"].append({"login": login, **player.picture()})
    return players, shown
