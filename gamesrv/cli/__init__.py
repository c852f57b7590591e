"""The `gamesrv` command. Each module here is a subcommand, with `configure` and `run`."""

import argparse
import importlib
import pkgutil
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="gamesrv", epilog="To start the server, use: twistd -n gamesrv"
    )
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            module = importlib.import_module(f"{__name__}.{found.name}")
            about = module.__doc__ or ""
            one = subcommands.add_parser(
                found.name, help=about.partition("\n")[0], description=about
            )
            module.configure(one)
            one.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args) or 0)
    except KeyboardInterrupt:
        return 130
