"""Play in this terminal."""

import argparse
import os
import sys

from gamesrv.cli._arguments import add_game_options, fail
from gamesrv.cli._leaving import logged_in
from gamesrv.cli._login import add_login, world_password
from gamesrv.client import ClientError, lobby
from gamesrv.client.terminal.app import App
from gamesrv.client.terminal.menus import game_menu
from gamesrv.client.terminal.screen import open_screen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", nargs="?", metavar="GAME|WORLD", help="a game's name, or a world's number to join"
    )
    parser.add_argument("--watch", action="store_true", help="watch that world instead")
    add_game_options(parser)
    add_login(parser)


def run(args: argparse.Namespace) -> int:
    is_world = args.target is not None and args.target.isdecimal()
    if args.watch and not is_world:
        return fail("--watch needs a world's number")
    is_dumb = sys.platform != "win32" and os.environ.get("TERM", "dumb") == "dumb"
    if is_dumb or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return fail("play needs a terminal that can move its cursor; for a program, use: bot")
    usual_name = os.environ.get("USER") or os.environ.get("USERNAME") or "player"
    try:
        with logged_in(args, usual_name) as client:
            app = App(client, args.options)
            if args.watch:
                client.request("watch", args.target, world_password())
            elif is_world:
                lobby.join(client, int(args.target), world_password())
            elif args.target:
                game = lobby.find_game(client, args.target)
                app.menus.append(game_menu(client, game, args.options))
            with open_screen() as screen:
                app.run(screen)
    except ClientError as error:
        return fail(error)
    return 0
