"""The game author's test kit: `Simulation` plays one match, and `check_game` plays many."""

import functools
import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, get_args

import attrs
import msgspec
from msgspec.json import decode, encode

from gamesrv.engine import simulation
from gamesrv.engine.bots import BotSchedule, think
from gamesrv.engine.importer import importer_of, package_of
from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import Rules, can_replay, line_of, parse_options, source_of, version_of
from gamesrv.engine.screen_checks import screen_mistake
from gamesrv.engine.state.copying import has_own_pickling
from gamesrv.engine.state.outline import outline
from gamesrv.engine.state.pickling import Pickler
from gamesrv.engine.versions.loading import load_catalog, load_games
from gamesrv.engine.versions.validation import check_declarations, undeclared_spaces
from gamesrv.game import Game, Refused, Space
from gamesrv.game.chance import Random
from gamesrv.game.controls import random_input
from gamesrv.game.encoding import to_json
from gamesrv.game.in_match import given_out
from gamesrv.game.state import Level, Parts, Player

__all__ = ["Player", "Refused", "Simulation", "check_game"]

_JUNK = ("", "0", "-1", "99", "1 1", "x", "up down", "²", "٣", "İ", "nan", "{}", "9" * 1000)
_IMPURE = "the game uses a clock, `random` or state outside its fields"
_NOT_ALL_STORED = "pickle does not store all of it, as when two arrays share their memory"
_THE_REST = "its timers, chance, players or result"
_UNORDERED = "the game depends on the order of a set, or on hash()"

#: A short hash of each field of a game, and of the other parts of its match, by name.
_Fingerprints = dict[str, str]

_catalog = functools.cache(load_catalog)


class Simulation(simulation.Simulation):
    """One match with no server, whose inputs and time a test controls.

    It takes a game's class, or the name of an installed game, and the game's options as keywords.
    """

    def __init__(
        self, rules: Rules | str, *, seed: str = "", seated: Sequence[Player] = (), **options: Any
    ) -> None:
        found = _named(rules) if isinstance(rules, str) else rules
        super().__init__(found, seed=seed, seated=seated, **options)

    def __getstate__(self) -> dict[str, Any]:
        stored = super().__getstate__()
        if package_of(self.rules.__module__):
            stored["rules"] = _LoadedGame(self.rules)
        return stored


@attrs.frozen
class _LoadedGame:
    """Stands in a pickle for a game that gamesrv loaded, whose module no other process has."""

    rules: Rules

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self.rules
        source = _loaded_from(rules)
        return _find_game, (rules.__module__, source, rules.__name__, version_of(rules))


def _loaded_from(rules: Rules) -> str:
    """The file or the module that was named to load a game, on which its version depends."""
    importer = importer_of(rules.__module__)
    assert importer is not None
    files = importer.files
    return str(importer.origin / files.entry) if files.entry else f"{files.module}:{rules.__name__}"


def _find_game(module: str, source: str, name: str, version: str) -> Rules:
    """The game of a pickled simulation, which is loaded from its source if need be."""
    rules: Rules | None = getattr(sys.modules.get(module), name, None)
    # In another process, a module of that name may be another game's.
    if rules and version_of(rules) == version:
        return rules
    return _load_again(source, name, version)


@functools.cache
def _load_again(source: str, name: str, version: str) -> Rules:
    for rules in load_games(source):
        if rules.__name__ == name and can_replay(rules, version):
            return rules
    raise pickle.UnpicklingError(f"The game in {source} has changed since this match was pickled")


def _named(name: str) -> Rules:
    rules = _catalog().get(name.strip().casefold())
    if rules is None:
        names = ", ".join(_catalog())
        raise ValueError(f"No game is called {name!r}; give a game's class, or one of {names}")
    return rules


@attrs.frozen
class _Played:
    """What it takes to play a match again, finished or not."""

    options: dict[str, Any]
    seed: str
    players: list[Player]
    journal: list[Entry]
    now: float


def _played(sim: Simulation) -> _Played:
    state = sim.match.state
    options = msgspec.to_builtins(sim.match.game.options)
    return _Played(options, state.random.seed, sim.players, sim.match.journal, state.now)


