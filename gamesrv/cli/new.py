"""Start a game: write NAME.py, a small game that works, and test_NAME.py."""

import argparse
import keyword
import re
import sys
import unicodedata
from importlib import resources, util
from pathlib import Path

from gamesrv.cli._arguments import fail
from gamesrv.cli._pipe import while_read
from gamesrv.engine.versions.loading import load_catalog
from gamesrv.game.declarations import as_title
from gamesrv.template import checks, game


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="letters, digits and _")


def run(args: argparse.Namespace) -> int:
    # Python reads names in this form, so the test could import the file under no other.
    given = unicodedata.normalize("NFKC", args.name).strip().casefold().removesuffix(".py")
    name = re.sub(r"[\s-]+", "_", given)
    if problem := _problem_with(name):
        return fail(problem)
    templates = {Path(f"{name}.py"): "game.py", Path(f"test_{name}.py"): "checks.py"}
    for path in templates:
        if path.exists() or path.is_symlink():
            return fail(f"{path} exists already, so nothing was written")
    if name in sys.stdlib_module_names or util.find_spec(name):
        return fail(f"{name}.py would hide Python's module {name}; try {name}_game")
    try:
        for path, template in templates.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(_filled(template, name))
    except OSError as error:
        return fail(error)
    with while_read():
        print(
            f"Wrote {name}.py and test_{name}.py.\n"
            f"  Test it:   python -m unittest test_{name}\n"
            f"  Serve it:  twistd -n gamesrv --game {name}.py\n"
            f"  Play it:   gamesrv play {name}, or open http://localhost:9998"
        )
    return 0


def _problem_with(name: str) -> str | None:
    if not re.fullmatch(r"\w{1,32}", name) or not f"_{name}".isidentifier():
        return "A name is 1 to 32 letters, digits or _. The files go in the current folder"
    if not name[0].isalpha() or keyword.iskeyword(name):
        return f"Python could not import {name}.py; try game_{name.lstrip('_')}"
    if name in load_catalog():
        return f"There is a game called {name} already; try my_{name}"
    return None


def _filled(template: str, name: str) -> str:
    """Gives the text of a template's file, with the new game's names in place of its own."""
    class_name = name.title().replace("_", "")
    is_taken = class_name in vars(game) or class_name in vars(checks)
    if is_taken or keyword.iskeyword(class_name):
        class_name += "Game"
    replacements = {
        "gamesrv.template.game": name,
        '"template"': f'"{name}"',
        "Template": class_name,
        "The title": as_title(name),
    }
    text = resources.files("gamesrv.template").joinpath(template).read_text("utf-8")
    # All are replaced in one pass, since a new name may contain an old one.
    pattern = "|".join(re.escape(old) for old in replacements)
    return re.sub(pattern, lambda found: replacements[found[0]], text)
