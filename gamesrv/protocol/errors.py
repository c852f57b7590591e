"""Every refusal of a request, on any transport."""

from typing import Any, Literal

from gamesrv.protocol.sentences import Sentence

# fmt: off
Code = Literal[
    # The request itself.
    "bad_encoding", "bad_json", "line_too_long", "unknown_command", "unknown_topic", "out_of_order",
    "missing_argument", "extra_argument", "invalid_choice", "invalid_number",
    # Who is asking.
    "not_authenticated", "already_authenticated", "not_allowed", "bad_login", "bad_token", "banned",
    "revoked", "name_taken", "invalid_name", "invalid_password", "weak_password", "unknown_user",
    "registration_closed", "login_closed", "tls_required", "handshake_required", "no_udp", "closed",
    "muted", "hits_many", "hearers_changed",
    # Games, worlds and records.
    "unknown_game", "invalid_option", "no_opponents", "no_bot", "unknown_world", "invalid_world",
    "wrong_password", "world_full", "not_in_world", "not_seated", "in_rated_match", "no_result",
    "already_started", "too_few_players", "opponent_left", "unknown_record", "cannot_replay",
    "unknown_version", "world_kept", "profile_in_use",
    # Limits, and the server's own trouble.
    "limit_reached", "rate_limited", "server_full", "too_many_connections", "busy", "overloaded",
    "unavailable", "stopping", "internal",
    # HTTP.
    "bad_request", "body_not_allowed", "forbidden_host", "forbidden_origin", "method_not_allowed",
    "not_found", "upgrade_required",
]
# fmt: on


class CommandError(Exception):
    """A code and fields for programs, a message for people, and a hint for terminals.

    Where one code covers refusals that a player must tell apart, the field `cause` is a finer one.
    Only the hint may say what to type. A terminal shows it right behind the message.
    """

    def __init__(
        self, code: Code, message: str, fields: dict[str, Any] | None = None, hint: str = ""
    ) -> None:
        self.code = code
        self.message = message
        self.fields = fields or {}
        self.hint = hint
        super().__init__(code, message, self.fields, hint)

    @property
    def sentence(self) -> Sentence:
        """This error, for an event to tell of."""
        return Sentence(self.code, self.message, self.fields, self.hint)

    def as_json(self) -> dict[str, Any]:
        """The keys that tell of this error in a JSON reply or an HTTP response."""
        keys: dict[str, Any] = {"error": self.code, "message": self.message}
        if self.fields:
            keys["fields"] = self.fields
        if self.hint:
            keys["hint"] = self.hint
        return keys

    def __str__(self) -> str:
        """The error as a terminal shows it."""
        return self.message + self.hint


def unavailable() -> CommandError:
    return CommandError(
        "unavailable", "The server cannot reach its database just now; try again in a moment"
    )


def out_of_reach() -> CommandError:
    return CommandError(
        "unavailable", "That needs a part of the server that is out of reach; try again in a moment"
    )


def revoked() -> CommandError:
    return CommandError("revoked", "The account has just changed; log in again")


def unknown_world(id: int | str) -> CommandError:
    return CommandError("unknown_world", f"Unknown world id {id}")
