"""Each client's things equal the server's view for its seat, whatever happens on the way."""

import json
import random

from gamesrv.net import update_fans
from tests.space.programs import TICK, SpaceCase, owners_of_secrets_in

#: A client that has lost an update shows the present again within so many ticks.
RECOVERY_TICKS = 20


class RandomCase(SpaceCase):
    """Spells of trouble, each followed by a calm in which every client must catch up."""

    def check_seed(self, seed, spells):
        self.chance = random.Random(seed)
        # A few updates then fill a slow reader's backlog.
        self.patch(update_fans, "_MOST_BEHIND", 300)
        game = ("opensea", "sea", "framedsea")[seed % 3]
        self.is_drop_in = game != "sea"
        ways = [("udp", "things"), ("udp", "things"), ("tcp", "things"), ("websocket", "things")]
        ways.append(("tcp", self.chance.choice(["whole", "compact", "drawings"])))
        self.chance.shuffle(ways)
        for name, way in zip(["ann", "bob", "cy", "dee", "eve"], ways, strict=True):
            self.follower(name, *way, seed=seed)
        #: The first one never gives up their seat, so that the match goes on.
        self.players = self.programs[:3]
        self.sail(game, *self.players)
        for watcher in self.programs[3:]:
            watcher.send("watch 1")
        self.troubles = []
        for _ in range(spells):
            self.trouble()
            self.calm()

    def trouble(self):
        kinds = [self.spoil, self.spoil, self.burst, self.storm, self.move, self.read_slowly]
        kinds += [self.reconnect, self.change_channel, self.change_seat, self.change_seat]
        kinds += [self.new_round, self.rematch, self.hold_disk, self.restart_server]
        for _ in range(6):
            kind = self.chance.choice(kinds)
            program = self.chance.choice(self.programs)
            self.troubles.append(f"{kind.__name__} {program.name}")
            kind(program)
            self.run_ticks(self.chance.choice([0, 0, 1, 2, 8]))

    def calm(self):
        self.troubles.append("calm")
        self.release()
        for program in self.programs:
            program.loss = 0
            program.datagram_lag = 0
            program.read_again()
        self.run_ticks(RECOVERY_TICKS)
        asks = [program.asks for program in self.programs]
        self.run_ticks(5)
        self.assertEqual([program.asks for program in self.programs], asks, self.troubles)
        for program in self.programs:
            behind = self.match.state.ticks - program.frames[-1]["tick"]
            self.assertIn(behind, range(6), f"{program.name} is behind, after {self.troubles}")
            self.assertEqual(program.session.seat is not None, program in self.players)
            if not self.match.shares_frames:
                view = json.loads(self.match.view(program.session.seat))
                self.assertEqual(program.frames[-1]["data"], view["data"])

    # The kinds of trouble.

    def spoil(self, _):
        for program in self.programs:
            program.loss = self.chance.choice([0, 0.1, 0.4])
            program.doubling = self.chance.choice([0, 0.3])
            program.datagram_lag = self.chance.choice([0, 2, 6]) * TICK
            program.stream_lag = self.chance.choice([0, 1, 4]) * TICK

    def burst(self, _):
        for program in self.programs:
            program.loss = 1
        self.run_ticks(self.chance.choice([1, 2, 6]))
        for program in self.programs:
            program.loss = 0

    def storm(self, _):
        self.players[0].send("play storm")

    def move(self, _):
        for player in self.players:
            player.send(self.chance.choice(["play turn", "play jump", "look"]))
            player.send(self.chance.choice(["play steer", "play move=1,1 aim=2", "play move=up"]))

    def read_slowly(self, program):
        program.stop_reading()

    def reconnect(self, program):
        self.release()
        program.connect()
        self.enter(program)

    def enter(self, program):
        program.send(*(["join 1", "ready"] if program in self.players else ["watch 1"]))

    def change_channel(self, _):
        for program in self.programs:
            if program.way == "udp":
                program.send(self.chance.choice(["via tcp", "via udp"]))

    def change_seat(self, _):
        """A watcher takes a player's seat, with no tick in between unless the disk is held."""
        if not self.is_drop_in or self.disk.is_held:
            return
        leaver = self.players.pop(self.chance.choice([1, 2]))
        watchers = [one for one in self.programs if one not in (*self.players, leaver)]
        self.players.append(self.chance.choice(watchers))
        leaver.send("leave", "watch 1")
        self.enter(self.players[-1])

    def new_round(self, _):
        self.players[0].send("play new round")

    def rematch(self, _):
        if self.is_drop_in:
            return
        self.release()
        self.players[0].send("play win")
        for line in "rematch", "ready":
            for player in self.players:
                player.send(line)

    def hold_disk(self, _):
        """Frames wait for the disk once somebody has left."""
        if self.disk.is_held:
            return
        self.disk.is_held = True
        if self.is_drop_in:
            self.players[-1].send("leave", "join 1", "ready")

    def restart_server(self, _):
        self.release()
        if self.chance.random() < 0.5:
            self.stop()
        for program in self.programs:
            program.wire = None
        self.restart()
        for program in self.programs:
            program.connect()
            self.enter(program)


