"""Measures contenders side by side, and compares what they cost."""

import contextlib
import statistics
import sys
from collections.abc import Callable, Sequence

import attrs

from scripts.bench import workloads
from scripts.bench.checks import doubts_about
from scripts.bench.contenders import Contender, Entrant, Window, alternate
from scripts.bench.figures import Figure, Target

# Long enough for the first matches to end, so that rematches are part of the cost.
_PUYO_WARM_UP = 12


@attrs.frozen
class Plan:
    clients: int = 1000
    turn_worlds: int = 100
    crowd_worlds: int = 20
    near_worlds: int = 8
    shooter_worlds: int = 12
    idle_players: int = 5000
    windows: int = 9
    window_seconds: float = 0.75
    warm_up: float = 2
    is_alone: bool = False


@attrs.frozen
class Series:
    """One contender's cost in each window, in microseconds of CPU."""

    name: str
    costs: list[float]
    doubts: list[str]
    windows: Sequence[Window] = ()


def per_update(window: Window) -> float:
    return window.cpu / window.stretch.counts.updates


def per_move(window: Window) -> float:
    # Both players are shown each move.
    return 2 * per_update(window)


def per_world_second(window: Window) -> float:
    return window.utilisation / (window.clients / 2)


def race(
    plan: Plan,
    cost: Callable[[Window], float],
    *entrants: tuple[Entrant, int],
    least_share: float = 0.95,
) -> list[Series]:
    """Seat each entrant's number of worlds, and measure them in turn."""
    with contextlib.ExitStack() as stack:
        contenders = []
        for entrant, worlds in entrants:
            contenders.append(one := stack.enter_context(entrant))
            announce(plan, one)
            is_puyo = one.crowd.workload is workloads.PUYO
            one.warm_up(max(1, worlds), _PUYO_WARM_UP if is_puyo else plan.warm_up)
            stack.callback(one.processes.thaw)
            one.processes.freeze()
        found = []
        measured = alternate(contenders, plan.windows, plan.window_seconds)
        for one, windows in zip(contenders, measured, strict=True):
            doubts = doubts_about(one.name, one.crowd.workload, windows, least_share)
            costs = [cost(window) * 1e6 for window in windows]
            found.append(Series(one.name, costs, doubts, windows))
        return found


def announce(plan: Plan, contender: Contender) -> None:
    if plan.is_alone:
        print("server pid", *contender.processes.pids, file=sys.stderr, flush=True)


def versus(
    name: str, unit: str, own: Series, rival: Series | None = None, target: Target | None = None
) -> Figure:
    """Compare with a rival. The ratio is their cost over ours, so more is better."""
    figure = _figure(name, unit, own, rival)
    if not rival:
        return figure
    return figure.compared(rival.name, rival.costs, _ratios(rival, own), target)


def relative_to(name: str, unit: str, own: Series, baseline: Series) -> Figure:
    """Compare with a baseline. The ratio is our cost over the baseline's, so less is better."""
    figure = _figure(name, unit, own, baseline)
    return figure.compared(baseline.name, baseline.costs, _ratios(own, baseline), None)


def _figure(name: str, unit: str, own: Series, other: Series | None) -> Figure:
    doubts = own.doubts + (other.doubts if other else [])
    return Figure(name, unit, statistics.median(own.costs), doubts=doubts)


def _ratios(above: Series, below: Series) -> list[float]:
    # A cost of nothing is an idle server that never woke.
    return [a / b for a, b in zip(above.costs, below.costs, strict=True) if b]
