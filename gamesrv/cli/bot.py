"""Let a bot of yours play on a server.

BOT is a .py file with a function bot(view), or a program in any language that reads a line of
JSON and writes a move. It runs here, not on the server.
"""

import argparse
import math
import os
import sys
from pathlib import Path

from gamesrv.bots.file import BrokenBot
from gamesrv.bots.player import let_play
from gamesrv.bots.process import Allowance
from gamesrv.bots.program import program_of
from gamesrv.bots.queueing import Pauses, enter_queue, will_pass
from gamesrv.bots.runner import AMPLE, Runner, running
from gamesrv.cli._arguments import add_game_options, fail, positive
from gamesrv.cli._leaving import logged_in
from gamesrv.cli._login import add_login, world_password
from gamesrv.cli._signals import exiting_in_order
from gamesrv.client import Client, ClientError, Disconnected, RequestFailed, lobby
from gamesrv.client.plain import plain
from gamesrv.client.terminal.wording import event_text

_PASSWORD = "GAMESRV_PASSWORD"
_ALWAYS_SAID = (
    "start", "result", "roster", "said", "notice", "closed", "ejected", "disconnected",
    "reconnected",
)  # fmt: skip


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="GAME|WORLD", help="a game's name, or a world's number to join")
    add("bot", metavar="BOT", help="the bot's file or folder, or a command in quotes")
    add("--show", action="store_true", help="print the game's drawings and events too")
    about = "processor time for a move, as in a contest"
    add("--time", type=positive(float, most=3600), metavar="SECONDS", help=about)
    add("--memory", type=positive(int), metavar="MB", help="for the bot, as in a contest")
    add_game_options(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--matches", type=positive(int), default=1, metavar="N", help="how many to play; 1")
    about = "with --queue: play on without end, through outages and the bot's own faults"
    add("--forever", dest="matches", action="store_const", const=math.inf, help=about)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--level", choices=("easy", "normal", "hard"), help="play the server's bot; normal")
    add("--queue", action="store_true", help="queue for an opponent")
    add("--wait", action="store_true", help="make a world, and wait for others to join it")
    add_login(parser)


@exiting_in_order()
def run(args: argparse.Namespace) -> int:
    is_world = args.target.isdecimal()
    if is_world and (args.queue or args.wait or args.level):
        return fail("--level, --queue and --wait need a game's name, not a world's number")
    if args.options and (is_world or args.queue):
        return fail("Options are for a world that the bot makes, not one that it joins")
    if args.matches == math.inf and not args.queue:
        return fail("--forever needs --queue")
    if args.matches == math.inf and (args.user or args.register) and not os.getenv(_PASSWORD):
        return fail(f"With --forever, nobody is there to type a password again; set {_PASSWORD}")
    # The bot runs in its own folder.
    args.ca = args.ca and str(Path(args.ca).absolute())
    allowance = Allowance(args.time or AMPLE.seconds, args.memory or AMPLE.megabytes)
    try:
        program = program_of(args.bot)
        with running(program, allowance if args.time or args.memory else None) as bot:
            return _persist(bot, program.path.stem, args)
    except BrokenBot as broken:
        print(broken.details, end="", file=sys.stderr)
        return fail(f"{args.bot} {broken}")
    except (ClientError, OSError) as error:
        return fail(error)


def _persist(bot: Runner, name: str, args: argparse.Namespace) -> int:
    """In the queue, it waits out a limit. With --forever, it begins again after any trouble."""
    is_endless, pauses = args.matches == math.inf, Pauses(_say)
    while True:
        try:
            with logged_in(args, name) as client:
                args.user, args.register = args.user or args.register, None
                return _play(client, bot, _enter(client, args), args, pauses)
        except RequestFailed as error:
            if is_endless and error.code == "name_taken" and args.register:
                args.user, args.register = args.register, None
            elif args.queue and will_pass(error):
                pauses.wait(error)
            else:
                raise
        except ClientError as error:
            # A failed connection comes from log_in with a hint added.
            cause = error if isinstance(error, Disconnected) else error.__context__
            if not (is_endless and isinstance(cause, Disconnected)):
                raise
            pauses.wait(cause)
        except BrokenBot as broken:
            if not is_endless:
                raise
            print(broken.details, end="", file=sys.stderr)
            pauses.wait(f"{args.bot} {broken}")
        bot.next_match()


def _enter(client: Client, args: argparse.Namespace) -> str:
    """Gives the game's name."""
    if args.target.isdecimal():
        lobby.join(client, world := int(args.target), world_password())
        name: str = client.request("world", world)["world"]["game"]
    else:
        game = lobby.find_game(client, args.target)
        name = game["name"]
        if args.queue:
            enter_queue(client, name, _say)
            _say(f"{client.name} is in the queue for {name}")
            return name
        level = None if args.wait else args.level or "normal"
        world = lobby.host(client, game, args.options, bots=level)
    invitation = f"To play it: gamesrv play {world}"
    hint = invitation if args.wait else f"To watch: gamesrv play --watch {world}"
    _say(f"{client.name} plays {name} in world {world}. {hint}")
    return name


def _play(client: Client, bot: Runner, game: str, args: argparse.Namespace, pauses: Pauses) -> int:
    results, drawing = 0, ""
    # The world of the last result, until another match begins.
    finished: int | None = None
    for event in let_play(client, bot.ask):
        kind = event["event"]
        is_left_behind = kind == "closed" and event["world"] == finished
        if is_left_behind and args.queue:
            continue
        if is_left_behind and not args.target.isdecimal():
            # As when the match ended while the bot was away, and its seat went with it.
            _enter(client, args)
        elif kind == "search_ended" or (kind in ("ejected", "closed") and not args.queue):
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
            pauses.reset()
        if kind in ("result", "closed", "ejected") and not is_left_behind:
            bot.next_match()
        if args.queue and kind in ("result", "closed", "ejected"):
            enter_queue(client, game, _say)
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
