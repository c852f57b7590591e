"""The benchmark's rows. Each starts its own servers, and gives one figure or more."""

import functools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import attrs

from gamesrv.load.client import TRANSPORTS
from gamesrv.load.counts import percentile
from gamesrv.load.crowd import Guests, Workload
from gamesrv.load.failure import LoadFailed
from scripts.bench import big_rows, shooter_rows, workloads
from scripts.bench.ack_filter import receive_only_acks
from scripts.bench.arena import Arena
from scripts.bench.cluster import backends, clustered
from scripts.bench.contenders import Contender, Entrant, ours, peer
from scripts.bench.figures import Figure, Target
from scripts.bench.processes import Processes
from scripts.bench.race import (
    Plan,
    Series,
    announce,
    per_move,
    per_update,
    per_world_second,
    race,
    relative_to,
    versus,
)
from scripts.bench.traffic import ack_bytes, all_bytes

_ARENA_TARGETS = {
    "udp": Target(3, 4),
    "signed": Target(2.4, 4),
    "tcp": Target(1.8, 2.6),
    "websocket": Target(1.8, 2.6),
}
_MOUSE_TARGET = Target(1.5, 2)
_TURNS_TARGETS = {"boardgame.io": Target(3, 5), "Colyseus": Target(0.5, 1)}
# Each is a whole number of rounds of the signs of life. Our clients ask for one every 1, 2 or
# 10 s, and Colyseus pings every 3 s.
_IDLE_SECONDS = {"gamesrv": 10, "Colyseus": 6}
# Long enough for every world to have been checkpointed.
_CHECKPOINT_SECONDS = 21
_BUSY = 0.8
_MOST_CLIENTS = 9000
_SAMPLED_WORLDS = 10


def arena(transport: str, size: int, plan: Plan) -> Iterator[Figure]:
    name = f"arena, {_label(transport)}, worlds of {size}"
    target = _ARENA_TARGETS[transport] if size == 2 else None
    return _arena_figures(name, workloads.arena(size), transport, plan.clients, target, plan)


def mouse(transport: str, plan: Plan) -> Iterator[Figure]:
    name = f"mouse, {_label(transport)}"
    # With as many clients as the arena has, these inputs would be more than a core can take.
    clients = plan.clients * 2 // 5
    return _arena_figures(name, workloads.MOUSE, transport, clients, _MOUSE_TARGET, plan)


def _arena_figures(
    name: str, load: Workload, transport: str, clients: int, target: Target | None, plan: Plan
) -> Iterator[Figure]:
    worlds = clients // load.size
    rivals = [] if plan.is_alone else [(peer(load, "Colyseus"), worlds)]
    own, *rival = race(plan, per_update, (ours(load, transport), worlds), *rivals)
    yield versus(f"{name}, CPU", "µs/update", own, rival[0] if rival else None, target)
    yield all_bytes(name, own, rival)
    if transport != "udp":
        yield ack_bytes(name, own)


def _label(transport: str) -> str:
    """No client library sends plain datagrams, so their figures say what does."""
    return "plain udp (nc -u)" if transport == "udp" else transport


def turns(transport: str, plan: Plan) -> Iterator[Figure]:
    load = workloads.TURNS
    names = () if plan.is_alone else ("boardgame.io", "Colyseus")
    entrants = [ours(load, transport), *(peer(load, name) for name in names)]
    own, *rivals = race(plan, per_move, *((one, plan.turn_worlds) for one in entrants))
    compared: Sequence[Series | None] = rivals
    for rival in compared or [None]:
        target = _TURNS_TARGETS[rival.name] if rival else None
        figure = versus(f"turns, durable, {transport}", "moves/CPU-s", own, rival, target)
        theirs = figure.theirs and 1e6 / figure.theirs
        yield attrs.evolve(figure, ours=1e6 / figure.ours, theirs=theirs)


def puyo(transport: str, plan: Plan) -> Iterator[Figure]:
    worlds = plan.clients // 4
    rivals = [] if plan.is_alone else [(peer(workloads.arena(2), "Colyseus"), worlds)]
    own, *rival = race(plan, per_world_second, (ours(workloads.PUYO, transport), worlds), *rivals)
    name = f"Puyo match, {transport}, against an arena room"
    yield versus(name, "µs/s", own, rival[0] if rival else None)


