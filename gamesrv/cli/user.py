"""Manage accounts, also while the server runs.

A password is asked for, or read from the first line of standard input.
"""

import argparse
import getpass
import json
import sys

import sqlalchemy as sa

from gamesrv.cli._database import add_database, on_database
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.text import clean
from gamesrv.store.operator import Operator

_ACTIONS = {
    "add": "create an account",
    "list": "list the accounts",
    "reset": "set a new password, which ends the account's sessions and tokens",
    "ban": "shut an account out, and end its sessions and tokens",
    "unban": "let an account back in",
    "admin": "let an account use the admin's commands and screen",
    "unadmin": "take those rights away",
    "export": "print all that is stored of an account, as JSON",
    "void": "make an account's matches unrated, which gives the others their points back",
    "delete": "erase an account for good; on a terminal, it asks first",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_database(parser)
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for action, about in _ACTIONS.items():
        action_parser = actions.add_parser(action, help=about, description=about)
        if action != "list":
            action_parser.add_argument("name", metavar="NAME")
        add_database(action_parser)


@on_database
def run(args: argparse.Namespace, url: sa.URL) -> str:
    operator = Operator(url)
    match args.action:
        case "add":
            return operator.add(args.name, _ask_password)
        case "reset":
            return operator.reset(args.name, _ask_password)
        case "ban" | "unban":
            return operator.set_banned(args.name, args.action == "ban")
        case "admin" | "unadmin":
            return operator.set_admin(args.name, args.action == "admin")
        case "export":
            return json.dumps(operator.export(args.name), indent=2)
        case "void":
            return operator.void(args.name)
        case "delete":
            return operator.delete(args.name, _is_sure)
    return operator.listing()


def _is_sure(name: str) -> bool:
    """Asks whether to delete an account, unless there is no terminal to ask on."""
    if not sys.stdin.isatty():
        return True
    print(
        f"Delete {name} for good, with their ratings, scores and profiles? [y/N] ",
        end="",
        flush=True,
    )
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _ask_password() -> str:
    """Reads a password, and cleans it as the server cleans what is typed at a login."""
    try:
        if sys.stdin.isatty():
            password = getpass.getpass()
            if password != getpass.getpass("Again: "):
                raise CommandError("invalid_password", "The two passwords differ")
        else:
            password = sys.stdin.buffer.readline().decode("utf-8-sig")
    except (EOFError, UnicodeDecodeError):
        raise CommandError("invalid_password", "Give a password, in UTF-8") from None
    return clean(password)
