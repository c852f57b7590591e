"""The whole JavaScript client plays an action game on a real Server, in made-up time, with lag."""

import json
import math
import subprocess
from collections import deque
from itertools import pairwise
from pathlib import Path
from random import Random

from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from tests.server.harness import ServerCase
from tests.web.node import NO_NODE, NODE

VERSIONS = by_name((one, load_versions(one)) for one in all_sources(["tests.web.range_game"]))
STEP_MS = 4
PAINT_MS = 16
#: How far the ship goes between two pictures at full stick.
STRIDE = 260 * PAINT_MS / 1000
#: The ship's centre when it touches the wall's left side.
AT_WALL = 362
BINARY_MARKS = b"\xfd\xfe"


class Way:
    """One direction of a connection, which delays messages and keeps their order."""

    def __init__(self, seed):
        self.delay = 0
        self.jitter = 0
        self._random = Random(seed)
        self._queue = deque()

    def put(self, message, now):
        self._queue.append((now + self.delay + self._random.uniform(0, self.jitter), message))

    def arrivals(self, now):
        messages = []
        while self._queue and self._queue[0][0] <= now:
            messages.append(self._queue.popleft()[1])
        return messages


def messages_in(data):
    """Splits what came by TCP into the messages that a WebSocket would give."""
    while data:
        if data[0] in BINARY_MARKS:
            end = 4 + int.from_bytes(data[1:4], "big")
            yield list(data[4:end])
            data = data[end:]
        else:
            line, _, data = data.partition(b"\n")
            yield line.decode().strip()


