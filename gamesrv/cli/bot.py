"""Let a bot of yours play on a server.

FILE defines a function bot(view), which returns a move. It runs here, not on the server.
"""

import argparse
import sys
from pathlib import Path

from gamesrv.cli._arguments import add_game_options, fail, positive
from gamesrv.cli._login import add_login, log_in, world_password
from gamesrv.client import Client, ClientError, RequestFailed, lobby
from gamesrv.client.bot_file import Bot, BrokenBot, load_bot
from gamesrv.client.bot_player import let_play
from gamesrv.client.plain import plain
from gamesrv.client.terminal.wording import event_text

_ALWAYS_SAID = (
    "start", "result", "roster", "said", "notice", "closed", "disconnected", "reconnected",
)  # fmt: skip


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="GAME|WORLD", help="a game's name, or a world's number to join")
    add("file", type=Path, metavar="FILE", help="the bot's .py file")
    add("--matches", type=positive(int), default=1, metavar="N", help="how many to play; 1")
    add("--show", action="store_true", help="print the game's drawings and events too")
    add_game_options(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--level", choices=("easy", "normal", "hard"), help="play the server's bot; normal")
    add("--queue", action="store_true", help="queue for an opponent")
    add("--wait", action="store_true", help="make a world, and wait for others to join it")
    add_login(parser)


def run(args: argparse.Namespace) -> int:
    is_world = args.target.isdecimal()
    if is_world and (args.queue or args.wait or args.level):
        return fail("--level, --queue and --wait need a game's name, not a world's number")
    if args.options and (is_world or args.queue):
        return fail("Options are for a world that the bot makes, not one that it joins")
    try:
        bot = load_bot(args.file)
        with log_in(args, args.file.stem) as client:
            return _play(client, bot, _enter(client, args), args)
    except BrokenBot as broken:
        print(broken.details, end="", file=sys.stderr)
        return fail(f"{args.file} {broken}")
    except ClientError as error:
        return fail(error)


def _enter(client: Client, args: argparse.Namespace) -> str:
    """Gives the game's name."""
    if args.target.isdecimal():
        lobby.join(client, world := int(args.target), world_password())
        name: str = client.request("world", world)["world"]["game"]
    else:
        game = lobby.find_game(client, args.target)
        name = game["name"]
        if args.queue:
            lobby.insist(client, "match", name)
            _say(f"{client.name} is in the queue for {name}")
            return name
        level = None if args.wait else args.level or "normal"
        world = lobby.host(client, game, args.options, bots=level)
    invitation = f"To play it: gamesrv play {world}"
    hint = invitation if args.wait else f"To watch: gamesrv play --watch {world}"
    _say(f"{client.name} plays {name} in world {world}. {hint}")
    return name


def _play(client: Client, bot: Bot, game: str, args: argparse.Namespace) -> int:
    results, drawing = 0, ""
    # The world of the last result, until another match begins.
    finished: int | None = None
    for event in let_play(client, bot):
        kind = event["event"]
        is_left_behind = kind == "closed" and event["world"] == finished
        if is_left_behind and args.queue:
            continue
        if is_left_behind and not args.target.isdecimal():
            # As when the match ended while the bot was away, and its seat went with it.
            _enter(client, args)
        elif kind == "ejected" or (kind == "closed" and not args.queue):
            return fail(event["text"])
        elif kind == "refused":
            _say(f"Refused: {event['message']}")
        elif kind == "state" and args.show and event["text"] != drawing:
            _say(drawing := event["text"])
        elif kind in _ALWAYS_SAID or args.show:
            _say(event_text(event))
        if kind == "start":
            finished = None
        elif kind == "result":
            results, finished = results + 1, event["world"]
            if results == args.matches:
                break
        if args.queue and kind in ("result", "closed"):
            lobby.insist(client, "match", game)
        # A restart forgets who has asked.
        elif not args.queue and finished and kind in ("result", "reconnected"):
            _ask_for_rematch(client)
    return 0


def _ask_for_rematch(client: Client) -> None:
    try:
        lobby.insist(client, "rematch")
    except RequestFailed as error:
        if client.world and error.code != "no_result":
            _say(str(error))


def _say(text: str) -> None:
    if text:
        print(plain(text), flush=True)
