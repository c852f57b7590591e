"""Whatever several clients do, in any order, the server stays consistent and ends up empty."""

import gc
import json
import random
import weakref

from gamesrv.engine.record import replay
from gamesrv.model.identity import Identity
from gamesrv.server.matchmaking import matchmaker
from tests.server.consistency import check_consistency
from tests.server.harness import GAMES, PASSWORD, ServerCase

NAMES = "ann", "bob", "cy", "root"
RUNS = (
    "duel",
    "duel players=1",
    "duel players=3",
    "duel players=4 password=x",
    "plaza",
    "plaza players=2",
    "rps",
    "rps players=2 seed=1",
    "secret",
    "botless",
    "tug",
    "tug players=1",
    "tug players=6",
    "relay players=5",
    "scrum",
)
PLAIN = "ready", "ready", "leave", "look", "bot", "start", "rematch", "rematch", "unmatch", "who"
INPUTS = "add", "add", "win", "r", "p", "eject 0", "eject 1", "freeze", "nonsense"
LIMITS = {"seat_time": 2, "waiting_seat_time": 4, "recovery_time": 3, "empty_world_time": 8}
LIMITS |= {"queued_match_time": 5, "resume_time": 1, "bots_per_user": 3}


class RandomUseTests(ServerCase):
    is_slow = True

    def test_any_sequence(self):
        for name in NAMES[:-1]:
            self.account(name)
        self.admin()
        for seed in range(8):
            self.use(seed, 500)
        self.assertGreater(len(self.rows("records")), 20)
        self.check_records()

    def use(self, seed, steps):
        self.random, self.clients, self.made = random.Random(seed), [], weakref.WeakSet()
        self.restart(**LIMITS)
        self.patch(matchmaker, "random", random.Random(seed))
        for step in range(steps):
            try:
                self.act()
                check_consistency(self.server)
                self.assertEqual(self.flushLoggedErrors(), [])
            except Exception as error:
                error.add_note(f"Seed {seed}, step {step}")
                raise
            self.made.update(self.server.worlds.by_id.values())
        self.check_nothing_is_left()

    def act(self):
        chance, roll = self.random, self.random.random()
        self.clients = [(client, nc) for client, nc in self.clients if not client.is_closed]
        if len(self.clients) < 5:
            self.arrive()
        elif roll < 0.82:
            client, nc = chance.choice(self.clients)
            self.command(client, nc)
        elif roll < 0.85:
            chance.choice(self.clients)[0].drop()
        elif roll < 0.92:
            self.wait(chance.choice([0.05, 0.3, 1, 4]))
        elif roll < 0.935:
            setattr(self.disk, chance.choice(["is_held", "is_held", "is_failing"]), True)
        elif roll < 0.993:
            self.release()
        else:
            self.crash()

    def arrive(self):
        client, name = self.connect(), self.random.choice(NAMES)
        self.clients.append((client, client.shake_hands()))
        client.write(f"auth {name} {PASSWORD}" if self.random.random() < 0.7 else f"guest {name}")
        client.write(self.random.choice(["via tcp", "id", '{"cmd": "drawings", "args": ["on"]}']))

    def command(self, client, nc):
        chance = self.random
        world = chance.choice([*self.server.worlds.by_id][-3:] or [1])
        lines = {
            f"run {chance.choice(RUNS)}": 2,
            f"join {world} x": 2 if client.session.world else 12,
            f"watch {world} x": 1,
            f"match {chance.choice(['duel', 'duel', 'plaza'])}": 1.5,
            f"play {chance.choice(INPUTS)}": 8,
            chance.choice(PLAIN): 6,
            f"seat {chance.choice(['red', 'blue', 0, 1, 3])}": 3,
            chance.choice([f"kill {world}", "quit", "kick ann", "say hi"]): 1,
        }
        [line] = chance.choices([*lines], [*lines.values()])
        if line.startswith("play") and chance.random() < 0.5:
            nc.write(line.removeprefix("play "))
        else:
            client.write(line)
        if chance.random() < 0.7:
            self.settle()

    def crash(self):
        """No result that anyone has seen is lost."""
        seen = [
            json.loads(line)["record"]
            for client, _ in self.clients
            for line in client.wire.value().splitlines()
            if line.startswith(b'{"event":"result"')
        ]
        if self.random.random() < 0.3:
            self.release()
            self.stop()
        self.restart(**LIMITS)
        self.clients, self.made = [], weakref.WeakSet()
        self.assertLessEqual(max(seen, default=0), len(self.rows("records")))
        self.assertNotIn("cannot be recovered", str(self.logged))

    def check_nothing_is_left(self):
        self.release()
        while self.clients:
            self.clients.pop()[0].drop()
        self.wait(40)
        server = self.server
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.assertEqual(
            [server.sessions.by_id, server.worlds.by_id, server.worlds.services.seats], [{}] * 3
        )
        self.assertEqual([self.rows("worlds"), self.rows("journal_parts")], [[], []])
        gc.collect()
        self.assertEqual(list(self.made), [])

    def check_records(self):
        rated = 0
        for row in self.rows("records"):
            [player, *_] = [one for one in self.rows("participants") if one.record == row.id]
            reader = Identity(player.person, "")
            listing, record = self.successResultOf(self.store.records.get(row.id, reader))
            rated += listing.rated
            if not GAMES[record.game].secret:
                *_, match = replay(GAMES[record.game], record)
                self.assertEqual(match.game.summary(), record.summary)
        self.assertEqual(sum(row.matches for row in self.rows("ratings")), 2 * rated)
