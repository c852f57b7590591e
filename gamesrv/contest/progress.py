"""A contest's folder, and what it takes to go on after an interruption."""

import hashlib
import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import attrs
import filelock
import msgspec
from msgspec.json import decode, encode

from gamesrv.bots.program import Program
from gamesrv.contest.outcome import Outcome
from gamesrv.contest.terms import BadContest, Entrant, Terms

#: A line of terms, and one for each outcome. A contest that is over has no such file.
_NAME = "unfinished.jsonl"
_LOCK = "unfinished.lock"


def new_folder() -> Path:
    numbered = (Path(f"contest-{number}") for number in itertools.count(1))
    return next(path for path in numbered if not path.exists())


def seed_in(folder: Path) -> str | None:
    """Of the contest that was interrupted there, if any."""
    if not (folder / _NAME).exists():
        return None
    with (folder / _NAME).open("rb") as file, suppress(ValueError, LookupError, TypeError):
        return str(decode(file.readline())["--seed"])
    raise BadContest(f"{folder / _NAME} is damaged; use another folder")


@attrs.frozen
class Progress:
    _path: Path
    #: By the match's name.
    played: dict[str, Outcome]

    def add(self, outcome: Outcome) -> None:
        with self._path.open("ab") as file:
            file.write(b"\n" + encode(outcome))
        self.played[outcome.fixture.name] = outcome

    def finish(self) -> None:
        self._path.unlink()


@contextmanager
def progress_of(terms: Terms, version: str) -> Iterator[Progress]:
    folder, path, facts = terms.folder, terms.folder / _NAME, _facts(terms, version)
    if not path.exists() and folder.exists() and any(folder.iterdir()):
        raise BadContest(f"{folder} is not empty")
    for part in "matches", "logs":
        (folder / part).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(timeout=0)
    except filelock.Timeout:
        raise BadContest(f"A contest is running in {folder}") from None
    with lock:
        if not path.exists():
            path.write_bytes(encode(facts))
        first, *lines = path.read_bytes().split(b"\n")
        earlier = decode(first)
        if changed := [key for key in facts | earlier if facts.get(key) != earlier.get(key)]:
            raise BadContest(
                f"The unfinished contest in {folder} differs in {changed[0]}; "
                "go on with it as it was, or use another folder"
            )
        progress = Progress(path, {})
        for line in lines:
            # One that was cut short is played again.
            with suppress(msgspec.DecodeError, UnicodeError):
                outcome = decode(line, type=Outcome)
                progress.played[outcome.fixture.name] = outcome
        yield progress
    if not path.exists():
        (folder / _LOCK).unlink(missing_ok=True)


def _facts(terms: Terms, version: str) -> dict[str, Any]:
    """All that results depend on, each under the words for it."""
    return {
        "its game": [terms.game, version],
        "its options": terms.options | {"players": terms.players},
        "--seed": terms.seed,
        "--rounds": terms.rounds,
        "--knockout": terms.is_knockout,
        "--time": terms.allowance.seconds,
        "--memory": terms.allowance.megabytes,
        **{f"the bot {name}": _digest(entrant) for name, entrant in terms.entrants.items()},
    }


def _digest(entrant: Entrant) -> str:
    """Of its command, with each file that this names standing for its content."""
    if not isinstance(entrant, Program):
        return entrant
    digest = hashlib.sha256()
    for word in entrant.words:
        # An interpreter is no part of the bot.
        is_own = entrant.folder in Path(word).parents
        is_read = is_own and os.path.isfile(word) and os.access(word, os.R_OK)  # noqa: PTH113
        digest.update(Path(word).read_bytes() if is_read else os.fsencode(word))
    return digest.hexdigest()
