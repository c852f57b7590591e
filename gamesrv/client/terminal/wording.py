"""The server's data, and what each key does, in words for the screen."""

import math
from collections.abc import Sequence
from datetime import timedelta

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
    """Say what the player in this seat can do in the world's present phase."""
    late = [player for player in world["seats"] if not player["ready"]]
    if world["phase"] == "paused" and late and all(player["seat"] != seat for player in late):
        names = ", ".join(player["name"] for player in late)
        return [f"Paused. Waiting for {names}."]
    keys = list(PHASE_KEYS.get(world["phase"], []))
    if world.get("choosing") and world["teams"]:
        # The world lists a team for each seat, and a dict drops the repeats in order.
        teams = "|".join(dict.fromkeys(world["teams"]))
        keys.append(f"/seat {teams}: choose a team")
    return keys


def duration(seconds: float) -> str:
    whole = max(0, math.ceil(seconds))
    return f"{whole} s" if whole < 1000 else str(timedelta(seconds=whole))


def seated(world: Message) -> str:
    """Name the players in a world, team by team if it has teams."""
    names_by_heading: dict[str, list[str]] = {}
    for player in world["seats"]:
        heading = f"{world['teams'][player['seat']]}: " if "teams" in world else ""
        names_by_heading.setdefault(heading, []).append(player["name"])
    return " | ".join(heading + ", ".join(names) for heading, names in names_by_heading.items())


def control_keys(controls: Sequence[Message]) -> list[str]:
    phrases = []
    for control in controls:
        key = _KEY_LABELS.get(control["key"]) or control["key"]
        label = control["label"]
        phrases.append(key if key == label else f"{key}: {label}")
    return phrases


def flow(phrases: Sequence[str], columns: int) -> list[str]:
    """Set phrases in lines that break only between them."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + len(phrase) + 3 < columns:
            lines[-1] += f"   {phrase}"
        else:
            lines.append(phrase)
    return lines


def event_text(event: Message) -> str:
    """Give the text to log for an event, without the hints at commands for which there are keys."""
    text: str = event.get("text", "")
    match event["event"]:
        case "state" | "frame":
            return ""
        case "said":
            return said_line(event["from"], event.get("to", ""), text)
        case "start":
            return text
        case "result":
            # The server tells of a missed result in a notice too.
            return "" if event.get("missed") else text
        case "roster":
            lines = [_roster_line(line) for line in event.get("lines", [])]
            return "\n".join(line for line in lines if line)
    return _with_hint(event)


def _roster_line(line: Message) -> str:
    """Word a line of a roster. How to fill a waiting table is left to `PHASE_KEYS`."""
    match line["code"]:
        case "waiting":
            return ""
        case "welcome":
            others = line["fields"]["others"]
            return f"Already here: {', '.join(others)}." if others else ""
        case "left":
            return str(line["text"])
    return _with_hint(line)


def _with_hint(said: Message) -> str:
    return f"{said.get('text', '')}{said.get('hint', '')}"


def reply_text(reply: Message) -> str:
    if "text" in reply:
        return str(reply["text"])
    lines = []
    for key, value in reply.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            # A table gets a line for each of its rows.
            lines += [_spelled(row) for row in value]
        else:
            lines.append(f"{key}: {_spelled(value)}")
    return "\n".join(lines)


def _spelled(value: object) -> str:
    """Write any JSON value on one line."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_spelled(part)}" for key, part in value.items())
    if isinstance(value, list):
        return " / ".join(map(_spelled, value)) or "none"
    return " ".join(str(value).split())
