"""A cluster as a contender."""

import contextlib
from collections.abc import Iterator

from gamesrv.load.crowd import Guests, Workload
from gamesrv.load.failure import LoadFailed
from gamesrv.load.poller import Poller
from scripts.bench.contenders import Contender, endpoint_of, our_server, pinned
from scripts.bench.processes import Processes, on_server_core
from tests.support import services


@contextlib.contextmanager
def backends() -> Iterator[tuple[services.Redis, services.PostgreSQL]]:
    if reason := services.missing():
        raise LoadFailed(reason)
    with contextlib.ExitStack() as stack:
        with on_server_core():
            both = stack.enter_context(services.Redis()), stack.enter_context(services.PostgreSQL())
        yield both


@contextlib.contextmanager
def clustered(
    workload: Workload,
    transport: str,
    redis: services.Redis,
    postgresql: services.PostgreSQL,
    *,
    is_relayed: bool,
) -> Iterator[Contender]:
    """Worlds are on the first of two nodes. The bill is both nodes' and Redis's."""
    options = "--database", postgresql.new_database(), "--redis", redis.url
    with (
        Poller() as poller,
        pinned(our_server(*options)) as first,
        pinned(our_server(*options)) as second,
    ):
        home, away = endpoint_of(first, transport), endpoint_of(second, transport)
        crowd = Guests(poller, workload, lambda *_: away if is_relayed else home, home=home)
        pids = [one.process.pid for one in (first, second, redis)]
        yield Contender("gamesrv", Processes(pids), crowd, crowd.seat)
