"""The parts of the server that every world shares."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.engine.versions.catalog import Catalog
from gamesrv.model.expiry import Absentees
from gamesrv.model.identity import Identity
from gamesrv.model.limits import Limits
from gamesrv.model.quotas import Quotas, Tally
from gamesrv.model.storage import Journals
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.failures import FailureLog
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.runtime.match_clock import MatchClock
from gamesrv.server.runtime.ticker import Ticker
from gamesrv.server.runtime.uptime import Uptime
from gamesrv.server.sessions.account_poll import AccountPoll
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.bots import Workers


@attrs.frozen
class Services:
    """All that a world has of the server around it."""

    clock: IReactorTime
    catalog: Catalog
    limits: Limits
    quotas: Quotas
    journals: Journals
    account_poll: AccountPoll
    #: Removes an account, which is shut out already, from all that is stored.
    erase: Callable[[Identity], Awaitable[None]]
    #: Wakes the worlds that seat an account which was deleted after a revision.
    wake_for_erased: Callable[[int], Awaitable[None]]
    #: Which of these people, given by their keys, will never play again.
    absentees_among: Callable[[Collection[str]], Awaitable[Absentees]]
    committer: Committer
    match_clock: MatchClock
    uptime: Uptime
    ticker: Ticker
    bot_pool: Workers
    bots: Tally
    broadcast: Callable[[Iterable[Session], EncodedEvent], None]
    log_failure: FailureLog
    #: Whether the server could not save, or reach its other nodes, within so many seconds.
    was_out_within: Callable[[float], bool]
    #: Makes people wait before their next search, since they let a queued match fall through.
    penalise: Callable[[list[Identity]], None]
    #: Tells people who are logged in, on any node, of a world that they are not in.
    call_back: Callable[[Sequence[Identity], int, Sentence], None]
    #: The worlds in which each person holds a seat.
    seats: dict[Identity, list[int]] = attrs.Factory(dict)
