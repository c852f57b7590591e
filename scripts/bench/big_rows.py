"""The rows of crowd and near, which give bytes as well as CPU."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import attrs

from gamesrv.load.crowd import Workload
from gamesrv.load.network import Network
from scripts.bench.contenders import ours, peer
from scripts.bench.figures import Figure, Target
from scripts.bench.race import Plan, per_update, race, versus
from scripts.bench.traffic import ack_bytes, all_bytes, updates_made
from scripts.bench.workloads import CROWD, CROWD_SPACE, NEAR, NEAR_SHARED, NEAR_SPACE

_TRANSPORTS = "websocket", "tcp", "signed"
_CROWD_CPU = dict.fromkeys(_TRANSPORTS, Target(1.2, 1.6))
_NEAR_SPACE_CPU = dict.fromkeys(("websocket", "signed"), Target(2, 3))
_SPACE_BYTES = {
    "websocket": Target(0.5, 0.25, is_ceiling=True),
    "tcp": Target(0.5, 0.25, is_ceiling=True),
    "lossy": Target(1, 0.5, is_ceiling=True),
}
_LOSSY = Network(delay=0.05, loss=0.05)
# An input that is lost, or whose frame is, may not show before the next one is sent.
_LOSSY_LEAST_SHARE = 0.8


@attrs.frozen
class BigWorld:
    name: str
    load: Workload
    rival_load: Workload
    #: These are by the last word of a row's name: a transport, or "lossy".
    cpu_targets: Mapping[str, Target] = attrs.Factory(dict)
    bytes_targets: Mapping[str, Target] = attrs.Factory(dict)

    def worlds(self, plan: Plan) -> int:
        return plan.crowd_worlds if self.rival_load is CROWD else plan.near_worlds


def on_loopback(big: BigWorld, transport: str, plan: Plan) -> Iterator[Figure]:
    worlds, name = big.worlds(plan), f"{big.name}, {transport}"
    rivals = [] if plan.is_alone else [(peer(big.rival_load, "Colyseus"), worlds)]
    own, *rival = race(plan, per_update, (ours(big.load, transport), worlds), *rivals)
    cpu_target = big.cpu_targets.get(transport)
    yield versus(f"{name}, CPU", "µs/update", own, rival[0] if rival else None, cpu_target)
    yield all_bytes(name, own, rival, big.bytes_targets.get(transport))
    yield ack_bytes(name, own)


def under_loss(big: BigWorld, plan: Plan) -> Iterator[Figure]:
    # Bytes do not depend on the number of worlds, and the simulation costs the generator time.
    worlds, name = math.ceil(big.worlds(plan) / 4), f"{big.name}, signed, 100 ms and 5% loss"
    entrants = [(ours(big.load, "signed", _LOSSY), worlds)]
    entrants += [] if plan.is_alone else [(peer(big.rival_load, "Colyseus"), worlds)]
    own, *rival = race(plan, per_update, *entrants, least_share=_LOSSY_LEAST_SHARE)
    yield all_bytes(name, own, rival, big.bytes_targets.get("lossy"))
    shown = sum(window.stretch.counts.updates for window in own.windows)
    yield Figure(f"{name}, frames shown", "%", 100 * shown / updates_made(own), doubts=own.doubts)


ROWS: dict[str, Callable[[Plan], Iterator[Figure]]] = {}
for _big in (
    BigWorld("crowd", CROWD, CROWD, _CROWD_CPU),
    BigWorld("crowd-space", CROWD_SPACE, CROWD, _CROWD_CPU, _SPACE_BYTES),
    BigWorld("near", NEAR, NEAR),
    BigWorld("near-space", NEAR_SPACE, NEAR, _NEAR_SPACE_CPU, _SPACE_BYTES),
):
    for _transport in _TRANSPORTS:
        ROWS[f"{_big.name}-{_transport}"] = partial(on_loopback, _big, _transport)
    ROWS[f"{_big.name}-lossy"] = partial(under_loss, _big)
_NEAR_SHARED = BigWorld("near-shared", NEAR_SHARED, NEAR)
ROWS["near-shared-websocket"] = partial(on_loopback, _NEAR_SHARED, "websocket")