def check_game(
    rules: Rules,
    *,
    matches: int = 10,
    steps: int = 200,
    seed: str = "",
    each_step: Callable[[Simulation], None] | None = None,
    **options: Any,
) -> None:
    """Play matches of random legal and illegal inputs, bots' moves, waits and changes of seat.

    Raises the game's own exception on a crash. Raises AssertionError if a refusal or a view
    changes the state, a snapshot does not round-trip, or a replay differs, in this process or
    in one that orders sets differently. `each_step` may assert more.
    """
    if not isinstance(rules, type):
        raise TypeError("check_game takes a game's class")
    check_declarations(rules)
    sims = []
    played = []
    expected = []
    for number in range(matches):
        sim = Simulation(rules, seed=f"{seed}{number}", **options)
        sims.append(sim)
        try:
            _play_at_random(sim, steps, each_step)
            played.append(_played(sim))
            expected.append(_fingerprints(sim.match))
            if differing := _differing_parts(expected[-1], _replay(rules, played[-1])):
                cause = _blame_pickling(sim, differing) or _IMPURE
                raise AssertionError(f"A replay differs in {differing[0]}: {cause}")
        except Exception as error:
            error.add_note(f"With seed={seed}{number!s}, after: {sim.match.journal[-10:]}")
            raise
    for sim, here, there in zip(sims, expected, _replay_elsewhere(rules, played), strict=True):
        if differing := _differing_parts(here, there):
            cause = _blame_pickling(sim, differing) or _UNORDERED
            raise AssertionError(f"A replay in another process differs in {differing[0]}: {cause}")


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise AssertionError(problem)


def _play_at_random(
    sim: Simulation, steps: int, each_step: Callable[[Simulation], None] | None
) -> None:
    """Take random steps, and check after each that a twin from a snapshot does the same."""
    chance = Random(f"check:{sim.match.state.random.seed}")
    _look(sim)
    for _ in range(steps):
        if sim.result or not sim.game.present:
            break
        before = sim.match.snapshot()
        entries_before = len(sim.match.journal)
        twin = _restore(sim, before)
        try:
            _step(sim, chance, steps)
        except Refused:
            _require_unchanged(sim, before, "The game changed its state, then refused")
        # This raises at once for what cannot be stored.
        sim.match.snapshot()
        for entry in sim.match.journal[entries_before:]:
            twin.apply(entry)
        twin.advance(sim.match.state.now)
        _require_twin_alike(sim, twin)
        _look(sim)
        sim.match.check_profiles()
        if each_step:
            each_step(sim)
    if sim.result:
        sim.record()


def _restore(sim: Simulation, snapshot: bytes) -> Match:
    """A twin of the match from its snapshot. Raises AssertionError if a field differs."""
    twin = Match.restore(sim.rules, snapshot)
    if name := _differing_field(sim.game, twin.game):
        was = getattr(sim.game, name, None)
        now = getattr(twin.game, name, None)
        cause = _blame_pickling(sim, [name]) or f"{name} was {was!r}, and is {now!r}"
        raise AssertionError(f"A snapshot does not round-trip: {cause}")
    return twin


def _require_twin_alike(sim: Simulation, twin: Match) -> None:
    """Raise unless the twin, which was restored one step ago and took that step, is alike."""
    name = _differing_field(sim.game, twin.game)
    if not name and _are_alike(sim.match.state, twin.state):
        return
    # A replay uses no snapshot, so it tells whether the game or the storing is at fault.
    differing = _differing_parts(_fingerprints(sim.match), _replay(sim.rules, _played(sim)))
    if differing:
        cause = _blame_pickling(sim, differing) or _IMPURE
    elif name:
        cause = _blame_pickling(sim, [name]) or _NOT_ALL_STORED
    else:
        cause = _NOT_ALL_STORED
    where = name or _THE_REST
    raise AssertionError(
        f"A match restored from a snapshot goes on differently in {where}: {cause}"
    )


