"""What nodes say to each other. Nodes of different releases meet, so numbers are never reused."""

import attrs

from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Origin
from gamesrv.server.sessions.session import Session

# A call's number, and its arguments or its outcome.
ASK_NODE, ASK_WORLD, ANSWER, FAILURE = 1, 2, 3, 4
# From a session's node to its world's.
PLAY, REROUTE, DROP = 10, 11, 12
# And back.
MOVED, FRAME, JSON, TEXT, UDP_TEXT = 20, 21, 22, 23, 24


@attrs.frozen
class SessionInfo:
    """All that a world's node needs to know of a session."""

    id: int
    identity: Identity
    origin: Origin
    is_json: bool
    drawings: bool
    by_udp: bool

    @classmethod
    def of(cls, session: Session) -> "SessionInfo":
        by_udp = session.via_udp and session.udp is not None
        return cls(
            session.id, session.who, session.origin, session.is_json, session.drawings, by_udp
        )
