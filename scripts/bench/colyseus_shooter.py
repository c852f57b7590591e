"""The inputs of the shooter's twin on Colyseus, and the numbers that its room is made with."""

import struct

from scripts.examples import shooter

#: The room takes these from the example, so that the two games cannot drift apart in them.
NUMBERS = {
    "width": shooter.WIDTH,
    "height": shooter.HEIGHT,
    "radius": shooter.RADIUS,
    "speed": shooter.SPEED,
    "bulletSpeed": shooter.BULLET_SPEED,
    "range": shooter.RANGE,
    "walls": shooter.WALLS,
}

# ROOM_INPUT_RELIABLE, with the bit that says that a time follows.
_TIMED_INPUT = b"\x93"
_INT32 = struct.Struct("<Bi")
_INT32_TAG = 0xD2
# A changed field is its index in the room's `Pad` with the bit for ADD, and then its value.
_STICK = struct.Struct("<BbBb")
_AIM = struct.Struct("<Bh")
_MOVE_X, _MOVE_Y, _AIM_FIELD = 0x80, 0x81, 0x82
_BUTTON_FIELDS = {"fire": 0x83, "laser": 0x84}


class InputWriter:
    """Turns one player's inputs for gamesrv into Colyseus's, which also hold only the changes."""

    def __init__(self) -> None:
        self._seen_ms = 0

    def write(self, text: str) -> bytes:
        fields = b""
        seen_ms = self._seen_ms
        for word in text.split():
            name, _, value = word.partition("=")
            if name == "aim":
                fields += _AIM.pack(_AIM_FIELD, round(float(value) * 1000))
            elif name == "seen":
                seen_ms = round(float(value) * 1000 / shooter.Shooter.tick_rate)
            elif name == "move":
                x, y = (round(float(part) * 100) for part in value.split(","))
                fields += _STICK.pack(_MOVE_X, x, _MOVE_Y, y)
            elif name in _BUTTON_FIELDS:
                fields += bytes([_BUTTON_FIELDS[name], int(value)])
        # Colyseus has no `at`, since each input is one step. It takes `seen` as a difference.
        later = seen_ms - self._seen_ms
        self._seen_ms = seen_ms
        stamp = bytes([later]) if 0 <= later < 128 else _INT32.pack(_INT32_TAG, later)
        return _TIMED_INPUT + stamp + fields