def _resting_costs(plan: Plan, entrant: Entrant) -> tuple[Series, Series]:
    """Kilobytes per player, and microseconds of CPU per player and second."""
    with entrant as one:
        announce(plan, one)
        # What the first players cost is mostly code that loads once.
        one.warm_up(10, 0.5)
        before = one.processes.resident_bytes()
        worlds = max(1, plan.idle_players // 2)
        one.warm_up(worlds, plan.warm_up)
        window = one.window(_IDLE_SECONDS[one.name])
        memory = (one.processes.resident_bytes() - before) / 1024 / (2 * worlds)
        cpu = window.utilisation / window.clients * 1e6
        return Series(one.name, [memory], []), Series(one.name, [cpu], [])


@functools.cache
def _resting_peer(plan: Plan) -> tuple[Series, Series]:
    return _resting_costs(plan, peer(workloads.IDLE, "Colyseus"))


def idle(transport: str, plan: Plan) -> Iterator[Figure]:
    memory, cpu = _resting_costs(plan, ours(workloads.IDLE, transport))
    their_memory, their_cpu = (None, None) if plan.is_alone else _resting_peer(plan)
    route = _label(transport)
    yield versus(f"idle memory, {route}", "KB/player", memory, their_memory, Target(5, 10))
    yield versus(f"idle CPU, {route}", "µs/s/player", cpu, their_cpu)


def scale_updates(plan: Plan) -> Iterator[Figure]:
    load, worlds = workloads.arena(2), max(1, plan.clients // 10)
    heavy, light = ours(load, "signed"), ours(load, "signed")
    series = race(plan, per_update, (heavy, 10 * worlds), (light, worlds))
    yield _tenfold("arena, signed", "µs/update", worlds, series)


def scale_commands(plan: Plan) -> Iterator[Figure]:
    load, worlds = workloads.TURNS, plan.turn_worlds
    series = race(plan, per_move, (ours(load, "tcp"), 10 * worlds), (ours(load, "tcp"), worlds))
    yield _tenfold("turns, tcp", "µs/command", worlds, series)


def _tenfold(name: str, unit: str, worlds: int, series: Sequence[Series]) -> Figure:
    light = attrs.evolve(series[1], name=f"{worlds:,} worlds")
    return relative_to(f"{name}, {10 * worlds:,} worlds", unit, series[0], light)


def _load_until_busy(one: Contender, worlds: int) -> None:
    crowd = one.crowd
    assert isinstance(crowd, Guests)
    for _ in range(8):
        seated = len(crowd.tables)
        # Seating holds up the acks, and the repeats that this causes could swamp the server.
        crowd.poller.pace((), 0)
        try:
            one.seat(worlds - seated)
        except LoadFailed:
            if not seated:
                raise
            # It refuses more worlds. The figure says how busy it was by then.
            worlds = 0
        for index, table in list(enumerate(crowd.tables.values()))[seated:]:
            for client in table:
                if client.datagrams and index % _SAMPLED_WORLDS:
                    receive_only_acks(client.datagrams.socket)
        one.warm_up(0, 0.5)
        window = one.window(1)
        used = window.utilisation
        worlds = min(int(worlds * _BUSY / used), 3 * worlds, _MOST_CLIENTS // 2)
        if used > _BUSY - 0.02 or worlds <= len(crowd.tables) or window.stretch.is_saturated:
            return


def frame_gap(plan: Plan) -> Iterator[Figure]:
    """Only one world in ten gets its frames, or the gaps would be the generator's own."""
    with ours(workloads.arena(2), "signed") as one:
        announce(plan, one)
        _load_until_busy(one, max(1, plan.clients // 2))
        window = one.window(plan.windows * plan.window_seconds)
    if not window.stretch.counts.gaps:
        raise LoadFailed("No frames arrived")
    gap, tick = percentile(window.stretch.counts.gaps, 99) * 1000, 1000 / Arena.tick_rate
    doubts = ["THE GENERATOR COULD NOT KEEP UP"] * window.stretch.is_saturated
    if abs(window.utilisation - _BUSY) > 0.05:
        doubts.append(f"the server was not at {_BUSY:.0%} CPU")
    name = f"p99 frame gap, signed, {window.clients:,} clients, {window.utilisation:.0%} CPU"
    yield relative_to(name, "ms", Series("gamesrv", [gap], doubts), Series("a tick", [tick], []))


def in_cluster(plan: Plan, *, is_relayed: bool) -> Iterator[Figure]:
    load, worlds = workloads.arena(2), plan.clients // 2
    with backends() as shared:
        cluster = clustered(load, "signed", *shared, is_relayed=is_relayed)
        own, single = race(plan, per_update, (cluster, worlds), (ours(load, "signed"), worlds))
    name = f"arena, signed, a {'relayed' if is_relayed else 'local'} player in a cluster"
    yield relative_to(name, "µs/update", own, attrs.evolve(single, name="one process"))


def backend_costs(plan: Plan) -> Iterator[Figure]:
    """What Redis and PostgreSQL spend on relayed players, which bounds a cluster's growth."""
    for load, transport, worlds in (
        (workloads.arena(2), "signed", plan.clients // 2),
        (workloads.TURNS, "tcp", plan.turn_worlds),
    ):
        with backends() as shared, clustered(load, transport, *shared, is_relayed=True) as one:
            one.warm_up(worlds, plan.warm_up)
            meters = {type(each).__name__: Processes([each.process.pid]) for each in shared}
            before = {name: meter.cpu_seconds() for name, meter in meters.items()}
            window = one.window(_CHECKPOINT_SECONDS)
            for name, meter in meters.items():
                used = attrs.evolve(window, cpu=meter.cpu_seconds() - before[name])
                if load is workloads.TURNS:
                    yield Figure(f"{name}, turns", "µs/move", per_move(used) * 1e6)
                else:
                    cost = used.utilisation / used.clients * 1e6
                    yield Figure(f"{name}, arena", "µs/s/player", cost)


ROWS: dict[str, Callable[[Plan], Iterator[Figure]]] = {
    **{f"arena-{one}": partial(arena, one, 2) for one in TRANSPORTS},
    **{f"arena8-{one}": partial(arena, one, 8) for one in TRANSPORTS},
    **{f"mouse-{one}": partial(mouse, one) for one in TRANSPORTS},
    **big_rows.ROWS,
    **shooter_rows.ROWS,
    "turns": partial(turns, "tcp"),
    **{f"idle-{one}": partial(idle, one) for one in TRANSPORTS},
    "puyo": partial(puyo, "signed"),
    "scale-updates": scale_updates,
    "scale-commands": scale_commands,
    "frame-gap": frame_gap,
    "cluster-local": partial(in_cluster, is_relayed=False),
    "cluster-relayed": partial(in_cluster, is_relayed=True),
    "cluster-backends": backend_costs,
}
