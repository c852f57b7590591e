"""Has a release write the databases that test_released.py opens. It takes a minute and a half.

python -m tests.released.write RELEASE/.venv/bin/twistd RELEASE/scripts/examples /srv/games

A stored version notes its game's folder, so write to a plain one, and then move it here.
"""

import argparse
import json
import re
import shutil
import signal
import sqlite3
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tests.released.visitor import PASSWORD, Visitor, come_back, play_out, reader
from tests.support.launch import RunningServer
from tests.waiting import until

# The story needs a game with ticks and a drawing in JavaScript, which the tests' coins is.
DRAWN = Path(__file__).resolve().parents[1] / "web" / "drawn"
# The most that is allowed: 31 years.
CONFIG = "[limits]\ntoken_time = 1e9\nrecovery_time = 600\n"
COINS_TICKS_A_SECOND = 20


class Story:
    """All that happens on the server before it is stopped."""

    def __init__(self, server: RunningServer) -> None:
        self.server = server
        self.tokens: dict[str, str] = {}
        self.worlds: list[dict[str, Any]] = []
        self.players: dict[int, list[Visitor]] = {}

    def connect(self) -> Visitor:
        return Visitor(self.server.port)

    def person(self, name: str, verb: str = "guest") -> Visitor:
        person = self.connect()
        person.do(verb, name, *([] if verb == "guest" else [PASSWORD]))
        return person

    def seat(self, run: str, *players: Visitor) -> int:
        world = int(players[0].do("run", *run.split())["world"])
        password = [word.split("=")[1] for word in run.split() if word.startswith("password=")]
        for player in players:
            player.do("join", world, *password)
            player.events.clear()
        return world

    def queue(self, game: str, *players: Visitor) -> int:
        for player in players:
            player.events.clear()
            player.do("match", game)
        [world] = {player.event("start")["world"] for player in players}
        return int(world)

    def keep(self, game: str, id: int, *players: Visitor, password: str = "") -> None:
        tokens = [player.do("token")["token"] for player in players]
        self.worlds.append({"id": id, "game": game, "tokens": tokens, "password": password.split()})
        self.players[id] = list(players)

    def begin(self, run: str, names: str, rounds: int = 0) -> list[Visitor]:
        game, players = run.split()[0], [self.person(name) for name in names.split()]
        self.keep(game, self.seat(run, *players), *players)
        for player in players:
            player.do("ready")
        for player in players * rounds:
            player.move(game)
        return players

    def past(self) -> None:
        ada, bob, zoe, eve = (self.person(n, "register") for n in ("ada", "bob", "Zoë", "eve"))
        gus = self.person("gus")
        gamesrv = Path(self.server.command[0]).with_name("gamesrv")
        subprocess.run([gamesrv, "user", "admin", "ada"], cwd=self.server.folder, check=True)
        for game, *pair in ("rps", bob, zoe), ("rps", eve, bob), ("tictactoe", zoe, ada):
            self.queue(game, *pair)
            play_out(game, pair)
        for run, *players in [
            ("board players=2", ada, gus),
            ("snake players=1 pace=0 level=easy", gus),
            ("tictactoe password=sesame", bob, gus),
            ("puyo players=2", ada, bob),
        ]:
            self.seat(run, *players)
            play_out(run.split()[0], players)
            for player in players:
                player.do("leave")
        for name, person in ("ada", ada), ("bob", bob), ("eve", eve), ("gus", gus):
            self.tokens[name] = person.do("token")["token"]
        ada.do("ban", "eve")
        for person in ada, bob, zoe, gus:
            person.do("quit")

    def present(self) -> None:
        # A round of coins takes a minute, which is spent here rather than in the tests.
        cleo, carl = self.begin("coins players=2", "cleo carl", 1)
        coins = self.worlds[-1]

        def wait_for_second(second: int) -> None:
            until(lambda: cleo.look()["tick"] >= second * COINS_TICKS_A_SECOND, 90)

        wait_for_second(1)
        cora = self.person("cora")
        cora.do("join", coins["id"])
        cora.do("play", "left")
        carl.do("leave")
        coins["tokens"][1] = cora.do("token")["token"]
        wait_for_second(51)

        finished = self.begin("tictactoe", "fay finn")
        play_out("tictactoe", finished)
        wes, wyn = self.person("wes"), self.person("wyn")
        waiting = self.seat("board players=2 password=sesame seed=7", wes)
        self.keep("board", waiting, wes, wyn, password="sesame")
        rated = [self.person(name, "auth") for name in ("bob", "Zoë")]
        self.keep("rps", self.queue("rps", *rated), *rated)
        self.begin("snake players=1 pace=0 level=easy walls=0 timeout=60", "sam", 1)
        self.begin("snake pace=0 walls=0 timeout=60", "sue sid", 3)[0].move("snake")
        self.begin("board players=3", "bea ben bo", 4)
        self.begin("tictactoe", "tia tom", 2)
        # One pick stays hidden.
        for player in *rated, rated[0]:
            player.move("rps")
        pia, _ = self.begin("puyo players=2", "pia pat")
        # Most of the way to the top.
        for _ in range(4):
            until(lambda: pia.look()["moves"])
            pia.do("play", "D")
        wait_for_second(58)

    def archive(self) -> list[dict[str, Any]]:
        """Requests, each with whose token it was made, and their replies."""
        records = range(1, 1 + self.connect().do("history", "*")["records"][0]["id"])
        steps = (1, 3, 9999)
        asked = [
            *(("", f"ranking {game}") for game in ("rps", "tictactoe")),
            *(("", line) for line in ("history *", "history Zoë", "history bob", "record 6")),
            *((name, "history") for name in ("bob", "gus")),
            *(("gus", f"record {id}") for id in records),
            *(("gus", f"replay {id} {step}") for id in records for step in steps),
        ]
        readers = {name: reader(self.connect, self.tokens.get(name)) for name in ("", "bob", "gus")}
        return [
            {"reader": name, "request": line, "reply": readers[name].request(*line.split())}
            for name, line in asked
        ]


