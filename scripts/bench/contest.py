"""Contest matches a second, for 40 bots: python -m scripts.bench.contest

Each row is the whole command, with its records, replays and report. The first has bots that
answer at once in a short game, so it shows what a match itself costs.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
ANY_MOVE = "import random\ndef bot(view, moves):\n    return random.choice(moves)\n"


def kinds_of_bot(folder: Path) -> dict[str, Path]:
    (lucky := folder / "lucky.py").write_text(ANY_MOVE)
    subprocess.run(["cc", "-O2", "-o", folder / "built", EXAMPLES / "snake_bot.c"], check=True)
    return {
        "any move": lucky,
        "Python": EXAMPLES / "snake_bot.py",
        "C": folder / "built",
        "JavaScript": EXAMPLES / "snake_bot.mjs",
    }


def measure(game: str, bot: Path, count: int, options: list[str]) -> tuple[int, float, float]:
    """The matches, the seconds that they took, and the megabytes that they left."""
    with tempfile.TemporaryDirectory() as name:
        out = Path(name, "out")
        bots = [shutil.copy(bot, Path(name, f"bot{n}{bot.suffix}")) for n in range(count)]
        command = [sys.executable, "-m", "gamesrv", "contest", game, *bots, "--out", out, *options]
        began = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - began
        if any((out / "logs").iterdir()):
            raise RuntimeError(f"{bot.name} made a fault, so its matches were too short")
        size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
        return len(list((out / "matches").iterdir())), seconds, size / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=40)
    count = parser.parse_args().bots
    print("| game | bots | matches | a second | against the first row | MB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as name:
        kinds, first = kinds_of_bot(Path(name)), 0.0
        for label, game, kind, options in [
            ("tic-tac-toe", str(EXAMPLES / "tictactoe.py"), "any move", []),
            ("board, tables of 4", "board", "any move", ["-o", "players=4"]),
            *(("snake", "snake", kind, []) for kind in ("Python", "C")),
            ("snake, knockout", "snake", "JavaScript", ["--knockout"]),
        ]:
            matches, seconds, size = measure(game, kinds[kind], count, ["--seed=1", *options])
            rate = matches / seconds
            first = first or rate
            figures = f"{matches} | {rate:.1f} | {rate / first:.2f} | {size:.1f}"
            print(f"| {label} | {kind} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
