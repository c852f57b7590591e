"""Lets a file with a function `bot` speak the line protocol. This runs in the bot's process.

The host adds two things to the protocol: an empty line once the bot has loaded, and a line that
begins with `FAULT` if the bot breaks.
"""

import os
import random
import sys
from pathlib import Path

from msgspec.json import decode

from gamesrv.bots.file import BrokenBot, load_bot
from gamesrv.bots.supervision import take_standard_streams

FAULT = "\0"
SEED_VARIABLE = "GAMESRV_SEED"


def host(path: Path) -> None:
    """Loads the bot in this file, and has it answer each line until there are no more."""
    from_parent, to_parent = take_standard_streams()
    with (
        os.fdopen(from_parent, "rb") as questions,
        os.fdopen(to_parent, "wb", buffering=0) as answers,
    ):
        # All that the bot prints is its log, which goes out line by line.
        log = os.fdopen(1, "w", buffering=1, encoding="utf-8", errors="backslashreplace")
        sys.stdout = log
        sys.stderr = log
        sys.argv = [str(path)]
        random.seed(os.environ.get(SEED_VARIABLE))

        def answer(text: str) -> None:
            if not log.closed:
                log.flush()
            answers.write(f"{text}\n".encode(errors="replace"))

        try:
            bot = load_bot(path)
            answer("")
            for line in questions:
                question = decode(line)
                move = bot(question["view"], question["moves"])
                answer(move or "")
        except BrokenBot as broken:
            os.write(2, broken.details.encode(errors="replace"))
            in_one_line = " ".join(str(broken).split())
            answer(FAULT + in_one_line)


if __name__ == "__main__":
    host(Path(sys.argv[1]))
