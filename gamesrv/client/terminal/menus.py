"""The choices that lead from the lobby into a world."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

import attrs

from gamesrv.client import lobby
from gamesrv.client.client import Client
from gamesrv.client.terminal.screen import BLANK, Line, unstyled
from gamesrv.protocol.requests import Message

#: Does something, and gives the menu to show next, if any.
Action = Callable[[], "Menu | None"]
#: A label, and what choosing it does.
Choice = tuple[str, Action]
#: The keys that pick the first choices.
_DIGITS = tuple("123456789")


@attrs.define
class Menu:
    heading: str
    choices: list[Choice]
    chosen: int = 0

    def press(self, key: str) -> Action | None:
        """Move the highlight for an arrow key, or give the action that the key picks."""
        if key in ("ArrowUp", "ArrowDown"):
            step = 1 if key == "ArrowDown" else -1
            self.chosen = (self.chosen + step) % len(self.choices)
            return None
        if key == "Enter":
            index = self.chosen
        elif key in _DIGITS[: len(self.choices)]:
            index = _DIGITS.index(key)
        else:
            return None
        _, action = self.choices[index]
        return action

    def lines(self, columns: int, rows: int) -> list[Line]:
        """Lay the menu out. Where rows are short, the heading is cut and the choices scroll."""
        choice_rows = max(1, min(len(self.choices), rows - 2))
        heading_rows = max(1, rows - choice_rows - 1)
        width = max(1, columns - 1)
        paragraphs = [textwrap.fill(paragraph, width) for paragraph in self.heading.split("\n\n")]
        heading = "\n\n".join(paragraphs).splitlines()[:heading_rows]
        choices = []
        for index, (label, _) in enumerate(self.choices):
            digit = _DIGITS[index] if index < len(_DIGITS) else " "
            style = "reverse" if index == self.chosen else ""
            choices.append((f" {digit}  {label} ", style))
        first = max(0, self.chosen + 1 - choice_rows)
        return [*unstyled(heading), BLANK, *choices[first : first + choice_rows]]


def games_menu(client: Client, games: Sequence[Message], options: Sequence[str]) -> Menu:
    width = max(len(game["name"]) for game in games)
    choices: list[Choice] = [
        (f"{game['name']:{width}}  {game['summary']}", partial(game_menu, client, game, options))
        for game in games
    ]
    return Menu("Pick a game.", choices)


def game_menu(client: Client, game: Message, options: Sequence[str]) -> Menu:
    """Make the menu of the ways to play or watch one game."""

    def host(*more: str, bots: str | None = None) -> None:
        lobby.host(client, game, [*options, *more], bots=bots)

    def queue() -> Menu:
        client.request("match", game["name"])
        return Menu(f"Looking for an opponent at {game['name']}...", [("Stop looking", unqueue)])

    def unqueue() -> Menu:
        client.request("unmatch")
        return game_menu(client, game, options)

    choices = _own_seats(client, game) if game["correspondence"] else []
    is_shared = game["seats"][-1] > 1
    if is_shared and game["bot"]:
        for level in "normal", "easy", "hard":
            choices.append((f"Play a bot: {level}", partial(host, bots=level)))
    if game["options"]["players"] == 1 or game["seats"][0] == 1:
        choices.append(("Play alone", partial(host, "players=1")))
    if is_shared:
        choices += [("Find an opponent", queue), ("Make a world for friends to join", host)]
    choices += _public_worlds(client, game)
    return Menu(game["help"], choices)


def _own_seats(client: Client, game: Message) -> list[Choice]:
    """Offer to return to each of the player's matches of this game by correspondence."""
    choices: list[Choice] = []
    for seat in client.request("seats")["seats"]:
        if seat["game"] == game["name"]:
            status = "Your move" if seat["yours"] else "Waiting"
            label = f"{status} in world {seat['world']}"
            if others := ", ".join(seat["others"]):
                label += f" with {others}"
            choices.append((label, partial(lobby.join, client, seat["world"])))
    return choices


def _public_worlds(client: Client, game: Message) -> list[Choice]:
    """Offer to join each open world of this game, and to watch each of the others."""

    def watch(world: int) -> None:
        client.request("watch", world)

    choices: list[Choice] = []
    for world in client.request("worlds")["worlds"]:
        if world["game"] == game["name"] and not world["private"]:
            about = f"world {world['id']} ({world['phase']}, {world['players']} seated)"
            if world["open"]:
                choices.append((f"Join {about}", partial(lobby.join, client, world["id"])))
            else:
                choices.append((f"Watch {about}", partial(watch, world["id"])))
    return choices
