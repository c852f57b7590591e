"""The rows of crowd and near, which give bytes as well as CPU."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import attrs

from gamesrv.load.crowd import Workload
from gamesrv.load.network import Network
from scripts.bench.contenders import ours, peer
from scripts.bench.figures import Figure, Target
from scripts.bench.race import Plan, per_update, race, versus
from scripts.bench.traffic import ack_bytes, all_bytes, updates_made
from scripts.bench.workloads import CROWD, NEAR, NEAR_SHARED

_BYTES, _LOSSY_BYTES = Target(1, 0.5, is_ceiling=True), Target(1.5, is_ceiling=True)
_LOSSY = Network(delay=0.05, loss=0.05)
# An input that is lost, or whose frame is, may not show before the next one is sent.
_LOSSY_LEAST_SHARE = 0.8


@attrs.frozen
class BigWorld:
    name: str
    load: Workload
    rival_load: Workload
    cpu_target: Target

    def worlds(self, plan: Plan) -> int:
        return plan.crowd_worlds if self.load is CROWD else plan.near_worlds


def on_loopback(big: BigWorld, transport: str, plan: Plan) -> Iterator[Figure]:
    worlds, name = big.worlds(plan), f"{big.name}, {transport}"
    rivals = [] if plan.is_alone else [(peer(big.rival_load, "Colyseus"), worlds)]
    own, *rival = race(plan, per_update, (ours(big.load, transport), worlds), *rivals)
    yield versus(f"{name}, CPU", "µs/update", own, rival[0] if rival else None, big.cpu_target)
    yield all_bytes(name, own, rival, _LOSSY_BYTES if transport == "signed" else _BYTES)
    yield ack_bytes(name, own)


def under_loss(big: BigWorld, plan: Plan) -> Iterator[Figure]:
    # Bytes do not depend on the number of worlds, and the simulation costs the generator time.
    worlds, name = math.ceil(big.worlds(plan) / 4), f"{big.name}, signed, 100 ms and 5% loss"
    entrants = [(ours(big.load, "signed", _LOSSY), worlds)]
    entrants += [] if plan.is_alone else [(peer(big.rival_load, "Colyseus"), worlds)]
    own, *rival = race(plan, per_update, *entrants, least_share=_LOSSY_LEAST_SHARE)
    yield all_bytes(name, own, rival, _LOSSY_BYTES)
    shown = sum(window.stretch.counts.updates for window in own.windows)
    yield Figure(f"{name}, frames shown", "%", 100 * shown / updates_made(own), doubts=own.doubts)


ROWS: dict[str, Callable[[Plan], Iterator[Figure]]] = {}
for _big in (
    BigWorld("crowd", CROWD, CROWD, Target(1.2, 2)),
    BigWorld("near", NEAR, NEAR, Target(0.8, 2)),
    BigWorld("near-shared", NEAR_SHARED, NEAR, Target(1.2, 2)),
):
    for _transport in "websocket", "tcp", "signed":
        ROWS[f"{_big.name}-{_transport}"] = partial(on_loopback, _big, _transport)
    ROWS[f"{_big.name}-lossy"] = partial(under_loss, _big)
