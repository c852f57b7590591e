"""Has a release write a database of live matches that hold lambdas, for test_released.py.

python -m tests.released.write_lambdas RELEASE/.venv/bin/twistd /srv/games/lambdas.py python311

Run it once for each Python that the release is installed under. As with write.py, the game should
be in a plain folder. The files are written beside it.
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.released.visitor import come_back, play_out
from tests.released.write import CONFIG, Story, dump, one_entry_a_line
from tests.support.launch import RunningServer


def write(twistd: Path, game: Path, name: str) -> None:
    server = RunningServer("--config", "config.toml", f"--game={game}")
    server.command[0] = str(twistd)
    (server.folder / "config.toml").write_text(CONFIG)
    with server:
        story = Story(server)
        rated = [story.person(person, "register") for person in ("ada", "bob")]
        story.keep("every", story.queue("every", *rated), *rated)
        for player in rated:
            player.move("every")
        story.begin("sorter", "sue sid", 1)
        story.begin("closer", "cleo carl", 1)
        server.stop()
        with closing(sqlite3.connect(server.folder / "gamesrv.db")) as db:
            sql = "".join(dump(db))

        server.start()
        for world in story.worlds:
            players, world["shown"] = come_back(story.connect, world)
            world["result"] = play_out(world["game"], players)
    game.with_name(f"{name}.sql").write_text(sql, "utf-8")
    game.with_name(f"{name}.json").write_text(one_entry_a_line({"worlds": story.worlds}), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "twistd", "game":
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("name")
    args = parser.parse_args()
    write(args.twistd, args.game, args.name)


if __name__ == "__main__":
    main()