def _seed_test(seed, spells):
    return lambda case: case.check_seed(seed, spells)


class QuickRandomTests(RandomCase):
    test_a_drop_in_game = _seed_test(0, spells=4)
    test_a_table = _seed_test(1, spells=4)
    test_a_game_with_a_frame = _seed_test(2, spells=4)


class LongRandomTests(RandomCase):
    is_slow = True


for _seed in range(3, 33):
    setattr(LongRandomTests, f"test_seed_{_seed}", _seed_test(_seed, spells=8))


class ExampleTests(SpaceCase):
    def test_single_losses_cost_no_frame_and_no_whole_update(self):
        ann = self.follower("ann", "udp")
        self.sail("sea", ann)
        self.run_ticks(2)
        for loss in [1, 0] * 10:
            ann.loss = loss
            self.run_ticks(1)
        ticks = [frame["tick"] for frame in ann.frames]
        self.assertEqual((ticks, ann.asks), ([*range(1, self.match.state.ticks + 1)], 0))

    def test_large_updates_that_lag_by_tcp_are_waited_for(self):
        ann = self.follower("ann", "udp")
        ann.stream_lag = 8 * TICK
        self.sail("sea", ann)
        ann.send("play storm")
        self.run_ticks(75)
        ticks = [frame["tick"] for frame in ann.frames]
        self.assertEqual((ticks, ann.asks), ([*range(1, self.match.state.ticks + 1)], 0))

    def test_a_loss_is_noticed_while_later_updates_are_on_their_way_by_tcp(self):
        ann = self.follower("ann", "udp")
        ann.stream_lag = 3 * TICK
        self.sail("sea", ann)
        ann.send("play storm")
        self.run_ticks(5)
        ann.loss = 1
        self.run_ticks(4)
        ann.loss = 0
        self.run_ticks(RECOVERY_TICKS)
        self.assertLess(self.match.state.ticks - ann.frames[-1]["tick"], 5)
        self.assertEqual(ann.asks, 1)

    def test_a_reader_that_is_slow_again_just_as_it_asks_catches_up(self):
        self.patch(update_fans, "_MOST_BEHIND", 100)
        ann = self.follower("ann")
        ann.stream_lag = 2 * TICK
        self.sail("sea", ann)
        ann.stop_reading()
        self.run_ticks(10)
        ann.read_again()
        while not ann.asks:
            self.run_ticks(1)
        ann.stop_reading()
        ann.send("look")
        self.run_ticks(10)
        ann.read_again()
        self.run_ticks(RECOVERY_TICKS)
        self.assertLess(self.match.state.ticks - ann.frames[-1]["tick"], 5)

    def test_a_large_update_that_a_slow_connection_misses_is_not_waited_for(self):
        self.patch(update_fans, "_MOST_BEHIND", 100)
        ann = self.follower("ann", "udp")
        self.sail("sea", ann)
        ann.send("play storm")
        self.run_ticks(50)
        ann.stop_reading()
        self.run_ticks(12)
        ann.read_again()
        self.run_ticks(RECOVERY_TICKS)
        self.assertEqual(ann.frames[-1]["tick"], self.match.state.ticks)

    def test_each_form_carries_the_seats_own_secrets(self):
        forms = {"ann": "things", "bob": "whole", "cy": "compact", "dee": "drawings"}
        players = [self.follower(name, "tcp", form) for name, form in forms.items()]
        self.sail("sea", *players)
        self.run_ticks(3)
        for player in players:
            frame = player.frames[-1]
            codes = [thing["code"] for thing in frame["things"].values() if "code" in thing]
            self.assertEqual([frame["data"]["code"], *codes], [f"<for {player.name}>"] * 3)

    def test_text_replays_and_records_hold_no_secret_of_another(self):
        ann = self.follower("ann")
        reader = self.telnet("reader")
        watcher = self.telnet("watcher")
        ann.send("run sea players=2", "join 1", "ready")
        read = reader.send("join 1", "ready")
        watched = watcher.send("watch 1")
        self.run_ticks(25)
        ann.send("play win")
        read += reader.send("record 1", "replay 1", "replay 1 999")
        watched += watcher.send("record 1", "replay 1", "replay 1 999")
        self.assertEqual(owners_of_secrets_in(str(read).encode()), {"reader (guest)"})
        self.assertEqual(owners_of_secrets_in(str(watched).encode()), set())
        self.assertIn('"_kind":"Rock"', str(watched))
