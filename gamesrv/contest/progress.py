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

#: This file has a line of terms, and then a line for each outcome. It goes when the contest ends.
_NAME = "unfinished.jsonl"
_LOCK = "unfinished.lock"


def new_folder() -> Path:
    """Gives the first of contest-1, contest-2 and so on that does not exist."""
    numbered = (Path(f"contest-{number}") for number in itertools.count(1))
    return next(path for path in numbered if not path.exists())


def seed_in(folder: Path) -> str | None:
    """Gives the seed of the unfinished contest in this folder, if there is one."""
    path = folder / _NAME
    if not path.exists():
        return None
    with path.open("rb") as file:
        first_line = file.readline()
    try:
        return str(decode(first_line)["--seed"])
    except (ValueError, LookupError, TypeError):
        raise BadContest(f"{path} is damaged; use another folder") from None


@attrs.frozen
class Progress:
    """The outcomes of a contest so far, each of which is saved as it comes."""

    _path: Path
    #: Each outcome, by its match's name.
    played: dict[str, Outcome]

    def add(self, outcome: Outcome) -> None:
        with self._path.open("ab") as file:
            # The line end comes first, so that a line that was cut short cannot spoil the next.
            file.write(b"\n" + encode(outcome))
        self.played[outcome.fixture.name] = outcome

    def finish(self) -> None:
        self._path.unlink()


@contextmanager
def progress_of(terms: Terms, version: str) -> Iterator[Progress]:
    """Locks the contest's folder, and begins a contest there or goes on with the unfinished one."""
    folder = terms.folder
    path = folder / _NAME
    facts = _facts(terms, version)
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
        first_line, *outcome_lines = path.read_bytes().split(b"\n")
        earlier = decode(first_line)
        for key in facts | earlier:
            if facts.get(key) != earlier.get(key):
                raise BadContest(
                    f"The unfinished contest in {folder} differs in {key}; "
                    "go on with it as it was, or use another folder"
                )
        played = {}
        for line in outcome_lines:
            # If a line was cut short, its match is played again.
            with suppress(msgspec.DecodeError, UnicodeError):
                outcome = decode(line, type=Outcome)
                played[outcome.fixture.name] = outcome
        yield Progress(path, played)
    if not path.exists():
        (folder / _LOCK).unlink(missing_ok=True)


def _facts(terms: Terms, version: str) -> dict[str, Any]:
    """Gives all that the results depend on. Each key is how an error names that fact."""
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
    """Identifies a bot: by its level, or by a hash of its command and the files that this names."""
    if not isinstance(entrant, Program):
        return entrant
    digest = hashlib.sha256()
    for word in entrant.words:
        # Only files in the bot's folder are read, since an interpreter is no part of the bot.
        is_own = entrant.folder in Path(word).parents
        if is_own and os.path.isfile(word) and os.access(word, os.R_OK):  # noqa: PTH113
            digest.update(Path(word).read_bytes())
        else:
            digest.update(os.fsencode(word))
    return digest.hexdigest()
