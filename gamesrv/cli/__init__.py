"""The `gamesrv` command.

Each module here is a subcommand, unless its name begins with _. It has the functions `configure`
and `run`, and its docstring is its help.
"""

import argparse
import ast
import importlib
import io
import sys
from collections.abc import Sequence
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        # On Windows, a pipe or a file gets a code page that lacks most characters.
        sys.stdout.reconfigure(errors="replace")
    try:
        args = _parser(words).parse_args(words)
        return int(args.run(args) or 0)
    except KeyboardInterrupt:
        # This is the status that a shell gives for ^C.
        return 130


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Makes the parser for a command line.

    Only a subcommand that the line names is imported, so that none waits for another's libraries.
    """
    parser = argparse.ArgumentParser(
        prog="gamesrv", epilog="To start the server, use: twistd -n gamesrv"
    )
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        about = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        summary = about.partition("\n")[0]
        subcommand = subcommands.add_parser(path.stem, help=summary, description=about)
        if path.stem in words:
            module = importlib.import_module(f"{__name__}.{path.stem}")
            module.configure(subcommand)
            subcommand.set_defaults(run=module.run)
    return parser
