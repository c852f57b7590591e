"""Arguments that several subcommands take, and how a subcommand fails."""

import argparse
import math
import sys
from collections.abc import Callable
from typing import TypeVar

from gamesrv.client.plain import plain

Number = TypeVar("Number", int, float)


def positive(kind: type[Number], most: float = math.inf) -> Callable[[str], Number]:
    """Makes an argument's type for a finite number that is above 0, and no more than `most`."""

    def number(text: str) -> Number:
        value = kind(text)
        is_allowed = 0 < value < math.inf and value <= most
        if not is_allowed:
            limit = "" if most == math.inf else f", up to {most:g}"
            raise argparse.ArgumentTypeError(f"expected a number above 0{limit}")
        return value

    return number


def _option(text: str) -> str:
    key, _, value = text.partition("=")
    if not (key and value):
        raise argparse.ArgumentTypeError(f"write {text} as key=value")
    return f"{key.lower()}={value}"


def add_game_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--option",
        dest="options",
        action="append",
        default=[],
        type=_option,
        metavar="KEY=VALUE",
        help="an option of the game, as for the command run; repeatable",
    )


def add_game_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game",
        dest="sources",
        action="append",
        default=[],
        metavar="FILE",
        help="a .py file or a module with more games; repeatable",
    )


def fail(problem: object) -> int:
    """Says what went wrong, and gives the exit status."""
    print(f"gamesrv: {plain(str(problem))}", file=sys.stderr)
    return 1
