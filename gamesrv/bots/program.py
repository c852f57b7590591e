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
_RUNNERS = {
    **dict.fromkeys((".js", ".mjs", ".cjs"), ("node",)),
    ".jar": ("java", "-jar"),
    ".java": ("java",),
    ".sh": ("sh",),
}
_MOST_DEPTH = 3
_REMEDY = "unpack it, compile it or make it executable"


class NoProgram(BrokenBot):
    """The file or folder exists, but there is no telling how to run it."""


@attrs.frozen
class Program:
    #: A command that speaks the line protocol, or just the file that has a function `bot`.
    words: tuple[str, ...]
    folder: Path
    #: What it is named after.
    path: Path
    is_function: bool = False


def program_of(given: str) -> Program:
    # Unlike Path's, this says no to a command that is too long for a file's name.
    if not os.path.exists(given):  # noqa: PTH110
        return _of_command(given, Path.cwd())
    path = Path(os.path.abspath(given))  # noqa: PTH100
    return attrs.evolve(_in_folder(path), path=path) if path.is_dir() else _of_file(path)


def is_litter(path: Path) -> bool:
    """As tools and archives leave beside what someone wrote."""
    return path.name.startswith((".", "__")) or path.name == "node_modules"


def _is_program(path: Path) -> bool:
    if not path.is_file():
        return False
    if (suffix := path.suffix.lower()) == ".py" or suffix in _RUNNERS:
        return True
    if not os.access(path, os.X_OK):
        return False
    # Windows, and some disks and archives, mark every file as executable.
    start = _start_of(path)
    return start.startswith(b"#!") or (suffix in ("", ".exe", ".out") and b"\0" in start)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def _of_file(path: Path) -> Program:
    if not _is_program(path):
        raise NoProgram(f"is no program; {_REMEDY}, or give a command")
    if (suffix := path.suffix.lower()) == ".py":
        return Program((str(path),), path.parent, path, is_function=True)
    start = _start_of(path)
    is_script = suffix == ".sh" or (suffix not in _RUNNERS and start.startswith(b"#!"))
    if is_script and b"\r\n" in start and sys.platform != "win32":
        raise NoProgram("is a script with Windows line ends; save it with LF")
    first, *rest = *_RUNNERS.get(suffix, ()), str(path)
    if not (found := shutil.which(first)):
        raise BrokenBot(f"needs {first}, which is not installed")
    return Program((found, *rest), path.parent, path)


def _in_folder(folder: Path, depth: int = _MOST_DEPTH) -> Program:
    inside = sorted(path for path in folder.iterdir() if not is_litter(path))
    for path in inside:
        if path.name.lower() == COMMAND_FILE:
            try:
                return attrs.evolve(_of_command(_text_of(path), folder), folder=folder)
            except BrokenBot as broken:
                raise NoProgram(f"has a {path.name} whose command {broken}") from None
    programs = [path for path in inside if _is_program(path)]
    named = [path for path in programs if path.stem.lower() == "bot"]
    chosen = named or list(filter(_defines_bot, programs)) or programs
    if len(chosen) == 1:
        return _of_file(chosen[0])
    if chosen:
        raise NoProgram(f"has several programs; call just one bot, or add a {COMMAND_FILE}")
    # An archive often unpacks into a folder of its own.
    folders = [path for path in inside if path.is_dir()]
    if len(folders) == 1 and depth:
        return _in_folder(folders[0], depth - 1)
    raise NoProgram(f"has no program; {_REMEDY}, or add a {COMMAND_FILE}")


def _defines_bot(path: Path) -> bool:
    return path.suffix.lower() == ".py" and bool(re.search(r"(?m)^def bot\b", _text_of(path)))


def _text_of(path: Path) -> str:
    data = path.read_bytes()
    # As PowerShell and Notepad may save it.
    return data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig", "replace")


def _of_command(line: str, base: Path) -> Program:
    """It runs beside the first file that it names, so every such name is made absolute."""
    try:
        first, *rest = shlex.split(line.replace("\\", "/") if sys.platform == "win32" else line)
    except ValueError:
        raise BrokenBot("is empty, or lacks a closing quote") from None
    if not (found := shutil.which(str(base / first) if "/" in first else first)):
        cause = f", and {first} is no program that can be run" if rest else ""
        raise BrokenBot(f"does not exist{cause}")
    program = Path(found).absolute()
    named = {word: base / word for word in rest if _names_path(word, base)}
    words = str(program), *(str(named.get(word, word)) for word in rest)
    if path := next(iter(named.values()), program if "/" in first else None):
        return Program(words, path if path.is_dir() else path.parent, path)
    # As in `java Bot`.
    return Program(words, base, base / next(filter(str.isidentifier, rest), first))


def _names_path(word: str, base: Path) -> bool:
    # A bare word that a folder shares is more likely a module's or a class's name.
    return (os.path.exists if "/" in word else os.path.isfile)(base / word)
