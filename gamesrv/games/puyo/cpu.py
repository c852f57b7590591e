"""The CPU: it builds a chain, and fires when that is long enough, or when it has to."""

import sys
from typing import Any

import attrs

from gamesrv.game import Level, Random
from gamesrv.games.puyo.bitboard import (
    COLUMNS,
    VISIBLE_ROWS,
    cleared_by,
    collapse,
    nuisance_in,
    popping,
    resolve,
)
from gamesrv.games.puyo.field import ENTRY_COLUMN, Field
from gamesrv.games.puyo.pair import FALL_TICKS, LOCK_TICKS, TICK_RATE, Pair
from gamesrv.games.puyo.routes import routes
from gamesrv.games.puyo.search import search
from gamesrv.games.puyo.side import (
    ALL_CLEAR_NUISANCE,
    ENTRY_TICKS,
    MOST_NUISANCE_AT_ONCE,
    POP_TICKS,
    SETTLE_TICKS,
)


@attrs.frozen
class Skill:
    #: How many pairs the CPU looks at, and how many fields it keeps after each.
    depth: int
    width: int
    #: The length of the chain that it builds.
    goal: int


#: Each stage is one rung up.
LADDER = (
    Skill(depth=1, width=1, goal=1),
    Skill(depth=1, width=1, goal=2),
    Skill(depth=1, width=1, goal=3),
    Skill(depth=2, width=3, goal=4),
    Skill(depth=2, width=6, goal=6),
    Skill(depth=3, width=6, goal=8),
    Skill(depth=3, width=16, goal=10),
    Skill(depth=3, width=20, goal=10),
    Skill(depth=3, width=24, goal=10),
)
FIRST_RUNG: dict[Level, int] = {"easy": 0, "normal": 2, "hard": 6}
#: The CPU's delay on the lowest rung, and the factor by which each further rung shortens it.
SLOWEST_SECONDS = 1.5
SPEED_UP = 0.72
#: On a low field, less nuisance than this is not worth a chain.
HARMFUL = 4
LOW_FIELD = 9
#: More nuisance than this would bury a chain, so any answer is better than none.
BURYING = 12
#: Under threat the CPU searches wider, so as not to miss a way to fire in time.
THREATENED_WIDENING = 4
#: With more puyos than this in its five highest columns, the CPU settles for ever shorter chains.
CROWDED = 50


def _rung(view: Any, level: Level) -> int:
    # A duel has no stages, and counts as the first.
    stage: int = view["stage"] or 1
    return FIRST_RUNG[level] + stage - 1


def delay(view: Any, level: Level) -> float:
    """Give the seconds for which the CPU waits before it sends its keys.

    It hurries on a high field, to steer before the pair is down among the puyos.
    """
    height = len(view["sides"][view["seat"]]["field"])
    free_rows = max(0, VISIBLE_ROWS - 1 - height)
    before_contact = (free_rows * FALL_TICKS + FALL_TICKS - 2) / TICK_RATE
    return min(SLOWEST_SECONDS * SPEED_UP ** _rung(view, level), before_contact)


def choose(view: Any, level: Level, random: Random) -> str:
    """Give the keys for the falling pair, which either fire a chain or go on building one."""
    own = view["sides"][view["seat"]]
    rival = view["sides"][1 - view["seat"]]
    skill = LADDER[min(_rung(view, level), len(LADDER) - 1)]
    field = Field.parse(own["field"])
    pair = Pair(**own["pair"])
    waited = round(delay(view, level) * TICK_RATE)
    fallen = waited // FALL_TICKS
    # The keys must also work a row lower, in case the input lands late.
    keys = routes(field, pair, range(fallen, fallen + 2))
    drop_ticks = VISIBLE_ROWS - len(own["field"]) + LOCK_TICKS + SETTLE_TICKS + ENTRY_TICKS
    threat, moves_left = _threat(own, rival, view["rate"], waited + drop_ticks)

    pairs = [pair.colours, *own["next"]][: skill.depth]
    width = skill.width * (THREATENED_WIDENING if threat else 1)
    # Shuffled to break ties, or two CPUs would mirror each other.
    plans = search(field.bits, pairs, random.shuffled(keys), width)
    if not plans:
        return "D"

    chains = [plan for plan in plans if plan.chains and plan.moves <= moves_left]
    if chains:
        best = max(chains, key=lambda plan: (plan.chains, -plan.moves, plan.score))
        made = best.score // view["rate"]
        if own["all_clear"]:
            made += ALL_CLEAR_NUISANCE
        is_last_chance = threat > 0 and moves_left <= len(pairs)
        must_answer = is_last_chance and (2 * made >= threat or threat > BURYING)
        turns_the_tables = threat > 0 and made > threat + MOST_NUISANCE_AT_ONCE
        if (
            best.chains >= _goal(field, skill)
            or must_answer
            or turns_the_tables
            or _finishes_off(rival, made - threat)
        ):
            return keys[best.first]
    most_promising = max(plans, key=lambda plan: (plan.moves, plan.value))
    return keys[most_promising.first]


def _goal(field: Field, skill: Skill) -> int:
    """Give the length of chain to fire at, which shrinks as the field fills."""
    # The lowest column is no room: it is often a well that has to stay open for the trigger.
    five_highest = sorted(field.heights[1:-1])[1:]
    crowding = max(0, sum(five_highest) - CROWDED)
    return skill.goal - crowding - nuisance_in(field.bits).bit_count() // 4


def _finishes_off(rival: Any, nuisance: int) -> bool:
    """Whether so much nuisance would fill the entry of a rival who is too buried to answer."""
    field = Field.parse(rival["field"])
    room = (VISIBLE_ROWS - field.heights[ENTRY_COLUMN]) * len(COLUMNS)
    return nuisance_in(field.bits).bit_count() > BURYING and nuisance + rival["queued"] >= room


def _threat(own: Any, rival: Any, rate: int, ticks_a_move: int) -> tuple[int, int]:
    """The nuisance on its way, if it is worth a chain, and the moves left before it falls."""
    coming, ticks_left = _rest_of_chain(rival, rate)
    harmful = 1 if len(own["field"]) > LOW_FIELD else HARMFUL
    threat = own["queued"] + coming
    if threat < harmful:
        return 0, sys.maxsize
    is_ready_to_fall = own["queued"] - own["held"] >= harmful
    moves_left = 1 if is_ready_to_fall else 1 + ticks_left // ticks_a_move
    return threat, moves_left


def _rest_of_chain(side: Any, rate: int) -> tuple[int, int]:
    """The nuisance that a side's chain has yet to make, and about how many ticks it will take."""
    is_popping = side["phase"] == "pop"
    bits = Field.parse(side["field"]).bits
    if is_popping:
        # That step has been counted already.
        bits = collapse(bits, cleared_by(bits, popping(bits)))
    steps, score, _ = resolve(bits, side["chain"])
    bonus = ALL_CLEAR_NUISANCE if score and side["all_clear"] else 0
    ticks = (steps - side["chain"]) * (POP_TICKS + SETTLE_TICKS)
    if is_popping:
        ticks += SETTLE_TICKS
    return max(0, score // rate + bonus - side["queued"]), ticks
