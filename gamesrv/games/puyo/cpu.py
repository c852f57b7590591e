"""The CPU: it builds a chain, and fires when that is long enough, or when it has to."""

from typing import Any

import attrs

from gamesrv.game import Level, Random
from gamesrv.games.puyo.bitboard import (
    VISIBLE_ROWS,
    cleared_by,
    collapse,
    nuisance_in,
    popping,
    resolve,
)
from gamesrv.games.puyo.evaluation import SAFE_HEIGHT
from gamesrv.games.puyo.field import Field
from gamesrv.games.puyo.pair import FALL_TICKS, LOCK_TICKS, TICK_RATE, Pair
from gamesrv.games.puyo.routes import routes
from gamesrv.games.puyo.search import Plan, search
from gamesrv.games.puyo.side import (
    ALL_CLEAR_NUISANCE,
    ENTRY_TICKS,
    MOST_NUISANCE_AT_ONCE,
    POP_TICKS,
    SETTLE_TICKS,
)


@attrs.frozen
class Skill:
    #: How many pairs it looks at, and how many fields it keeps after each.
    depth: int
    width: int
    #: The chain that it builds.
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
SLOWEST_SECONDS = 1.5
SPEED_UP = 0.72
#: On a low field, less nuisance than this is not worth a chain.
HARMFUL = 4
#: More nuisance than this would bury a chain, so any answer is better than none.
BURYING = 12
#: With more puyos than this, it settles for ever shorter chains.
CROWDED = 60


def _rung(view: Any, level: Level) -> int:
    return FIRST_RUNG[level] + int(view["stage"] or 1) - 1


def delay(view: Any, level: Level) -> float:
    """It hurries on a high field, to steer before the pair is down among the puyos."""
    free_rows = max(0, VISIBLE_ROWS - 1 - len(view["sides"][view["seat"]]["field"]))
    before_contact = (free_rows * FALL_TICKS + FALL_TICKS - 2) / TICK_RATE
    return min(SLOWEST_SECONDS * SPEED_UP ** _rung(view, level), before_contact)


def choose(view: Any, level: Level, random: Random) -> str:
    own = view["sides"][view["seat"]]
    skill = LADDER[min(_rung(view, level), len(LADDER) - 1)]
    field, pair = Field.parse(own["field"]), Pair(**own["pair"])
    waited = round(delay(view, level) * TICK_RATE)
    # One row more, in case the input lands late.
    keys = routes(field, pair, range(waited // FALL_TICKS, waited // FALL_TICKS + 2))
    pairs = [pair.colours, *own["next"]][: skill.depth]
    # Shuffled to break ties, or two CPUs would mirror each other.
    plans = search(field.bits, pairs, random.shuffled(keys), skill.width)
    if not plans:
        return "D"
    drop_ticks = VISIBLE_ROWS - len(own["field"]) + LOCK_TICKS + SETTLE_TICKS + ENTRY_TICKS
    plan = _answer(plans, view, waited + drop_ticks) or _fire(plans, field, skill) or _build(plans)
    return keys[plan.first]


def _answer(plans: list[Plan], view: Any, ticks_a_move: int) -> Plan | None:
    """A chain against the nuisance that is on its way, if one is needed and worth it."""
    own, rival = view["sides"][view["seat"]], view["sides"][1 - view["seat"]]
    coming, ticks_left = _rest_of_chain(rival, view["rate"])
    threat = own["queued"] + coming
    harmful = 1 if len(own["field"]) > SAFE_HEIGHT else HARMFUL
    if threat < harmful:
        return None
    is_ready_to_fall = own["queued"] - own["held"] >= harmful
    moves_left = 1 if is_ready_to_fall else 1 + ticks_left // ticks_a_move
    best = _strongest([plan for plan in plans if plan.chains and plan.moves <= moves_left])
    if not best:
        return None
    made = best.score // view["rate"] + ALL_CLEAR_NUISANCE * own["all_clear"]
    if moves_left > plans[-1].moves:
        # There is time to build on, unless this already hits back hard.
        return best if made > threat + MOST_NUISANCE_AT_ONCE else None
    return best if 2 * made >= threat or threat > BURYING else None


def _rest_of_chain(side: Any, rate: int) -> tuple[int, int]:
    """The nuisance that a side's chain has yet to make, and about how many ticks it will take."""
    is_popping = side["phase"] == "pop"
    bits = Field.parse(side["field"]).bits
    if is_popping:
        # That step has been counted already.
        bits = collapse(bits, cleared_by(bits, popping(bits)))
    steps, score, _ = resolve(bits, side["chain"])
    bonus = ALL_CLEAR_NUISANCE if score and side["all_clear"] else 0
    ticks = (steps - side["chain"]) * (POP_TICKS + SETTLE_TICKS) + is_popping * SETTLE_TICKS
    return max(0, score // rate + bonus - side["queued"]), ticks


def _fire(plans: list[Plan], field: Field, skill: Skill) -> Plan | None:
    """A chain that is as long as the room that is left allows."""
    crowding = max(0, field.bits.bit_count() - CROWDED) // 2
    goal = max(1, skill.goal - crowding - nuisance_in(field.bits).bit_count() // 4)
    return _strongest([plan for plan in plans if plan.chains >= goal])


def _strongest(plans: list[Plan]) -> Plan | None:
    return max(plans, key=lambda plan: (plan.chains, -plan.moves, plan.score), default=None)


def _build(plans: list[Plan]) -> Plan:
    return max(plans, key=lambda plan: (plan.moves, plan.value))
