"""Why a load could not be applied."""

TRUST_HINT = (
    "That is one of the server's limits. To lift them for this machine, "
    "start the server with --trust and this machine's address"
)


class LoadFailed(Exception):
    """Says what went wrong, in words for the operator."""


def explained(message: str, code: str = "") -> str:
    """Give a refusal's message, with a hint if it comes from one of the server's limits.

    Only JSON replies have a code. A refused connection or datagram has just its words.
    """
    is_limit = code in ("rate_limited", "limit_reached") or "too many" in message.lower()
    return f"{message}. {TRUST_HINT}" if is_limit else message
