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
    """By name. Also says what was left out, since a stray file must not stop a contest."""
    bots: dict[Entrant, str] = {}
    left_out = []
    for one in _expanded(given):
        try:
            bot = typing.cast(Level, one) if one in typing.get_args(Level) else program_of(one)
        except NoProgram as problem:
            if not is_litter(Path(one)):
                # An archive may unpack to names that are not UTF-8.
                note = f"{Path(one).name or one} {problem}"
                left_out.append(note.encode(errors="replace").decode())
            continue
        except BrokenBot as problem:
            raise BadContest(f"{one} {problem}") from None
        if bot in bots:
            raise BadContest(f"Two bots are the same: {bots[bot]} and {one}; drop one")
        bots[bot] = one
    if len(bots) < 2:
        hint = "A contest needs two bots, as in class/*. The game's own are easy, normal and hard"
        raise BadContest("\n".join([hint, *left_out]))
    named = sorted(zip(_names(list(bots)), bots, strict=True), key=lambda pair: pair[0])
    return dict(named), left_out


def _expanded(given: Sequence[str]) -> Iterator[str]:
    """On Windows, the shell leaves that to the program."""
    for one in given:
        yield from ("*" in one and sorted(glob.glob(one))) or [one]  # noqa: PTH207


def _names(bots: Sequence[Entrant]) -> list[str]:
    """For each, the first of its choices that is nobody else's, even where files ignore case."""
    choices = [[_tidy(name) for name in _choices(bot)] for bot in bots]
    names = [own[0] for own in choices]
    for step in range(1, max(map(len, choices))):
        counts = Counter(name.casefold() for name in names)
        offers = Counter(own[min(step, len(own) - 1)].casefold() for own in choices)
        for at, own in enumerate(choices):
            is_shared = counts[names[at].casefold()] > 1
            if is_shared and step < len(own) and offers[own[step].casefold()] == 1:
                names[at] = own[step]
    taken: set[str] = set()
    for at, name in enumerate(names):
        number = 1
        while names[at].casefold() in taken:
            names[at] = f"{name}.{(number := number + 1)}"
        taken.add(names[at].casefold())
    return names


def _choices(bot: Entrant) -> list[str]:
    if isinstance(bot, str):
        return [bot]
    path = bot.path
    stem = path.name if path.is_dir() else path.stem
    if found := _EXPORTED.match(path.name) or _EXPORTED.match(path.parent.name):
        return [found[1], f"{found[1]}.{found[2]}", f"{found[1]}.{stem.removeprefix(found[0])}"]
    arguments = [Path(word).name for word in bot.words[1:] if word != str(path)]
    return [stem, f"{path.parent.name}.{stem}", path.name, " ".join([stem, *arguments])]


def _tidy(name: str) -> str:
    """Fit for a file's name, and for a spreadsheet, to which a leading dash is a formula."""
    letters = unicodedata.normalize("NFC", name)
    kept = (one if unicodedata.category(one)[0] in "LMN" or one in ".-" else "_" for one in letters)
    return "".join(kept).lstrip(".-")[:_MOST_LETTERS] or "bot"
