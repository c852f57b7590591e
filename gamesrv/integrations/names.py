"""Takes a user's public name from the claims of a site's token."""

import re
import unicodedata
from typing import Any

from gamesrv.model.identity import DEFAULT_NAME, name_key

_EMAIL = re.compile(r"\S@\S")
_PHONE = re.compile(r"\+[0-9][0-9 ().-]{6,}")


def public_name(claims: dict[str, Any], name_claim: str) -> str:
    """The name that these claims give their user, or "" to leave the account's name as it is.

    Providers put an email address or a phone number where they know no name. Such a user gets the
    default name, which also replaces any name that was once made from the address.
    """
    chosen = _text_at(claims, name_claim)
    if _is_address(chosen):
        return DEFAULT_NAME
    standard = _text_at(claims, "name")
    if _is_address(standard):
        # Auth0's `nickname` is the local part of the address in its `name`.
        local_part = name_key(standard).partition("@")[0]
        if name_key(chosen) in ("", local_part):
            return DEFAULT_NAME
    return chosen


def _text_at(claims: dict[str, Any], path: str) -> str:
    """The text of a claim, or "" if there is none. Dots in the path lead into nested claims."""
    # A claim whose name is a URL has dots of its own.
    steps = [path] if path in claims else path.split(".")
    value: Any = claims
    for step in steps:
        if not isinstance(value, dict):
            return ""
        value = value.get(step)
    return value.strip() if isinstance(value, str) else ""


def _is_address(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text)
    return bool(_EMAIL.search(plain) or _PHONE.fullmatch(plain))
