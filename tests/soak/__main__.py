"""Plays mixed matches on loopback while killing the server and editing a game. None may be lost."""

import argparse
import json
import random
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice
from typing import Any

import msgspec

from gamesrv.engine.record import Record, replay
from gamesrv.engine.rules import Rules, version_of
from gamesrv.engine.scenes import steps
from gamesrv.engine.versions.loading import load_catalog
from tests.soak.chips import soak_chips
from tests.soak.edited_game import EditedGame
from tests.support.launch import LineClient, RunningServer
from tests.support.services import missing

#: How each player finds its matches. Those who queue come in pairs.
HABITS = (
    *["match tictactoe"] * 4,
    *["match rps"] * 2,
    *["match snake"] * 2,
    *["match board"] * 2,
    *["match puyo"] * 2,
    "run snake players=1 pace=0 level=easy",
    "run tictactoe players=1",
)
#: What becomes of the edited game at each kill, in turn. Its ranking needs it served at the end.
EDITS = ("rules", "not served", "comment", "rules")
_THINKING_SECONDS = 0.05
_QUIET_SECONDS = 1


class Player:
    """Plays at random, comes back after every kill, and remembers all that it was shown."""

    def __init__(self, port: int, name: str, habit: str, finishing: threading.Event) -> None:
        self._port, self.name, self._habit, self._finishing = port, name, habit, finishing
        self.game = habit.split()[1]
        #: By world.
        self.results: dict[int, dict[str, Any]] = {}
        self.views: dict[int, list[tuple[int, Any]]] = {}
        self.versions: dict[int, str] = {}
        #: The worlds whose match it was in while another version was served, or none.
        self.outdated: set[int] = set()
        self.contradictions: list[str] = []
        self._served: str | None = None
        self._is_seated = False
        with closing(LineClient(port)) as client:
            client.do("register", name, "soak test")
            self._token = client.do("token")["token"]

    def play(self, deadline: float) -> None:
        while time.monotonic() < deadline:
            with suppress(OSError, EOFError), closing(LineClient(self._port)) as client:
                try:
                    return self._play_connected(client, deadline)
                finally:
                    for event in client.events:
                        self._note(event)
            time.sleep(0.05)
        raise RuntimeError(f"{self.name} never finished its match of {self.game}")

    def _play_connected(self, client: LineClient, deadline: float) -> None:
        client.do("via", "tcp")
        client.do("drawings", "on")
        self._served = served_version(client, self.game)
        self._is_seated = bool(client.do("resume", self._token)["world"])
        while self._is_seated or not self._finishing.is_set():
            if not (self._is_seated or self._served):
                self._await_kill(client, deadline)
                return
            if not self._is_seated and (world := client.do(*self._habit.split()).get("world")):
                client.do("join", world)
            self._play_match(client, deadline)
            client.request("leave")
            while client.events:
                self._note(client.events.pop(0))
            self._is_seated = False
            if self._habit.startswith("run") and self.results:
                # Empty worlds linger, and would use up the player's allowance.
                client.request("kill", max(self.results))

    def _await_kill(self, client: LineClient, deadline: float) -> None:
        while time.monotonic() < deadline and not self._finishing.is_set():
            if client.has_input(_QUIET_SECONDS):
                self._note(json.loads(client.line()))

    def _play_match(self, client: LineClient, deadline: float) -> None:
        while time.monotonic() < deadline:
            if not (client.events or client.has_input(_QUIET_SECONDS)):
                if self._finishing.is_set() and not self._is_seated:
                    return
                continue
            event = client.events.pop(0) if client.events else json.loads(client.line())
            self._note(event)
            if event.get("event") in ("result", "closed"):
                return
            if event.get("event") in ("matched", "state"):
                self._is_seated = True
            if event.get("event") == "state" and event["seat"] is not None and not event["turn"]:
                client.send("ready")
            if event.get("event") == "frame":
                # Straight down, which soon ends a match of Puyo.
                client.send("play " + "D" * 12)
            elif moves := event.get("moves"):
                time.sleep(random.uniform(0, _THINKING_SECONDS))
                move = {"cmd": "play", "args": [random.choice(moves)], "turn": event["turn"]}
                client.send(json.dumps(move))
        raise TimeoutError

    def _note(self, event: dict[str, Any]) -> None:
        match event:
            case {"event": "state", "seat": int(seat), "world": world, "data": view}:
                self.views.setdefault(world, []).append((seat, view))
            case {"event": "roster", "world": details} if details["phase"] != "waiting":
                world, version = details["id"], details["version"]
                if self.versions.setdefault(world, version) != version:
                    self.contradictions.append(f"{self.name} saw two versions in world {world}")
                if version != self._served and details["phase"] != "over":
                    self.outdated.add(world)
            case {"event": "start", "world": world} if self._served and world in self.outdated:
                self.contradictions.append(f"World {world} did not begin under the newest version")
            case {"event": "result", "world": world}:
                if self.results.setdefault(world, event) != event:
                    self.contradictions.append(f"{self.name} saw two results in world {world}")
            case {"event": "closed", "world": world} if self._finishing.is_set():
                # Called off, because the opponent left the queue for good as it was being made.
                self.views.pop(world, None)


def served_version(client: LineClient, name: str) -> str | None:
    return {game["name"]: game["version"] for game in client.do("games")["games"]}.get(name)


