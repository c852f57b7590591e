"""The shooter's rows, which also check that both servers ran the same fight."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from gamesrv.load.failure import LoadFailed
from scripts.bench.contenders import ours, peer
from scripts.bench.figures import Figure, Target
from scripts.bench.race import Plan, Series, per_update, race, versus
from scripts.bench.shooter_players import DEEDS
from scripts.bench.traffic import ack_bytes, all_bytes
from scripts.bench.workloads import SHOOTER
from scripts.examples.shooter import Shooter

_CPU_TARGET = Target(1, 2)
# Two fights are alike if each count differs by no more than this share, besides what chance does.
_TOLERANCE = 0.1
_STANDARD_DEVIATIONS = 3


def shooter(transport: str, plan: Plan) -> Iterator[Figure]:
    worlds = plan.shooter_worlds
    name = f"shooter, {transport}"
    rivals = [] if plan.is_alone else [(peer(SHOOTER, "Colyseus"), worlds)]
    own, *rival = race(plan, per_update, (ours(SHOOTER, transport), worlds), *rivals)
    own_deeds = deeds_in(own)
    their_deeds = deeds_in(rival[0]) if rival else None
    if their_deeds:
        require_alike(own_deeds, their_deeds)
    yield versus(f"{name}, CPU", "µs/update", own, rival[0] if rival else None, _CPU_TARGET)
    yield all_bytes(name, own, rival)
    yield ack_bytes(name, own)
    for deed in DEEDS:
        figure = Figure(f"{name}, {deed}", "a world-second", _per_second(own_deeds, deed))
        if their_deeds:
            theirs = _per_second(their_deeds, deed)
            figure = figure.compared(rival[0].name, [theirs], [figure.ours / theirs], None)
        yield figure


def deeds_in(series: Series) -> Counter[str]:
    """What the witnesses saw in all the windows. This raises if a part of the fight is missing."""
    deeds = sum((window.stretch.counts.deeds for window in series.windows), Counter[str]())
    if missing := [deed for deed in DEEDS if not deeds[deed]]:
        raise LoadFailed(f"On {series.name}, there were no {missing[0]}. Is the run long enough?")
    return deeds


def require_alike(own: Counter[str], theirs: Counter[str]) -> None:
    """Raise unless as much happened in a tick on one server as on the other."""
    for deed in DEEDS:
        expected = theirs[deed] * own["ticks"] / theirs["ticks"]
        chance = _STANDARD_DEVIATIONS * math.sqrt(own[deed] + expected)
        if abs(own[deed] - expected) > _TOLERANCE * expected + chance:
            raise LoadFailed(
                f"The fights differ in {deed}: {_per_second(own, deed):,.1f} a second in a world "
                f"on gamesrv, and {_per_second(theirs, deed):,.1f} on its peer"
            )


def _per_second(deeds: Counter[str], deed: str) -> float:
    return deeds[deed] / deeds["ticks"] * Shooter.tick_rate


ROWS: dict[str, Callable[[Plan], Iterator[Figure]]] = {
    f"shooter-{transport}": partial(shooter, transport)
    for transport in ("websocket", "tcp", "signed")
}