def _blame_pickling(sim: Simulation, names: Sequence[str]) -> str | None:
    """The cause of a difference, if it is only in fields whose objects pickle themselves."""
    causes = []
    for name in names:
        pickler = Pickler(sim.rules, sim.match.state)
        pickler.dumps(getattr(sim.game, name, None))
        kind = next(filter(_pickles_itself, pickler.classes), None)
        if not kind:
            return None
        causes.append(f"{name} holds a {kind.__name__}, whose own pickling is not exact")
    return causes[0]


def _pickles_itself(cls: type) -> bool:
    is_standard = cls.__module__.partition(".")[0] in sys.stdlib_module_names
    return has_own_pickling(cls) and not is_standard and not issubclass(cls, Game)


def _names_of_state(game: Game) -> list[str]:
    return [*attrs.fields_dict(type(game)), *game._own_values()]


def _differing_field(one: Game, other: Game) -> str | None:
    for name in _names_of_state(one):
        if not _are_alike(getattr(one, name, None), getattr(other, name, None)):
            return name
    return None


def _are_alike(one: object, other: object) -> bool:
    if isinstance(one, Space) and isinstance(other, Space):
        # Spaces have no `==`, but their parts do, which is far quicker than an outline.
        return _are_alike(one.__getstate__(), other.__getstate__())
    # An array's `==` gives another array, and that of a list of arrays raises.
    with suppress(Exception):
        if (one == other) is True:
            return True
    return outline(one) == outline(other)


def _step(sim: Simulation, chance: Random, steps: int) -> None:
    """Do one random thing to the match. `steps` is how many the match is to take in all."""
    seat = chance.choice(sim.game.present)
    roll = chance.fraction()
    moves = sim.rules.moves(sim.view(seat))
    # Whatever would end a match is rare enough to let most matches go far.
    if roll < 0.5 / steps:
        sim.leave(seat)
    elif roll < 1 / steps:
        sim.advance(61)
    elif roll < 0.03 and sim.match.hears_connections:
        if seat in sim.match.state.away:
            sim.come_back(seat)
        else:
            sim.drop(seat)
    elif roll < 0.05:
        _join(sim)
    elif roll < 0.2:
        controls = [control.input for control in sim.rules.controls]
        sim.play(seat, chance.choice([*_JUNK, *controls]))
    elif roll < 0.3 and any(" " in move for move in moves):
        # Junk alone seldom gets past a game's first check, so it replaces one word of a move.
        phrases = [move for move in moves if " " in move]
        words = chance.choice(phrases).split(" ")
        words[chance.below(len(words))] = chance.choice(_JUNK)
        sim.play(seat, " ".join(words))
    elif roll < 0.55 and sim.match.controls_type:
        _use_controls(sim, seat, chance)
    elif roll < 0.75 and moves:
        sim.play(seat, chance.choice(moves))
    elif roll < 0.8 and moves:
        level = chance.choice(get_args(Level))
        question = BotSchedule().question(sim.match, seat, level)
        if question:
            text = think(sim.rules, question.view, level, chance)
            if text is not None:
                sim.play(seat, text)
    else:
        sim.advance(chance.choice((0.05, 0.25, 0.5)))


def _join(sim: Simulation) -> None:
    """Seat a latecomer. A bot may give way first, so a refusal after that is no mistake."""
    entries_before = len(sim.match.journal)
    try:
        sim.join()
    except Refused:
        kinds = [kind for _, kind, _, _ in sim.match.journal[entries_before:]]
        if "leave" not in kinds:
            raise


def _use_controls(sim: Simulation, seat: int, chance: Random) -> None:
    """Set a seat's controls at random, as a client with some lag would."""
    match = sim.match
    assert match.controls_type
    if match.rewinds:
        match.set_lag(seat, chance.choice((0.02, 0.1, 0.4)))
    at = match.state.ticks + 2 * chance.fraction()
    seen = at - 0.5 * sim.rules.tick_rate * chance.fraction()
    sim.play(seat, f"{random_input(match.controls_type, chance)} at={at:.2f} seen={seen:.2f}")


