"""What browsers are told about other sites: which may read our answers, and frame our page."""

from collections.abc import Sequence

from gamesrv.protocol.errors import CommandError
from gamesrv.web.responses import Response

_SHARED_ROUTES = ("/api/", "/assets/", "/client.js", "/games/")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'; frame-ancestors "
)
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Authorization, Range",
    "Access-Control-Max-Age": "600",
}


class Origins:
    """The other sites that the operator allows, and the headers that follow from them."""

    def __init__(self, allowed: Sequence[str]) -> None:
        self._allowed = allowed
        self._always = {
            "Content-Security-Policy": _POLICY + (" ".join(allowed) or "'none'"),
            "Cross-Origin-Resource-Policy": "same-origin",
        }
        # This older header cannot name a site.
        if not allowed:
            self._always["X-Frame-Options"] = "DENY"

    def headers(self, route: str, origin: str, response: Response) -> dict[str, str]:
        """Give a response's own headers, with those that a page of this origin is to get."""
        headers = {**self._always, **response.headers}
        if not (self._allowed and route.startswith(_SHARED_ROUTES)):
            return headers
        # A request that names no origin gets this too, or a cache would give its answer to a page
        # that needs more headers.
        vary = headers.get("Vary")
        headers["Vary"] = f"{vary}, Origin" if vary else "Origin"
        if route.startswith("/assets/"):
            # A plain <img> or <audio> names no origin, and lets its page read nothing.
            headers["Cross-Origin-Resource-Policy"] = "cross-origin"
        if origin in self._allowed:
            headers["Access-Control-Allow-Origin"] = origin
            headers["Access-Control-Expose-Headers"] = "Content-Range, Retry-After"
        return headers

    def preflight(self, route: str, origin: str) -> Response:
        if origin not in self._allowed or not route.startswith(_SHARED_ROUTES):
            raise CommandError("forbidden_origin", "This is not open to that site; see --origin")
        return Response(b"", "text/plain", headers=_PREFLIGHT)
