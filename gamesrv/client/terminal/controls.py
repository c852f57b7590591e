"""The keys that play a game in a terminal."""

from gamesrv.protocol.requests import Message

_ARROWS = {"ArrowUp": "up", "ArrowDown": "down", "ArrowLeft": "left", "ArrowRight": "right"}
_STOP_KEY = "."


def controls_of(game: Message) -> list[Message]:
    """Give a game's keys, each with its `input` and `label`, and those for any action controls."""
    controls = list(game["controls"])
    action = game.get("action")
    if action and action["controls"]:
        for key, text, label in _action_keys(action["controls"]):
            if all(control["key"] != key for control in controls):
                controls.append({"key": key, "input": text, "label": label})
    return controls


def _action_keys(controls: Message) -> list[tuple[str, str, str]]:
    """Give each key for a stick, an aim and buttons, with its input and its label.

    A terminal does not say when a key is let go. So an arrow holds the stick and the aim until
    another key changes them, and a button's key taps it.
    """
    keys = []
    turned = [name for name in (controls["stick"], controls["aim"]) if name]
    if turned:
        for key, way in _ARROWS.items():
            keys.append((key, " ".join(f"{name}={way}" for name in turned), way))
    if controls["stick"]:
        keys.append((_STOP_KEY, f"{controls['stick']}=stop", "stop"))
    for number, button in enumerate(controls["buttons"], 1):
        # A terminal has no clicks, and no keys such as Shift, so each button gets a digit too.
        characters = [key for key in button["keys"] if len(key) == 1 and key != "/"]
        for key in (*characters, str(number)):
            keys.append((key, button["name"], button["label"]))
    return keys
