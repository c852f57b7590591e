"""Lets a file with a function `bot` speak the line protocol. This runs in the bot's process.

It adds two things: an empty line once it has loaded, and a line for a fault.
"""

import os
import random
import sys
from pathlib import Path

from msgspec.json import decode

from gamesrv.bots.file import BrokenBot, load_bot

FAULT = "\0"
SEED_VARIABLE = "GAMESRV_SEED"


def host(path: Path) -> None:
    with os.fdopen(os.dup(0), "rb") as questions, os.fdopen(os.dup(1), "wb", 0) as answers:
        # The bot reads nothing, and what it prints is its log.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr = log = os.fdopen(1, "w", 1, "utf-8", "backslashreplace")
        sys.argv = [str(path)]
        random.seed(os.environ.get(SEED_VARIABLE))

        def answer(text: str) -> None:
            if not log.closed:
                log.flush()
            answers.write(f"{text}\n".encode(errors="replace"))

        try:
            bot = load_bot(path)
            answer("")
            for question in map(decode, questions):
                answer(bot(question["view"], question["moves"]) or "")
        except BrokenBot as broken:
            os.write(2, broken.details.encode(errors="replace"))
            answer(FAULT + " ".join(str(broken).split()))


if __name__ == "__main__":
    host(Path(sys.argv[1]))
