"""Whether some windows really were the workload that they are taken for."""

from collections.abc import Iterator, Sequence

from gamesrv.load.crowd import Workload
from gamesrv.load.failure import LoadFailed
from scripts.bench.arena import Arena
from scripts.bench.contenders import Window
from scripts.bench.players import MousePlayer


def doubts_about(
    name: str, workload: Workload, windows: Sequence[Window], least_share: float = 0.95
) -> list[str]:
    """Raises if the server did not do its work at all."""
    counts = [window.stretch.counts for window in windows]
    inputs = sum(one.inputs for one in counts)
    answers = sum(len(one.delays) for one in counts)
    if workload.game == "puyo":
        # Its frames change by themselves, but only a key turns a pair.
        has_effect = any(one.events["rotated"] for one in counts)
    elif workload.game == "shooter":
        # Its frames change with anyone's input. Its row goes on to check the whole fight.
        has_effect = any(one.deeds["bullets"] for one in counts)
        if refusals := [message for one in counts for message in one.refusals]:
            raise LoadFailed(f"{name} refused an input: {refusals[0]}")
    else:
        has_effect = answers > _awaited(workload, inputs) / 2
    if wrong := sum(one.wrong for one in counts):
        raise LoadFailed(f"{name} sent {wrong} views that break the rules")
    if not has_effect or not all(one.updates for one in counts):
        raise LoadFailed(f"On {name}, only {answers} of {inputs} inputs took effect")
    shortfalls = _shortfalls(workload, windows, inputs, answers, least_share)
    return [f"{name}: {doubt}" for doubt in shortfalls]


def _awaited(workload: Workload, inputs: int) -> float:
    """How many of these inputs should each have had an effect that a view shows."""
    if workload.make_player is MousePlayer:
        return inputs / MousePlayer.INPUTS_PER_SPEED
    return inputs


def _shortfalls(
    workload: Workload, windows: Sequence[Window], inputs: int, answers: int, least_share: float
) -> Iterator[str]:
    if workload.game == "turns":
        # It runs as fast as the slower side allows, so one of the two is always saturated.
        return
    if any(window.stretch.is_saturated for window in windows):
        yield "THE GENERATOR COULD NOT KEEP UP"
    client_seconds = sum(window.clients * window.stretch.seconds for window in windows)
    updates = sum(window.stretch.counts.updates for window in windows)
    shares = {"of the inputs were sent": inputs / (client_seconds * workload.rate)}
    if workload.game not in ("puyo", "shooter"):
        shares["of the inputs took effect"] = answers / _awaited(workload, inputs)
    if workload.game != "puyo":
        shares["of the updates arrived"] = updates / (client_seconds * Arena.tick_rate)
        if numbered := sum(window.stretch.counts.numbered for window in windows):
            acknowledged = sum(window.stretch.counts.acknowledged for window in windows)
            shares["of the inputs were acknowledged"] = acknowledged / numbered
    for what, share in shares.items():
        if share < least_share:
            yield f"only {share:.0%} {what}"
