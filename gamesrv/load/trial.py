"""An operator's load test of one game, with its progress and report."""

import math
from collections.abc import Sequence
from functools import partial

import attrs

from gamesrv.client.plain import plain
from gamesrv.load.client import Client, Endpoint
from gamesrv.load.controls_player import ControlsPlayer
from gamesrv.load.counts import Counts, percentile
from gamesrv.load.crowd import BATCH, Guests, Stretch, Workload, answered
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import MakePlayer, Player
from gamesrv.load.poller import Poller
from gamesrv.protocol.requests import Message
from gamesrv.protocol.text import check_input

# Each second keeps this many of its delays and gaps, so that a long run fits in memory.
_KEPT_TIMES = 2000
#: Each client's inputs a second, unless the game has a stick, an aim or buttons.
_USUAL_RATE = 5
#: The client libraries send a moving aim once a tick, but no more often than this in a second.
_MOST_AIM_RATE = 60


def _say(text: str) -> None:
    print(plain(text), flush=True)


@attrs.frozen
class Trial:
    """One run of `gamesrv load`."""

    endpoint: Endpoint
    game: str
    options: Sequence[str]
    clients: int
    #: The players in each world, or None for the game's default.
    players: int | None
    #: The inputs to choose from. If there are none, the game's controls are used.
    inputs: Sequence[str]
    #: Each client's inputs a second, or None for what suits the game.
    rate: float | None
    seconds: int

    def run(self) -> None:
        with Poller() as poller:
            workload = self._workload(poller)
            crowd = Guests(poller, workload, lambda *_: self.endpoint)
            try:
                self._seat(crowd)
                crowd.begin()
                total = self._play(crowd)
            finally:
                _dismiss(crowd)
        _report(total)

    def _workload(self, poller: Poller) -> Workload:
        scout = Client(poller, self.endpoint, Counts())
        scout.ask("games")
        answered(poller, [scout])
        games: dict[str, Message] = {game["name"]: game for game in scout.requests.reply["games"]}
        game = games.get(self.game.lower())
        if not game:
            raise LoadFailed(f"The server has no game {self.game}. It has {', '.join(games)}")
        make_player, rate = self._way_to_play(game)
        size = self.players or game["options"]["players"]
        if self.clients < size:
            raise LoadFailed(f"One world needs {size} clients")
        return Workload(self.game, size, make_player, rate, self.options)

    def _way_to_play(self, game: Message) -> tuple[MakePlayer, float]:
        """The kind of player for a game, and how many times a second it acts."""
        action = game.get("action")
        if action and action["controls"] and not self.inputs:
            tick_rate = game["tick_rate"]
            rate = self.rate or min(tick_rate, _MOST_AIM_RATE)
            controls = action["controls"]
            return partial(ControlsPlayer, controls=controls, tick_rate=tick_rate, rate=rate), rate
        inputs = self.inputs or [control["input"] for control in game["controls"]]
        if not inputs:
            raise LoadFailed(f"{self.game} declares no controls, so give its inputs with --input")
        try:
            inputs = [check_input(text) for text in inputs]
        except ValueError as error:
            raise LoadFailed(str(error)) from None
        return partial(Player, inputs=inputs), self.rate or _USUAL_RATE

    def _seat(self, crowd: Guests) -> None:
        worlds = self.clients // crowd.workload.size
        while missing := worlds - len(crowd.tables):
            crowd.seat(min(missing, 5 * BATCH))
            _say(f"Seated {len(crowd.members):,} clients in {len(crowd.tables):,} worlds")

    def _play(self, crowd: Guests) -> Counts:
        total = Counts()
        try:
            for second in range(1, self.seconds + 1):
                stretch = crowd.measure(1)
                _say(f"{second:4} s  {_progress(stretch)}")
                _add(total, stretch.counts)
        except KeyboardInterrupt:
            _say("Interrupted")
        return total


def _dismiss(crowd: Guests) -> None:
    try:
        crowd.dismiss()
    except LoadFailed:
        if crowd.tables:
            _say("Some worlds may be left open; the server closes them once they are empty")


def _add(total: Counts, counts: Counts) -> None:
    total.inputs += counts.inputs
    total.acknowledged += counts.acknowledged
    total.ack_bytes += counts.ack_bytes
    total.updates += counts.updates
    total.events += counts.events
    total.refusals += counts.refusals
    total.delays += _thinned(counts.delays)
    total.gaps += _thinned(counts.gaps)


def _thinned(times: Sequence[float]) -> list[float]:
    """Pick times evenly from the longest down, which keeps both the longest and the percentiles."""
    if not times:
        return []
    step = math.ceil(len(times) / _KEPT_TIMES)
    return sorted(times, reverse=True)[::step]


def _progress(stretch: Stretch) -> str:
    counts = stretch.counts
    line = (
        f"{counts.inputs:7,} inputs {counts.updates:8,} updates {stretch.bytes / 1000:9,.0f} KB"
        f"   p99 delay {_ms(counts.delays, 99)}   p99 gap {_ms(counts.gaps, 99)}"
    )
    if stretch.is_saturated:
        line += "   THE GENERATOR CANNOT KEEP UP: these times are partly its own"
    return line


def _ms(times: Sequence[float], percent: float) -> str:
    """Give a percentile of these times in milliseconds, as a column of 10 characters."""
    if not times:
        return "none".rjust(10)
    return f"{percentile(times, percent) * 1000:7.1f} ms"


def _report(total: Counts) -> None:
    results = total.events["result"]
    _say(f"\n{total.inputs:,} inputs, {total.updates:,} updates, {results:,} results received")
    if total.ack_bytes:
        _say(f"{total.acknowledged:,} inputs acknowledged, in {total.ack_bytes:,} bytes")
    _say(f"{'':20}{'p50':>10}{'p90':>10}{'p99':>10}{'longest':>10}")
    for name, times in ("input to update", total.delays), ("gap between frames", total.gaps):
        _say(f"{name:20}" + "".join(_ms(times, percent) for percent in (50, 90, 99, 100)))
    for message, count in total.refusals.most_common(5):
        _say(f"Refused {count:,} times: {message}")
    if not total.delays or total.refusals.total() >= total.inputs:
        raise LoadFailed("The inputs had no effect. Give some that the game takes, with --input")
