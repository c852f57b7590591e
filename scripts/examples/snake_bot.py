from typing import Any

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def bot(view: Any) -> str:
    """Heads for the safe cell with the most free neighbours."""
    row, column = view["snakes"][view["seat"]][0]

    def exits(direction: str) -> int:
        r, c = row + STEPS[direction][0], column + STEPS[direction][1]
        return sum(view["grid"][r + dr][c + dc] == "." for dr, dc in STEPS.values())

    return max(view["safe"], key=exits, default="up")