def _look(sim: Simulation) -> None:
    """Check that every view can be drawn and encoded, and that looking changes nothing."""
    before = sim.match.snapshot()
    for name, problem in undeclared_spaces(sim.game):
        raise AssertionError(f"{source_of(sim.rules)}, line {line_of(sim.rules, name)}: {problem}")
    if sim.match.sight:
        sim.match.sight.check()
    for seat in (*sim.game.present, None):
        if mistake := screen_mistake(sim.rules, sim.view(seat)):
            made, problem = mistake
            where = f"{made.filename}, line {made.lineno}" if made else source_of(sim.rules)
            raise AssertionError(f"{where}: {problem}")
        _require(isinstance(sim.drawing(seat), str), "draw() must return text")
    parts: Parts = {}
    for seat in (*sim.game.present, None):
        view = sim.match.own_view(seat, parts)
        _require(
            not parts or view == given_out(sim.game, sim.game.view(seat)),
            "A shared part depends on more than its argument, or view() looks into one",
        )
    to_json(sim.game.frame())
    _require_unchanged(sim, before, "view() or frame() changed the game's state")
    for seat in sim.game.present:
        sim.hearers(seat)
    _require_unchanged(sim, before, "heard_by() changed the game's state")


def _state_of(match: Match) -> object:
    return outline((match.game, match.game._own_values(), match.state))


def _fingerprints(match: Match) -> _Fingerprints:
    game = match.game
    parts = {name: getattr(game, name, None) for name in _names_of_state(game)}
    parts[_THE_REST] = match.state
    parts["its views"] = [game.view(seat) for seat in (*game.present, None)]
    return {
        name: hashlib.blake2b(repr(outline(part)).encode(), digest_size=8).hexdigest()
        for name, part in parts.items()
    }


def _differing_parts(live: _Fingerprints, replayed: _Fingerprints | None) -> list[str]:
    if replayed is None:
        return ["which inputs it refuses"]
    return [name for name in live if live[name] != replayed.get(name)]


def _require_unchanged(sim: Simulation, snapshot: bytes, problem: str) -> None:
    """Raise `problem`, with the part that changed, unless the match is as in this snapshot."""
    if sim.match.snapshot() == snapshot:
        return
    before = Match.restore(sim.rules, snapshot)
    for name in attrs.fields_dict(sim.rules):
        was = outline(getattr(before.game, name, None))
        now = outline(getattr(sim.game, name, None))
        _require(was == now, f"{problem}: {name}")
    was = outline([player.profile for player in before.game.players])
    now = outline([player.profile for player in sim.game.players])
    _require(was == now, f"{problem}: a profile")
    _require(_state_of(sim.match) == _state_of(before), problem)


def _replay(rules: Rules, played: _Played) -> _Fingerprints | None:
    """The fingerprints of a match that is played again, or None if it now refuses an input."""
    match = Match.begin(rules, parse_options(rules, played.options), played.seed, played.players)
    try:
        for entry in played.journal:
            match.apply(entry)
    except Refused:
        return None
    match.advance(played.now)
    return _fingerprints(match)


def _replay_elsewhere(rules: Rules, played: Sequence[_Played]) -> list[_Fingerprints | None]:
    """Do `_replay` for each match in a new process, which orders sets differently."""
    is_in_package = "." in rules.__module__ and not package_of(rules.__module__)
    source = f"{rules.__module__}:{rules.__name__}" if is_in_package else str(source_of(rules))
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    child = subprocess.run(
        [sys.executable, "-m", __name__, source, rules.__name__],
        input=encode(played),
        capture_output=True,
        env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    _require(not child.returncode, f"A replay failed in another process:\n{child.stderr.decode()}")
    return decode(child.stdout.splitlines()[-1], type=list[_Fingerprints | None])


def _replay_from_stdin(source: str, name: str) -> None:
    """The other process's half of `_replay_elsewhere`."""
    [rules] = [rules for rules in load_games(source) if rules.__name__ == name]
    played = decode(sys.stdin.buffer.read(), type=list[_Played])
    fingerprints = [_replay(rules, match) for match in played]
    # The answer must be a last line of its own, whatever the game has printed.
    print("\n" + encode(fingerprints).decode())


if __name__ == "__main__":
    _replay_from_stdin(*sys.argv[1:])
