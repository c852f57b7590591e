"""A small client for gamesrv. It needs no knowledge of Twisted."""

from gamesrv.client.client import Client
from gamesrv.client.errors import ClientError, Disconnected, RequestFailed
from gamesrv.client.tasks import Pending
from gamesrv.protocol.requests import Message
from gamesrv.protocol.situation import Picture

__all__ = [
    "Client",
    "ClientError",
    "Disconnected",
    "Message",
    "Pending",
    "Picture",
    "RequestFailed",
]
