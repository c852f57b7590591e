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
#: The events that are printed even without --show.
_ALWAYS_SAID = (
    "start", "result", "roster", "said", "notice", "closed", "ejected", "disconnected",
    "reconnected",
)  # fmt: skip


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="GAME|WORLD", help="a game's name, or a world's number to join"
    )
    parser.add_argument(
        "bot", metavar="BOT", help="the bot's file or folder, or a command in quotes"
    )
    parser.add_argument(
        "--show", action="store_true", help="print the game's drawings and events too"
    )
    parser.add_argument(
        "--time",
        type=positive(float, most=3600),
        metavar="SECONDS",
        help="processor time for a move, as in a contest",
    )
    parser.add_argument(
        "--memory", type=positive(int), metavar="MB", help="for the bot, as in a contest"
    )
    add_game_options(parser)
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--matches",
        type=positive(int),
        default=1,
        metavar="N",
        help="how many to play; 1 by default",
    )
    length.add_argument(
        "--forever",
        dest="matches",
        action="store_const",
        const=math.inf,
        help="with --queue: play on without end, through outages and the bot's own faults",
    )
    rivals = parser.add_mutually_exclusive_group()
    rivals.add_argument(
        "--level",
        choices=("easy", "normal", "hard"),
        help="play the server's bot; normal by default",
    )
    rivals.add_argument("--queue", action="store_true", help="queue for an opponent")
    rivals.add_argument(
        "--wait", action="store_true", help="make a world, and wait for others to join it"
    )
    add_login(parser)


@exiting_in_order()
def run(args: argparse.Namespace) -> int:
    is_world = args.target.isdecimal()
    is_endless = args.matches == math.inf
    if is_world and (args.queue or args.wait or args.level):
        return fail("--level, --queue and --wait need a game's name, not a world's number")
    if args.options and (is_world or args.queue):
        return fail("Options are for a world that the bot makes, not one that it joins")
    if is_endless and not args.queue:
        return fail("--forever needs --queue")
    if is_endless and (args.user or args.register) and not os.getenv(_PASSWORD):
        return fail(f"With --forever, nobody is there to type a password again; set {_PASSWORD}")
    if args.ca:
        # This process may move to the bot's folder.
        args.ca = str(Path(args.ca).absolute())
    allowance = None
    if args.time or args.memory:
        allowance = Allowance(args.time or AMPLE.seconds, args.memory or AMPLE.megabytes)
    try:
        program = program_of(args.bot)
        with running(program, allowance) as bot:
            return _persist(bot, program.path.stem, args)
    except BrokenBot as broken:
        print(broken.details, end="", file=sys.stderr)
        return fail(f"{args.bot} {broken}")
    except (ClientError, OSError) as error:
        return fail(error)


def _persist(bot: Runner, name: str, args: argparse.Namespace) -> int:
    """Logs in and plays, and gives the exit status.

    With --queue, it begins again after a refusal that will pass. With --forever, it also does so
    after a failed connection or a fault of the bot's.
    """
    is_endless = args.matches == math.inf
    pauses = Pauses(_say)
    while True:
        try:
            with logged_in(args, name) as client:
                _register_no_more(args)
                game = _enter(client, args)
                return _play(client, bot, game, args, pauses)
        except RequestFailed as error:
            if is_endless and error.code == "name_taken" and args.register:
                _register_no_more(args)
            elif args.queue and will_pass(error):
                pauses.wait(error)
            else:
                raise
        except ClientError as error:
            # `log_in` wraps a failed connection in another error, in order to add a hint.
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


def _register_no_more(args: argparse.Namespace) -> None:
    """Turns --register into --user for later logins, now that the account exists."""
    if args.register:
        args.user = args.register
    args.register = None


def _enter(client: Client, args: argparse.Namespace) -> str:
    """Joins a world, makes one or queues, as the arguments say. Gives the game's name."""
    if args.target.isdecimal():
        world = int(args.target)
        lobby.join(client, world, world_password())
        name: str = client.request("world", world)["world"]["game"]
    else:
        game = lobby.find_game(client, args.target)
        name = game["name"]
        if args.queue:
            enter_queue(client, name, _say)
            _say(f"{client.name} is in the queue for {name}")
            return name
        level = None if args.wait else (args.level or "normal")
        world = lobby.host(client, game, args.options, bots=level)
    if args.wait:
        hint = f"To play it: gamesrv play {world}"
    else:
        hint = f"To watch: gamesrv play --watch {world}"
    _say(f"{client.name} plays {name} in world {world}. {hint}")
    return name


def _play(client: Client, bot: Runner, game: str, args: argparse.Namespace, pauses: Pauses) -> int:
    """Plays match after match and prints what happens. Gives the exit status."""
    results = 0
    drawing = ""
    # The world of the last result, until another match begins.
    finished: int | None = None
    for event in let_play(client, bot.ask):
        kind = event["event"]
        # Whether this closes a world in which the bot's match had already ended.
        is_left_behind = kind == "closed" and event["world"] == finished
        if is_left_behind and args.queue:
            # The bot has queued again already.
            continue
        if is_left_behind and not args.target.isdecimal():
            # No rematch can be had there, as when the match ended while the bot was away.
            _enter(client, args)
        elif kind == "search_ended" or (kind in ("ejected", "closed") and not args.queue):
            return fail(event["text"])
        elif kind == "refused":
            _say(f"Refused: {event['message']}")
        elif kind == "state" and args.show and event["text"] != drawing:
            drawing = event["text"]
            _say(drawing)
        elif kind in _ALWAYS_SAID or args.show:
            _say(event_text(event))

        if kind == "start":
            finished = None
        elif kind == "result":
            results += 1
            finished = event["world"]
            if results == args.matches:
                break
            pauses.reset()
        is_over = kind in ("result", "closed", "ejected")
        if is_over and not is_left_behind:
            bot.next_match()
        if args.queue:
            if is_over:
                enter_queue(client, game, _say)
        elif finished and kind in ("result", "reconnected"):
            # The bot asks again after reconnecting, since a restart forgets who has asked.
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
