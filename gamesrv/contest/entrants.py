"""Who takes part, and what each is called."""

import glob
import re
import typing
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from gamesrv.bots.file import BrokenBot
from gamesrv.bots.program import NoProgram, is_litter, program_of
from gamesrv.contest.terms import BadContest, Entrant
from gamesrv.game.state import Level

_MOST_LETTERS = 60
#: A student's name and number, as Moodle and Canvas write them.
_EXPORTED = re.compile(r"(.+?)(?:_LATE)?_(\d+)_(?:assignsubmission_file|\d{6,}_)")


def entrants_of(given: Sequence[str]) -> tuple[dict[str, Entrant], list[str]]:
    """Gives the bots by name, in the order of their names, and a note on each path left out.

    A path that is no program is left out, since a stray file must not stop a contest.
    """
    # Each bot, and the argument that it came from.
    bots: dict[Entrant, str] = {}
    left_out = []
    for argument in _expanded(given):
        try:
            bot = _entrant(argument)
        except NoProgram as problem:
            if not is_litter(Path(argument)):
                note = f"{Path(argument).name or argument} {problem}"
                # An archive may unpack to names that are not UTF-8.
                left_out.append(note.encode(errors="replace").decode())
            continue
        except BrokenBot as problem:
            raise BadContest(f"{argument} {problem}") from None
        if bot in bots:
            raise BadContest(f"Two bots are the same: {bots[bot]} and {argument}; drop one")
        bots[bot] = argument
    if len(bots) < 2:
        hint = "A contest needs two bots, as in class/*. The game's own are easy, normal and hard"
        raise BadContest("\n".join([hint, *left_out]))
    names = _numbered(_best_names(list(bots)))
    by_name = dict(zip(names, bots, strict=True))
    return {name: by_name[name] for name in sorted(names)}, left_out


def _entrant(argument: str) -> Entrant:
    if argument in typing.get_args(Level):
        return typing.cast(Level, argument)
    return program_of(argument)


def _expanded(given: Sequence[str]) -> Iterator[str]:
    """Expands each * that matches something, since on Windows the shell does not."""
    for argument in given:
        matches = glob.glob(argument) if "*" in argument else []  # noqa: PTH207
        if matches:
            yield from sorted(matches)
        else:
            yield argument


def _best_names(bots: Sequence[Entrant]) -> list[str]:
    """Gives each bot its first choice of a name, or if that is shared, a later one that is not.

    Names are compared without case, as some file systems do.
    """
    choices = [[_tidy(name) for name in _choices(bot)] for bot in bots]
    names = [own[0] for own in choices]
    most_choices = max(len(own) for own in choices)
    for step in range(1, most_choices):
        holders = Counter(name.casefold() for name in names)
        # A bot that has run out of choices still wants its last.
        wanted = Counter(own[min(step, len(own) - 1)].casefold() for own in choices)
        for index, own in enumerate(choices):
            is_shared = holders[names[index].casefold()] > 1
            if is_shared and step < len(own) and wanted[own[step].casefold()] == 1:
                names[index] = own[step]
    return names


def _numbered(names: list[str]) -> list[str]:
    """Adds .2, .3 and so on to each name that an earlier bot has taken."""
    distinct = []
    taken: set[str] = set()
    for name in names:
        candidate = name
        number = 1
        while candidate.casefold() in taken:
            number += 1
            candidate = f"{name}.{number}"
        taken.add(candidate.casefold())
        distinct.append(candidate)
    return distinct


def _choices(bot: Entrant) -> list[str]:
    """Gives the names that a bot could have, best first."""
    if isinstance(bot, str):
        return [bot]
    path = bot.path
    stem = path.name if path.is_dir() else path.stem
    exported = _EXPORTED.match(path.name) or _EXPORTED.match(path.parent.name)
    if exported:
        student, number = exported.groups()
        own_name = stem.removeprefix(exported[0])
        return [student, f"{student}.{number}", f"{student}.{own_name}"]
    arguments = [Path(word).name for word in bot.words[1:] if word != str(path)]
    return [stem, f"{path.parent.name}.{stem}", path.name, " ".join([stem, *arguments])]


def _tidy(name: str) -> str:
    """Makes a name fit for a file, and for a spreadsheet, to which a leading dash is a formula."""
    characters = unicodedata.normalize("NFC", name)
    tidy = "".join(character if _is_allowed(character) else "_" for character in characters)
    return tidy.lstrip(".-")[:_MOST_LETTERS] or "bot"


def _is_allowed(character: str) -> bool:
    """Whether this is a letter, a mark such as an accent, a digit, a dot or a dash."""
    return unicodedata.category(character).startswith(("L", "M", "N")) or character in ".-"
