"""Which part of the web port answers which path."""

from gamesrv.model.settings import Settings
from gamesrv.net.websocket import Pinger
from gamesrv.server.server import Server
from gamesrv.web.api import Api
from gamesrv.web.files import Files
from gamesrv.web.guards import GuardedSite, Request
from gamesrv.web.health import Health
from gamesrv.web.responses import Response
from gamesrv.web.upgrade import upgrade


def web_site(server: Server, settings: Settings, invite_url: str | None) -> GuardedSite:
    """Invitations begin with `invite_url`, or without one, with the page's own origin."""
    files, health, pinger = Files(server.games), Health(server), Pinger(server.clock)
    api = Api(server, files.drawings, invite_url)

    async def answer(request: Request) -> Response | None:
        if request.route == "/ws":
            upgrade(request, site, pinger)
            return None
        if request.route == "/healthz":
            return await health.answer()
        if request.route.startswith("/api/"):
            return await api.answer(request)
        return files.answer(request)

    site = GuardedSite(server, settings, answer)
    return site
