"""The server's data, and what each key does, in words for the screen."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from gamesrv.protocol.events import said_line
from gamesrv.protocol.requests import Message

_KEY_LABELS = {"ArrowUp": "↑", "ArrowDown": "↓", "ArrowLeft": "←", "ArrowRight": "→", " ": "Space"}

MENU_KEYS = ["↑ ↓ Enter, or a number: choose", "/: command", "Esc: back"]
TYPING_KEYS = ["Enter: send", "Esc: cancel", "/say TEXT: chat", "/help: commands"]
WATCHING_KEYS = ["/: command", "Esc: leave"]
PHASE_KEYS = {
    "waiting": ["Waiting for players.", "b: add a bot", "s: start now"],
    "starting": ["Press Enter when you are ready, or make a move."],
    "paused": ["Paused. Press Enter, or make a move, to resume."],
    "over": ["Enter: rematch"],
}
SEATED_KEYS = ["Tab: type", "/say: chat", "Esc: leave"]
GUEST_QUITS = (
    "A guest who quits cannot return to matches by correspondence. "
    "To keep yours, type: /register NAME PASSWORD. Or quit again."
)


def phase_keys(world: Message, seat: int | None) -> list[str]:
    late = [one for one in world["seats"] if not one["ready"]]
    if world["phase"] == "paused" and late and all(one["seat"] != seat for one in late):
        return [f"Paused. Waiting for {', '.join(one['name'] for one in late)}."]
    teams = dict.fromkeys(world["teams"] if world.get("choosing") else ())
    choice = [f"/seat {'|'.join(teams)}: choose a team"] if teams else []
    return [*PHASE_KEYS.get(world["phase"], []), *choice]


def duration(seconds: float) -> str:
    whole = max(0, math.ceil(seconds))
    return f"{whole} s" if whole < 1000 else str(timedelta(seconds=whole))


def seated(world: Message) -> str:
    teams: dict[str, list[str]] = {}
    for one in world["seats"]:
        team = f"{world['teams'][one['seat']]}: " if "teams" in world else ""
        teams.setdefault(team, []).append(one["name"])
    return " | ".join(team + ", ".join(names) for team, names in teams.items())


def control_keys(controls: Sequence[Message]) -> list[str]:
    labelled = ((_KEY_LABELS.get(one["key"]) or one["key"], one["label"]) for one in controls)
    return [key if key == label else f"{key}: {label}" for key, label in labelled]


def flow(phrases: Sequence[str], columns: int) -> list[str]:
    """Lines that break only between phrases."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + len(phrase) + 3 < columns:
            lines[-1] += f"   {phrase}"
        else:
            lines.append(phrase)
    return lines


def event_text(event: Message) -> str:
    """What to log of an event. Where the server's words name a command, a key does it here."""
    text: str = event.get("text", "")
    match event["event"]:
        case "state" | "frame":
            return ""
        case "said":
            return said_line(event["from"], event.get("to", ""), text)
        case "start":
            return text.partition("\n")[0]
        case "result":
            # One that was missed has a single line, which a notice gives too.
            return text.rpartition("\n")[0]
        case "roster" if event["world"]["phase"] == "waiting":
            return text.partition("Waiting for")[0].strip()
    return text


def reply_text(reply: Message) -> str:
    if "text" in reply:
        return str(reply["text"])
    lines = []
    for key, value in reply.items():
        is_table = isinstance(value, list) and value and isinstance(value[0], dict)
        lines += [_spelled(row) for row in value] if is_table else [f"{key}: {_spelled(value)}"]
    return "\n".join(lines)


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_spelled(part)}" for key, part in value.items())
    if isinstance(value, list):
        return " / ".join(map(_spelled, value)) or "none"
    return " ".join(str(value).split())
