"""Prometheus metrics."""

from collections import Counter
from collections.abc import Iterator

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gamesrv.model.settings import Settings
from gamesrv.server.server import Server
from gamesrv.web.guards import GuardedSite, Request
from gamesrv.web.responses import Response

_LATENESS_BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.033, 0.066, 0.25, 1)


class _ServerCollector(Collector):
    """Reads the server's own counts when asked, so that its hot paths do nothing more."""

    def __init__(self, server: Server) -> None:
        self._server = server

    def collect(self) -> Iterator[Metric]:
        server = self._server
        for name, help, value in (
            ("sessions", "Open command connections", len(server.sessions)),
            ("users", "People logged in", len(server.logins.online)),
            ("bots", "Bots in seats", server.bots.total),
            ("journal_lag_seconds", "Age of the batch being written", server.committer.lag),
            ("database_up", "Whether the database takes writes", not server.committer.write_error),
        ):
            yield GaugeMetricFamily(f"gamesrv_{name}", help, value)
        worlds = GaugeMetricFamily("gamesrv_worlds", "Worlds", labels=["game"])
        counts = Counter(world.charter.game for world in server.worlds.values())
        for game in server.games:
            worlds.add_metric([game], counts[game])
        yield worlds
        refusals = CounterMetricFamily("gamesrv_refusals", "Requests refused", labels=["error"])
        for code, count in server.quotas.refusals.items():
            refusals.add_metric([code], count)
        yield refusals
        drops = CounterMetricFamily("gamesrv_drops", "Datagrams and slow readers", labels=["kind"])
        for kind in "datagram", "slow_reader":
            drops.add_metric([kind], server.drops[kind])
        yield drops


def metrics_site(server: Server, settings: Settings) -> GuardedSite:
    registry = CollectorRegistry()
    registry.register(_ServerCollector(server))
    ProcessCollector(registry=registry)
    lateness = Histogram(
        "gamesrv_tick_lateness_seconds",
        "How much later than its period each burst of ticks followed the last",
        buckets=_LATENESS_BUCKETS,
        registry=registry,
    )
    server.ticker.after_burst.append(lateness.observe)

    async def answer(request: Request) -> Response:
        return Response(generate_latest(registry), CONTENT_TYPE_LATEST)

    return GuardedSite(server, settings, answer)
