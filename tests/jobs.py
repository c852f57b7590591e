"""What the tests of the pool run in its workers."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import attrs

from gamesrv.engine.record import CannotReplay
from gamesrv.protocol.errors import CommandError


@attrs.define(unsafe_hash=True, slots=False)
class Version:
    game: str = "chess"
    number: int = 0
    files: bytes = b""


class Unloadable(Version):
    def __reduce__(self):
        return int, ("unloadable",)


def call(shared, function, *args):
    return function(*args)


def count_uses(shared):
    shared.uses = getattr(shared, "uses", 0) + 1
    return shared.uses, len(shared.files)


def wait_for(shared, path):
    while not Path(path).exists():
        time.sleep(0.02)
    return os.getpid()


def match_for_ever(shared):
    re.fullmatch("(a+)+b", "a" * 60)


def hang_with_a_child(shared, path):
    """The child lasts as long as the file, or a minute."""
    wait = "import os, sys, time\nfor _ in range(600): time.sleep(0.1); os.stat(sys.argv[1])"
    subprocess.Popen([sys.executable, "-c", wait, path])
    time.sleep(60)


def chatter(shared):
    print("thinking {hard} é \ud800")
    os.write(1, b"from C\n")
    return sys.stdin.read()


def refuse(shared):
    raise CannotReplay("It is too old")


def put_off(shared):
    raise CommandError("busy", "Try again")
