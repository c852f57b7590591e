"""What to run for a bot that is given as a file, a folder or a command, and where."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import attrs

from gamesrv.bots.file import BrokenBot

COMMAND_FILE = "command.txt"
#: By a file's suffix, the command that runs it.
_RUNNERS = {
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".jar": ("java", "-jar"),
    ".java": ("java",),
    ".sh": ("sh",),
}
#: How many folders deep a program is looked for.
_MOST_DEPTH = 3
_REMEDY = "unpack it, compile it or make it executable"


class NoProgram(BrokenBot):
    """The file or folder exists, but there is no telling how to run it."""


@attrs.frozen
class Program:
    """How to run a bot."""

    #: A command that speaks the line protocol, or just the file that has a function `bot`.
    words: tuple[str, ...]
    #: The folder in which the bot runs.
    folder: Path
    #: The file or folder that the bot is named after.
    path: Path
    is_function: bool = False


def program_of(given: str) -> Program:
    """Works out how to run what a user gave: a file, a folder, or else a command."""
    # Path.exists would raise for a command that is too long to be a file's name.
    if not os.path.exists(given):  # noqa: PTH110
        return _of_command(given, Path.cwd())
    # Path.resolve would follow a link, and so change the bot's name.
    path = Path(os.path.abspath(given))  # noqa: PTH100
    if path.is_dir():
        return attrs.evolve(_in_folder(path), path=path)
    return _of_file(path)


def is_litter(path: Path) -> bool:
    """Whether this is something that tools and archives leave beside what a person wrote."""
    return path.name.startswith((".", "__")) or path.name == "node_modules"


def _is_program(path: Path) -> bool:
    if not path.is_file():
        return False
    suffix = path.suffix.lower()
    if suffix == ".py" or suffix in _RUNNERS:
        return True
    if not os.access(path, os.X_OK):
        return False
    # Windows, and some disks and archives, mark every file as executable, so the content decides.
    start = _start_of(path)
    is_binary = suffix in ("", ".exe", ".out") and b"\0" in start
    return is_binary or start.startswith(b"#!")


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def _of_file(path: Path) -> Program:
    if not _is_program(path):
        raise NoProgram(f"is no program; {_REMEDY}, or give a command")
    suffix = path.suffix.lower()
    if suffix == ".py":
        return Program((str(path),), path.parent, path, is_function=True)
    start = _start_of(path)
    is_script = suffix == ".sh" or (suffix not in _RUNNERS and start.startswith(b"#!"))
    if is_script and b"\r\n" in start and sys.platform != "win32":
        raise NoProgram("is a script with Windows line ends; save it with LF")
    runner = _RUNNERS.get(suffix, ())
    command, *arguments = [*runner, str(path)]
    executable = shutil.which(command)
    if not executable:
        raise BrokenBot(f"needs {command}, which is not installed")
    return Program((executable, *arguments), path.parent, path)


def _in_folder(folder: Path, levels_left: int = _MOST_DEPTH) -> Program:
    """Finds a folder's bot: the command in its command file, or else its likeliest program."""
    inside = sorted(path for path in folder.iterdir() if not is_litter(path))
    for path in inside:
        if path.name.lower() == COMMAND_FILE:
            try:
                return attrs.evolve(_of_command(_text_of(path), folder), folder=folder)
            except BrokenBot as broken:
                raise NoProgram(f"has a {path.name} whose command {broken}") from None
    chosen = _likeliest([path for path in inside if _is_program(path)])
    if len(chosen) == 1:
        return _of_file(chosen[0])
    if chosen:
        raise NoProgram(f"has several programs; call just one bot, or add a {COMMAND_FILE}")
    # An archive often unpacks into a folder of its own.
    folders = [path for path in inside if path.is_dir()]
    if len(folders) == 1 and levels_left > 0:
        return _in_folder(folders[0], levels_left - 1)
    raise NoProgram(f"has no program; {_REMEDY}, or add a {COMMAND_FILE}")


def _likeliest(programs: list[Path]) -> list[Path]:
    """Picks the programs called bot, or else those that define a function `bot`, or else all."""
    if called_bot := [path for path in programs if path.stem.lower() == "bot"]:
        return called_bot
    if defining_bot := [path for path in programs if _defines_bot(path)]:
        return defining_bot
    return programs


def _defines_bot(path: Path) -> bool:
    if path.suffix.lower() != ".py":
        return False
    return re.search(r"^def bot\b", _text_of(path), re.MULTILINE) is not None


def _text_of(path: Path) -> str:
    data = path.read_bytes()
    # PowerShell and Notepad may save a file as UTF-16, or with a byte order mark.
    encoding = "utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig"
    return data.decode(encoding, "replace")


def _of_command(line: str, base: Path) -> Program:
    """Reads a command whose paths are relative to `base`.

    The bot runs beside the first path that the command names, so every path is made absolute.
    """
    if sys.platform == "win32":
        # To shlex, a backslash is an escape.
        line = line.replace("\\", "/")
    try:
        command, *arguments = shlex.split(line)
    except ValueError:
        raise BrokenBot("is empty, or lacks a closing quote") from None
    is_path = "/" in command
    found = shutil.which(str(base / command) if is_path else command)
    if not found:
        cause = f", and {command} is no program that can be run" if arguments else ""
        raise BrokenBot(f"does not exist{cause}")
    executable = Path(found).absolute()
    words = [str(executable)]
    paths = []
    for word in arguments:
        if _names_path(word, base):
            paths.append(base / word)
            words.append(str(base / word))
        else:
            words.append(word)
    if is_path:
        paths.append(executable)
    if paths:
        path = paths[0]
        folder = path if path.is_dir() else path.parent
        return Program(tuple(words), folder, path)
    # A command that names no path, such as `java Bot`, is called after its class or module.
    name = next((word for word in arguments if word.isidentifier()), command)
    return Program(tuple(words), base, base / name)


def _names_path(word: str, base: Path) -> bool:
    """Whether an argument of a command is the path of something that exists."""
    if "/" in word:
        return os.path.exists(base / word)  # noqa: PTH110
    # A bare word that is also a folder's name is more likely meant as a module or a class.
    return os.path.isfile(base / word)  # noqa: PTH113