def literal(value: object) -> str:
    if isinstance(value, bytes):
        # JSON is left readable.
        with suppress(UnicodeDecodeError):
            if value.decode().replace("\n", "").isprintable():
                return f"CAST({literal(value.decode())} AS BLOB)"
        return f"X'{value.hex()}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else repr(value)


def dump(db: sqlite3.Connection) -> Iterator[str]:
    for kind, name, sql in db.execute("SELECT type, name, sql FROM sqlite_master").fetchall():
        if sql:
            yield "\n".join(line.rstrip() for line in sql.splitlines()) + ";\n"
        for row in db.execute(f"SELECT * FROM {name}") if kind == "table" else ():
            yield f"INSERT INTO {name} VALUES ({', '.join(map(literal, row))});\n"


def one_entry_a_line(shown: dict[str, Any]) -> str:
    text = json.dumps(shown, ensure_ascii=False)
    return re.sub(r' ?(\{"reader"|\{"id": \d+, "game": "\w+", "tokens")', r"\n\1", text) + "\n"


def write(twistd: Path, folder: Path, how: signal.Signals) -> None:
    games = [f"--game={path}" for path in sorted(folder.glob("*.py"))]
    server = RunningServer("--config", "config.toml", *games)
    server.command[0] = str(twistd)
    (server.folder / "config.toml").write_text(CONFIG)
    with server:
        story = Story(server)
        story.past()
        story.present()
        before = {id: players[0].look()["data"] for id, players in story.players.items()}
        server.stop(how)
        with closing(sqlite3.connect(server.folder / "gamesrv.db")) as db:
            sql = "".join(dump(db))
        assert "INTO journal_parts" in sql and re.search('INTO batches .*"play"', sql)

        # Only the release itself can say at which tick a real-time match comes back.
        server.start()
        shown = {"tokens": story.tokens, "archive": story.archive(), "worlds": story.worlds}
        for world in story.worlds:
            players, world["shown"] = come_back(story.connect, world)
            has_ticks = world["game"] in ("puyo", "coins")
            assert has_ticks or world["shown"]["players"][0]["data"] == before[world["id"]]
            result = play_out(world["game"], players)
            has_bot = len(players) < len(result["players"])
            # Otherwise, the same moves always lead to the same end.
            world["result"] = {"world": world["id"]} if has_ticks or has_bot else result
    phases = [world["shown"]["listing"]["phase"] for world in story.worlds]
    assert phases.count("over") == 1, f"A match has ended too soon; try again: {phases}"
    name = how.name.lower()
    (folder / f"{name}.sql").write_text(sql, "utf-8")
    (folder / f"{name}.json").write_text(one_entry_a_line(shown), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "twistd", "examples", "folder":
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    args = parser.parse_args()
    args.folder.mkdir()
    for path in args.examples / "tictactoe.py", DRAWN / "coins.py", DRAWN / "coins.js":
        shutil.copyfile(path, args.folder / path.name)
    with ThreadPoolExecutor() as pool:
        stops = signal.SIGKILL, signal.SIGTERM
        list(pool.map(lambda how: write(args.twistd, args.folder, how), stops))


if __name__ == "__main__":
    main()