def losses(player: Player, client: LineClient, versions: dict[str, Rules]) -> Iterator[str]:
    """Whatever the player saw that the records do not bear out."""
    yield from player.contradictions
    for world in player.views.keys() - player.results.keys():
        yield f"{player.name}'s match in world {world} never had a result"
    for world, seen in player.results.items():
        if not (stored := client.request("record", seen["record"]).get("record")):
            yield f"The result in world {world} has no record"
            continue
        places = stored["result"]["places"]
        outcome = [places, stored["result"]["reason"], stored["names"][: len(places)]]
        if outcome != [seen["places"], seen["reason"], seen["players"]]:
            yield f"The record of world {world} has another result than {player.name} saw"
        elif stored["version"] != player.versions[world]:
            yield f"The record of world {world} has another version than its match began under"
        elif not (rules := versions[stored["version"]]).tick_rate:
            record = msgspec.convert(stored, Record)
            recorded = [
                (seat, json.loads(match.view(seat)))
                for match in replay(rules, record)
                for seat in range(len(stored["players"]))
            ]
            if any(view not in recorded for view in player.views.get(world, ())):
                yield f"The record of world {world} lacks a move that {player.name} saw"
            drawings = [drawing for _, _, drawing in steps(rules, record)]
            shown = client.request("replay", seen["record"], len(drawings))
            if not shown.get("text", "").endswith(drawings[-1]):
                yield f"The server does not replay world {world} under its own version: {shown}"


def rating_faults(player: Player, client: LineClient) -> Iterator[str]:
    """Each change must start from the last, and the ranking must hold those and no more."""
    changes = [
        result["ratings"][result["players"].index(player.name)]
        for result in player.results.values()
        if result["ratings"]
    ]
    if [before for before, _ in changes[1:]] != [after for _, after in changes[:-1]]:
        yield f"{player.name}'s rating changed between results: {changes}"
    ranking = client.do("ranking", player.game)["ranking"]
    ranked = [(row["matches"], row["rating"]) for row in ranking if row["name"] == player.name]
    if ranked != ([(len(changes), changes[-1][1])] if changes else []):
        yield f"{player.name} is ranked {ranked} after the changes {changes}"


def edit_and_kill(server: RunningServer, game: EditedGame, edit: str) -> Iterator[str]:
    """The files change while the server still runs, as they do in a deployment."""
    if edit == "rules":
        game.change_rules()
    elif edit == "comment":
        game.add_comment()
    time.sleep(random.uniform(0, 0.4))
    server.stop(signal.SIGKILL)
    is_served, option = edit != "not served", f"--game={game.path}"
    server.command = [word for word in server.command if word != option] + [option] * is_served
    with closing(LineClient(server.start().port)) as client:
        if served_version(client, game.name) != (game.newest.name if is_served else None):
            yield f"The server offers the wrong version after the edit: {edit}"


def soak(matches: int, kills: int, crowd: int, seconds: float) -> list[str]:
    began, finishing = time.monotonic(), threading.Event()
    server, faults = RunningServer(), list[str]()
    game = EditedGame(server.folder)
    server.command.append(f"--game={game.path}")
    with server, ThreadPoolExecutor(crowd) as threads:
        habits = enumerate(islice(cycle(HABITS), crowd))
        players = [Player(server.port, f"p{n}", habit, finishing) for n, habit in habits]
        playing = [threads.submit(player.play, began + seconds) for player in players]

        def results() -> dict[int, dict[str, Any]]:
            return {world: r for player in players for world, r in player.results.copy().items()}

        def wait_for(count: int) -> None:
            while len(results()) < count and not any(one.done() for one in playing):
                time.sleep(0.02)

        try:
            for count, edit in zip(sorted(random.sample(range(matches), kills)), cycle(EDITS)):
                wait_for(count)
                faults += edit_and_kill(server, game, edit)
            wait_for(matches)
        finally:
            finishing.set()
        faults += [repr(error) for one in playing if (error := one.exception())]
        known = {name: {version_of(rules): rules} for name, rules in load_catalog().items()}
        known[game.name] = {name: version.rules for name, version in game.versions.items()}
        with closing(LineClient(server.port)) as client:
            for player in players:
                faults += losses(player, client, known[player.game])
                faults += rating_faults(player, client)
            [newest, *_] = client.do("history", "*")["records"]
        if newest["id"] != len(results()):
            faults.append(f"There are {newest['id']} records of {len(results())} matches")
    if not (outdated := results().keys() & {one for player in players for one in player.outdated}):
        faults.append("No match was under way at any edit, so the edits have shown nothing")
    rated = sum(bool(result["ratings"]) for result in results().values())
    views = sum(len(seen) for player in players for seen in player.views.values())
    print(
        f"{len(results())} matches ({rated} rated), {views} views shown, {kills} kills, "
        f"{len(game.versions)} versions, {len(outdated)} matches that outlived theirs, "
        f"{len(faults)} faults, in {time.monotonic() - began:.0f} s"
    )
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--short", action="store_true", help="30 matches and 4 kills")
    if is_short := parser.parse_args().short:
        faults = soak(matches=30, kills=4, crowd=len(HABITS), seconds=120)
    else:
        faults = soak(matches=200, kills=20, crowd=2 * len(HABITS), seconds=600)
    kills = 2 if is_short else 10
    faults += soak_chips(1, kills)
    if lack := missing():
        print(f"{lack}, so chips were not moved on three nodes")
    else:
        faults += soak_chips(3, kills)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
