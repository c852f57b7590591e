"""Measures the round trip to each player, which bounds how far their shots are rewound."""

import math
from collections.abc import Collection

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.alarm import Alarm
from gamesrv.engine.match import Match
from gamesrv.game.rewinding import MOST_REWIND_SECONDS
from gamesrv.protocol.events import LagProbe
from gamesrv.protocol.messages import json_line
from gamesrv.server.sessions.session import Session

#: A newcomer waits no longer than this for their first probe.
_ROUND_SECONDS = 0.5
_PROBE_SECONDS = 4.0
#: Lag is rounded up to a multiple of this, so that jitter does not fill the journal.
_STEP_SECONDS = 0.02


@attrs.define
class _Probe:
    number: int
    sent_at: float
    is_answered: bool = False


class LagProbes:
    """Probes the seated programs of one match while it runs, if its space rewinds anything."""

    def __init__(self, match: Match, sessions: Collection[Session], clock: IReactorTime) -> None:
        self._match = match
        self._sessions = sessions
        self._clock = clock
        self._alarm = Alarm(clock)
        self._count = 0
        self._newest: dict[Session, _Probe] = {}

    def start(self) -> None:
        self._alarm.set(0, self._go_round)

    def stop(self) -> None:
        self._alarm.cancel()
        self._newest = {}

    def echoed(self, session: Session, number: str) -> None:
        """Enter a session's round trip in the match, if this answers its newest probe."""
        probe = self._newest.get(session)
        if not probe or str(probe.number) != number or probe.is_answered or session.seat is None:
            return
        probe.is_answered = True
        seconds = min(self._clock.seconds() - probe.sent_at, MOST_REWIND_SECONDS)
        steps = math.ceil(round(seconds / _STEP_SECONDS, 6))
        self._match.set_lag(session.seat, round(steps * _STEP_SECONDS, 3))

    def _go_round(self) -> None:
        self._alarm.set(_ROUND_SECONDS, self._go_round)
        if not self._match.rewinds:
            return
        players = [one for one in self._sessions if one.is_json and one.seat is not None]
        self._newest = {session: self._probe_if_due(session) for session in players}

    def _probe_if_due(self, session: Session) -> _Probe:
        """A session's newest probe, which is sent now if the last is old."""
        now = self._clock.seconds()
        probe = self._newest.get(session)
        if probe and now - probe.sent_at < _PROBE_SECONDS:
            return probe
        self._count += 1
        # A probe shows nothing of the match, and a wait at the gate would count as lag.
        session.link.send_json(json_line(LagProbe(self._count)))
        return _Probe(self._count, now)