class ActionClientTests(ServerCase):
    is_slow = True
    skip = NO_NODE

    def begin_with_lag(self, delay, jitter):
        """Seats the client, with so many milliseconds each way, and lets it play for a while."""
        self.restart(games=VERSIONS)
        command = [*NODE, str(Path(__file__).with_name("lockstep.js"))]
        self.node = subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1)
        self.addCleanup(self.node.__exit__, None, None, None)
        self.now = 0
        self.sent = []
        self.up = Way(1)
        self.down = Way(2)
        for way in self.up, self.down:
            way.delay = delay
            way.jitter = jitter
        self.socket = self.connect()
        self.socket.send("via tcp")
        self.down.put(self.socket.greeting, self.now)
        self.world = self.guest("host").do("run", "range")["world"]
        self.step(["join", self.world])
        while self.step(["smoothView"]) == [None]:
            self.assertLess(self.now, 3000)
        self.assertEqual(self.phase(self.world), "starting")
        self.set(aim=0.5)
        self.paint(1500)
        self.assertEqual(self.phase(self.world), "playing")

    def step(self, *calls):
        """Lets a moment pass, and gives the answers to these calls of the client's methods."""
        self.now += STEP_MS
        self.wait(STEP_MS / 1000)
        for line in self.up.arrivals(self.now):
            self.socket.write(line)
        self.settle()
        for message in messages_in(self.socket.unread()):
            self.down.put(message, self.now)
        moment = {"now": self.now, "messages": self.down.arrivals(self.now), "calls": calls}
        self.node.stdin.write(json.dumps(moment) + "\n")
        output = json.loads(self.node.stdout.readline())
        for line in output["sent"]:
            self.up.put(line, self.now)
            self.sent.append(json.loads(line))
        return output["answers"]

    def set(self, **values):
        self.step(["setControls", values])

    def paint(self, milliseconds):
        """Gives the ship's place in each picture for so long, and keeps the last picture."""
        places = []
        for _ in range(milliseconds // PAINT_MS):
            for _ in range(PAINT_MS // STEP_MS - 1):
                self.step()
            [self.picture] = self.step(["smoothView"])
            ship = self.picture["things"][self.picture["followed"]]
            places.append((ship["x"], ship["y"]))
        return places

    def place_on_server(self):
        ship = self.game(self.world).ship
        return ship.x, ship.y

    def inputs(self):
        return [line["args"][0] for line in self.sent if line["cmd"] == "play"]

    def check_that_no_move_is_corrected(self):
        # These go into the wall, along it and round its corner, round the post, and to the edge.
        moves = [
            ([1, 0], 400),
            ([1, -1], 650),
            ([-1, -0.2], 300),
            ([-0.3, -1], 700),
            ([0.4, 1], 90),
        ]
        ends = []
        for stick, milliseconds in moves:
            before = self.place_on_server()
            self.set(move=stick)
            self.step(["play", "something that is refused"])
            path = self.paint(milliseconds)
            self.assertNotEqual(path[0], before)
            # The rule itself makes a disc a little faster as it slides round a corner.
            self.assertLess(max(math.dist(*pair) for pair in pairwise(path)), 1.15 * STRIDE)
            self.assertFalse([(x, y) for x, y in path if x > AT_WALL and 200 < y < 400])
            self.set(move=[0, 0])
            rest = self.paint(400)
            self.assertEqual(set(rest), {self.place_on_server()})
            ends.append(rest[0])
        self.assertEqual(ends[0], (AT_WALL, 300))
        self.assertEqual(ends[3][1], 18)

    def test_the_prediction_is_exact_at_walls_with_lag_and_jitter(self):
        self.begin_with_lag(65, 20)
        self.check_that_no_move_is_corrected()

    def test_the_prediction_is_exact_with_no_lag(self):
        self.begin_with_lag(0, 0)
        self.check_that_no_move_is_corrected()

    def test_the_ship_moves_evenly_under_jitter(self):
        self.begin_with_lag(55, 40)
        self.set(move=[0, 1])
        strides = [math.dist(*pair) / STRIDE for pair in pairwise(self.paint(1200))]
        self.assertGreater(min(strides), 0.95)
        self.assertLess(max(strides), 1.05)

    def test_a_late_input_is_eased_to_where_the_server_has_the_ship(self):
        self.begin_with_lag(75, 0)
        self.set(move=[0, 1])
        self.paint(300)
        self.up.delay = 225
        self.set(move=[0, 0])
        path = self.paint(1500)
        self.assertGreater(math.dist(path[0], path[-1]), 20)
        self.assertLess(max(math.dist(*pair) for pair in pairwise(path)), STRIDE)
        self.assertEqual(path[-1], self.place_on_server())

    def test_a_sprint_is_never_corrected(self):
        self.begin_with_lag(65, 20)
        self.set(move=[0.3, 1])
        for milliseconds in 16, 48, 112, 16:
            self.set(dash=True)
            self.paint(milliseconds)
            self.set(dash=False)
            self.paint(32)
        self.set(move=[0, 0])
        self.assertEqual(set(self.paint(400)), {self.place_on_server()})
        # Without the sprint, the ship would have come less than 100 down.
        self.assertGreater(self.place_on_server()[1], 300 + 110)

    def test_an_extrapolated_ball_keeps_its_lead_while_it_is_dribbled(self):
        self.begin_with_lag(65, 20)
        self.set(move=[0, 1])
        self.paint(700)
        self.step(["play", "dribble"])
        for stick in [1, 0], [0, 0]:
            self.set(move=stick)
            self.paint(800)
            for _ in range(20):
                [(x, _)] = self.paint(PAINT_MS)
                [ball] = [one for one in self.picture["things"].values() if one["_kind"] == "Ball"]
                self.assertLess(abs(ball["x"] - x - 28), 0.1)

    def test_every_shot_at_what_was_drawn_hits_a_target_of_radius_1(self):
        self.begin_with_lag(65, 20)
        for shot in range(16):
            self.set(move=[-1, 0.3] if shot % 2 else [0.8, -0.3])
            self.paint(130)
            [target] = [one for one in self.picture["things"].values() if one["_kind"] == "Target"]
            self.step(["shootAt", target["x"], target["y"]])
            seen = float(self.inputs()[-1].partition("seen=")[2])
            self.assertLess(abs(seen - target["x"] / 5), 0.0051)
            # A turn in the tick of a shot would move the place that the shot comes from.
            self.paint(48)
        self.paint(300)
        self.assertEqual(self.game(self.world).shots, [True] * 16)

    def test_a_moving_aim_is_sent_once_a_tick_and_its_last_value_arrives(self):
        self.begin_with_lag(75, 0)
        before = len(self.inputs())
        for step in range(1, 251):
            self.set(aim=step / 100)
        self.paint(300)
        self.assertIn(len(self.inputs()) - before, range(26, 32))
        self.assertEqual(self.game(self.world).ship.angle, 2.5)
