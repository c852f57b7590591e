"""Which part of the web port answers which path."""

from functools import partial

from gamesrv.net.link import Dispatch
from gamesrv.net.websocket import Pinger, WebSocketProtocol
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.settings import Settings
from gamesrv.web.api import Api
from gamesrv.web.files import WebFiles
from gamesrv.web.guards import GuardedSite, Request
from gamesrv.web.health import Health
from gamesrv.web.responses import Response
from gamesrv.web.upgrade import upgrade


def web_site(
    sessions: SessionRegistry,
    dispatch: Dispatch,
    settings: Settings,
    files: WebFiles,
    api: Api,
    health: Health,
) -> GuardedSite:
    make_link = partial(WebSocketProtocol, sessions, dispatch, Pinger(sessions.clock))

    async def answer(request: Request) -> Response | None:
        if request.route == "/ws":
            upgrade(request, site, make_link)
            return None
        if request.route == "/healthz":
            return await health.answer()
        if request.route.startswith("/api/"):
            return await api.answer(request)
        return await files.answer(request)

    site = GuardedSite(sessions, settings, answer, settings.origins)
    return site
