"""The opening handshake of a WebSocket."""

import re
from collections.abc import Callable

from websockets.utils import accept_key

from gamesrv.net.websocket import WebSocketProtocol
from gamesrv.protocol.errors import CommandError
from gamesrv.web.guards import GuardedSite, Request

_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")


def upgrade(
    request: Request, site: GuardedSite, make_link: Callable[[], WebSocketProtocol]
) -> None:
    """Check a request for a WebSocket, hand its connection to a new link, and accept it."""
    site.doorkeeper.require_our_page(request.requestHeaders)
    if (
        request.method != b"GET"
        or request.header("Upgrade").lower() != "websocket"
        or "upgrade" not in request.header("Connection").lower()
        or request.header("Sec-WebSocket-Version") != "13"
    ):
        raise CommandError("upgrade_required", "This address takes a WebSocket, of version 13")
    key = request.header("Sec-WebSocket-Key")
    if not _KEY.fullmatch(key):
        raise CommandError("bad_request", "Sec-WebSocket-Key must be 16 bytes in base64")
    link = make_link()
    request.channel.hand_over(link)
    link.write(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        f"Sec-WebSocket-Accept: {accept_key(key)}\r\n\r\n".encode()
    )
    link.open(request.peer.host, is_encrypted=request.peer.is_encrypted)
