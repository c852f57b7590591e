"""The bytes that a row's clients received for each update.

Each figure is taken over all the windows, since a median would hide the rare large frames.
"""

from collections.abc import Sequence

from scripts.bench.figures import Figure, Target
from scripts.bench.race import Series


def updates_made(series: Series) -> int:
    """The updates that the server made, whether or not they were shown."""
    counts = [window.stretch.counts for window in series.windows]
    return sum(one.updates + one.skipped for one in counts)


def all_bytes(
    name: str, own: Series, rivals: Sequence[Series], target: Target | None = None
) -> Figure:
    """Everything that was received, acks included. The ratio is ours over theirs."""
    ours = _bytes_per_update(own)
    doubts = [doubt for series in (own, *rivals) for doubt in series.doubts]
    figure = Figure(f"{name}, bytes", "bytes/update", ours, doubts=doubts)
    if not rivals:
        return figure
    theirs = _bytes_per_update(rivals[0])
    return figure.compared(rivals[0].name, [theirs], [ours / theirs], target)


def ack_bytes(name: str, own: Series) -> Figure:
    """The part of `all_bytes` that is acks."""
    total = sum(window.stretch.counts.ack_bytes for window in own.windows)
    return Figure(f"{name}, of which acks", "bytes/update", total / updates_made(own))


def _bytes_per_update(series: Series) -> float:
    return sum(window.stretch.bytes for window in series.windows) / updates_made(series)
