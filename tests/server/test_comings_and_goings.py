"""However people join, play, drop and return, through restarts and failovers, it stays fair."""

import itertools
import random

from gamesrv.store.engine import writing
from gamesrv.store.nodes import take_over
from tests.server.consistency import check_consistency
from tests.server.harness import ServerCase

NAMES = "abcdef"
LIMITS = {"seat_time": 3, "waiting_seat_time": 8, "recovery_time": 6, "resume_time": 1}
LIMITS |= {"queued_match_time": 8, "rated_matches_per_pair": 1000}
#: Who is there and ready never waits longer than this after the last drop, restart or failover.
LONGEST_WAIT = max(LIMITS["waiting_seat_time"], LIMITS["recovery_time"] + LIMITS["resume_time"])
#: Each game with its most people. None of them ends by a clock of its own.
GAMES = {"talk": 6, "race": 6, "plaza": 3, "lounge": 6, "quorum": 6}


def timeless(world):
    """Whether each countdown runs, and not how far it has got."""
    seats = [seat | {"expires": seat["expires"] is None} for seat in world["seats"]]
    return world | {"deadline": world["deadline"] is None, "seats": seats}


class ComingsAndGoingsTests(ServerCase):
    is_slow = True

    def test_any_sequence(self):
        for name in NAMES:
            self.account(name)
        self.seen = set()
        for seed, game in zip(range(60), itertools.cycle(GAMES)):
            try:
                self.run_world(random.Random(seed), game)
            except Exception as error:
                error.add_note(f"Seed {seed}")
                raise
        # Or the properties would hold of nothing.
        self.assertEqual(self.seen, {"held", "lapsed", "recorded", "all gone", "paused", "rated"})

    def run_world(self, chance, game):
        self.sql("DELETE FROM worlds")
        self.restart(**LIMITS)
        self.chance, self.clients, self.rosters = chance, {}, {}
        self.names = NAMES[: chance.randint(2, GAMES[game])]
        if len(self.names) == 2:
            self.clients = {name: self.again(name) for name in self.names}
            for client in self.clients.values():
                client.do("match", game)
            self.wait(0.1)
            while not self.server.worlds.by_id:
                self.wait(0.5)
        else:
            self.again("a").do("run", game, f"players={len(self.names)}")
        [self.number] = self.server.worlds.by_id
        self.held_for, self.movers = 0, set()
        for _ in range(90):
            match, records, was_there = self.match(), len(self.rows("records")), self.present()
            seconds = self.act()
            check_consistency(self.server)
            self.check_results(match, records, was_there if seconds else None)
            if not self.world:
                break
            self.check_waiting(seconds)
            if seconds:
                self.check_rosters()

    @property
    def world(self):
        return self.server.worlds.by_id.get(self.number)

    def match(self):
        return self.world.matches if self.world and self.world.in_play else None

    def present(self):
        return (
            {seat.name for seat in self.world.seats.people if seat.session} if self.world else set()
        )

    def act(self):
        """Gives the seconds that have passed."""
        chance, roll = self.chance, self.chance.random()
        name = chance.choice(self.names)
        if roll < 0.2:
            self.wait(seconds := chance.choice([0.25, 0.25, 1, 1, 2.5, 7]))
            return seconds
        if roll < 0.25:
            self.held_for = 0
            chance.choice([self.kill, self.stop_and_start, self.fail_over])()
        elif name not in self.clients:
            self.clients[name] = self.again(name)
            self.clients[name].do("join", self.number)
        elif roll < 0.255:
            self.clients[name].ask("kill", self.number)
        elif roll < 0.34:
            self.held_for = 0
            self.clients.pop(name).drop()
        elif roll < 0.36 and self.clients[name].session.world:
            self.held_for = 0
            self.server.worlds.local(self.number).strand(self.clients[name].session)
            self.settle()
        else:
            self.command(name, self.clients[name])
        return 0

    def command(self, name, client):
        lines = {"play add": 10, "ready": 3, "rematch": 4, "bot": 1, "play win": 0.4, "leave": 0.5}
        [line] = self.chance.choices([*lines], [*lines.values()])
        seat, phase = client.session.seat, self.phase(self.number)
        client.ask(*(line.split() if seat is not None else ("join", self.number)))
        counts = phase == "playing" or (phase == "starting" and not self.world.rules.tick_rate)
        if seat is not None and line == "play add" and counts:
            self.movers.add(name)

    def kill(self):
        self.restart(**LIMITS)
        self.clients = {}

    def stop_and_start(self):
        self.stop()
        self.kill()

    def fail_over(self):
        """The world is adopted from the database, and those still connected follow it."""
        inside = [client for client in self.clients.values() if client.session.world]
        with writing(self.engine) as db:
            node, stored = take_over(db)
        self.server.worlds.become(node)
        for world in stored:
            self.server.worlds.recover(world)
        for client in inside:
            client.do("join", self.number)

    def check_results(self, match, records, was_there):
        new = self.rows("records")[records:]
        if match and match != self.match():
            if len(self.movers) >= 2 and not new:
                self.assertEqual((self.present(), was_there), (set(), set()))
                self.seen.add("all gone")
            self.seen.add("recorded") if new else None
        if match != self.match():
            self.movers = set()
        self.seen |= {"rated" for row in new if row.is_rated}
        for row in new if was_there else ():
            record = self.connect().do("record", row.id)["record"]
            if record["result"]["reason"] == "said so":
                # An input that had waited.
                continue
            places = dict(zip(record["names"], record["result"]["places"], strict=False))
            away = [places[name] for name in self.names if name in places and name not in was_there]
            self.assertEqual(({*map(places.get, was_there)}, max(away)), ({1}, 2))
            self.seen.add("lapsed")

    def check_rosters(self):
        # One may be waiting for its tick.
        self.wait(0.11) if self.world.rules.tick_rate else None
        for client in self.clients.values():
            self.rosters[client] = [self.rosters.get(client), *client.events("roster")][-1]
            if client.session.world:
                told = self.rosters[client]["world"]
                self.assertEqual(timeless(told), timeless(self.details(self.number)))

    def check_waiting(self, seconds):
        phase = self.phase(self.number)
        is_keen = any(not seat.is_awaited for seat in self.world.seats.people)
        is_held = is_keen and phase in ("starting", "paused")
        self.held_for = self.held_for + seconds if is_held else 0
        self.assertLessEqual(self.held_for, 0 if self.world.rules.drop_in else LONGEST_WAIT + 0.01)
        self.seen |= {"held"} if self.held_for > 5 else {"paused"} & {phase}
