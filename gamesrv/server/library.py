"""The games that a server offers, as any interface presents them."""

from collections.abc import Mapping
from typing import Any

from gamesrv.engine.bots import has_bot
from gamesrv.engine.record import Record
from gamesrv.engine.rules import Rules, default_options, help_of, name_of, seats_of, summary_of
from gamesrv.protocol.errors import CommandError


def game_named(games: Mapping[str, Rules], text: str) -> str:
    if (name := text.casefold()) not in games:
        raise CommandError("unknown_game", f"Unknown game {text}; choose from {', '.join(games)}")
    return name


def rules_for_replay(games: Mapping[str, Rules], record: Record) -> Rules:
    if record.game not in games:
        raise CommandError("cannot_replay", f"The game {record.game} is no longer on this server")
    return games[record.game]


def describe_game(rules: Rules) -> dict[str, Any]:
    return {
        "name": name_of(rules),
        "summary": summary_of(rules),
        "help": help_of(rules),
        "seats": list(seats_of(rules)),
        "options": default_options(rules),
        "controls": rules.controls,
        "tick_rate": rules.tick_rate,
        "drop_in": rules.drop_in,
        "bot": has_bot(rules),
    }
