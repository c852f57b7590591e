from twisted.web.resource import Resource
from twisted.web.server import Site

from gamesrv.server.server import Server
from gamesrv.settings import Settings


def web_site(server: Server, settings: Settings, invite_url: str | None) -> Site:
    return Site(Resource())
