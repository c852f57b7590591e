"""What a handler answers, and the HTTP status of each refusal."""

from collections.abc import AsyncIterator, Mapping

import attrs
import msgspec

from gamesrv.protocol.errors import Code, CommandError

JSON = "application/json"
_STATUSES: dict[Code, int] = {
    "bad_token": 401,
    "not_authenticated": 401,
    "forbidden_host": 403,
    "forbidden_origin": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "cannot_replay": 409,
    "world_kept": 409,
    "body_not_allowed": 413,
    "upgrade_required": 426,
    "rate_limited": 429,
    "too_many_connections": 429,
    "internal": 500,
    "server_full": 503,
    "unavailable": 503,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    405: {"Allow": "GET, HEAD"},
    426: {"Upgrade": "websocket", "Sec-WebSocket-Version": "13"},
    429: {"Retry-After": "1"},
}


@attrs.frozen
class Response:
    body: bytes
    content_type: str = JSON
    status: int = 200
    headers: Mapping[str, str] = attrs.Factory(dict)
    #: A body that is too long to hold comes in these pieces. The headers then give its length.
    pieces: AsyncIterator[bytes] | None = None


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value))


def refusal(error: CommandError) -> Response:
    default_status = 404 if error.code.startswith("unknown_") else 400
    status = _STATUSES.get(error.code, default_status)
    body = msgspec.json.encode(error.as_json())
    return Response(body, JSON, status, _HEADERS.get(status, {}))
