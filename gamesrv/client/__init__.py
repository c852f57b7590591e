"""A small blocking client for gamesrv. It needs no knowledge of Twisted."""

from gamesrv.client.client import Client
from gamesrv.client.errors import ClientError, Disconnected, RequestFailed
from gamesrv.client.situation import Picture
from gamesrv.client.stream import Message

__all__ = ["Client", "ClientError", "Disconnected", "Message", "Picture", "RequestFailed"]
