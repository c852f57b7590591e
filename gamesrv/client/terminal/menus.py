"""The choices that lead from the lobby into a world."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

import attrs

from gamesrv.client import lobby
from gamesrv.client.client import Client
from gamesrv.client.terminal.screen import Line
from gamesrv.protocol.requests import Message

#: Does something, and gives the menu to show next, if any.
Action = Callable[[], "Menu | None"]


@attrs.define
class Menu:
    heading: str
    choices: list[tuple[str, Action]]
    chosen: int = 0

    def press(self, key: str) -> Action | None:
        if key in ("ArrowUp", "ArrowDown"):
            self.chosen = (self.chosen + (1 if key == "ArrowDown" else -1)) % len(self.choices)
        elif key == "Enter":
            return self.choices[self.chosen][1]
        elif key in tuple("123456789")[: len(self.choices)]:
            return self.choices[int(key) - 1][1]
        return None

    def lines(self, columns: int, rows: int) -> list[Line]:
        room = max(1, min(len(self.choices), rows - 2))
        paragraphs = (textwrap.fill(one, max(1, columns - 1)) for one in self.heading.split("\n\n"))
        heading = "\n\n".join(paragraphs).splitlines()[: max(1, rows - room - 1)]
        choices = [
            (f" {n + 1 if n < 9 else ' '}  {label} ", "reverse" if n == self.chosen else "")
            for n, (label, _) in enumerate(self.choices)
        ]
        first = max(0, self.chosen + 1 - room)
        return [*((line, "") for line in heading), ("", ""), *choices[first : first + room]]


def games_menu(client: Client, games: Sequence[Message], options: Sequence[str]) -> Menu:
    width = max(len(game["name"]) for game in games)
    choices: list[tuple[str, Action]] = [
        (f"{game['name']:{width}}  {game['summary']}", partial(game_menu, client, game, options))
        for game in games
    ]
    return Menu("Pick a game.", choices)


def game_menu(client: Client, game: Message, options: Sequence[str]) -> Menu:
    def host(*more: str, bots: str | None = None) -> None:
        lobby.host(client, game, [*options, *more], bots=bots)

    def watch(world: int) -> None:
        client.request("watch", world)

    def queue() -> Menu:
        client.request("match", game["name"])
        return Menu(f"Looking for an opponent at {game['name']}...", [("Stop looking", unqueue)])

    def unqueue() -> Menu:
        client.request("unmatch")
        return game_menu(client, game, options)

    choices: list[tuple[str, Action]] = []
    for seat in client.request("seats")["seats"] if game["correspondence"] else ():
        if seat["game"] == game["name"]:
            about = f"{'Your move' if seat['yours'] else 'Waiting'} in world {seat['world']}"
            label = " with ".join(filter(None, [about, ", ".join(seat["others"])]))
            choices.append((label, partial(lobby.join, client, seat["world"])))
    is_shared = game["seats"][-1] > 1
    if is_shared and game["bot"]:
        for level in "normal", "easy", "hard":
            choices.append((f"Play a bot: {level}", partial(host, bots=level)))
    if game["options"]["players"] == 1 or game["seats"][0] == 1:
        choices.append(("Play alone", partial(host, "players=1")))
    if is_shared:
        choices += [("Find an opponent", queue), ("Make a world for friends to join", host)]
    for world in client.request("worlds")["worlds"]:
        if world["game"] == game["name"] and not world["private"]:
            about = f"world {world['id']} ({world['phase']}, {world['players']} seated)"
            if world["open"]:
                choices.append((f"Join {about}", partial(lobby.join, client, world["id"])))
            else:
                choices.append((f"Watch {about}", partial(watch, world["id"])))
    return Menu(game["help"], choices)
