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

from gamesrv.integrations.webhooks import Webhooks
from gamesrv.server.node import Node
from gamesrv.settings import Settings
from gamesrv.web.guards import GuardedSite, Request
from gamesrv.web.responses import Response

_LATENESS_BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.033, 0.066, 0.25, 1)


class _ServerCollector(Collector):
    """Reads the server's own counts when asked, so that its hot paths do nothing more."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def collect(self) -> Iterator[Metric]:
        node = self._node
        services = node.worlds.services
        committer = services.committer
        gauges = (
            ("sessions", "Open command connections", len(node.sessions.by_id)),
            ("users", "People logged in", len(node.logins.online)),
            ("bots", "Bots in seats", services.bots.total),
            ("journal_lag_seconds", "Age of the batch being written", committer.lag),
            ("database_up", "Whether the database takes writes", not committer.write_error),
        )
        for name, help, value in gauges:
            yield GaugeMetricFamily(f"gamesrv_{name}", help, value)
        worlds = GaugeMetricFamily("gamesrv_worlds", "Worlds", labels=["game"])
        counts = Counter(world.spec.game for world in node.worlds.by_id.values())
        # A game that is on offer is listed even with no worlds, and any other while it has some.
        for game in dict.fromkeys([*services.catalog.games, *counts]):
            worlds.add_metric([game], counts[game])
        yield worlds
        refusals = CounterMetricFamily("gamesrv_refusals", "Requests refused", labels=["error"])
        for code, count in services.quotas.refusals.items():
            refusals.add_metric([code], count)
        yield refusals
        drops = CounterMetricFamily("gamesrv_drops", "Datagrams and slow readers", labels=["kind"])
        for kind in "datagram", "slow_reader":
            drops.add_metric([kind], node.sessions.drops[kind])
        yield drops


class _WebhookCollector(Collector):
    def __init__(self, webhooks: Webhooks) -> None:
        self._webhooks = webhooks

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("gamesrv_webhook_backlog", "Not yet taken", self._webhooks.backlog)
        outcomes = CounterMetricFamily("gamesrv_webhooks", "Webhooks", labels=["outcome"])
        for outcome, count in self._webhooks.outcomes.items():
            outcomes.add_metric([outcome], count)
        yield outcomes


def metrics_site(node: Node, settings: Settings, webhooks: Webhooks | None) -> GuardedSite:
    registry = CollectorRegistry()
    registry.register(_ServerCollector(node))
    if webhooks:
        registry.register(_WebhookCollector(webhooks))
    ProcessCollector(registry=registry)
    lateness = Histogram(
        "gamesrv_tick_lateness_seconds",
        "How much later than its period each burst of ticks followed the last",
        buckets=_LATENESS_BUCKETS,
        registry=registry,
    )
    node.worlds.services.ticker.after_burst.append(lateness.observe)

    async def answer(request: Request) -> Response:
        return Response(generate_latest(registry), CONTENT_TYPE_LATEST)

    # Prometheus asks by whatever name it has found the machine under.
    return GuardedSite(node.sessions, settings, answer, takes_any_name=True)
