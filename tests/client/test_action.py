"""The Python client, the terminal and bots in an action game, against a real server."""

import math
import runpy
import signal
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from gamesrv.client import session
from tests.client.fixtures import EXAMPLES, PATIENCE, ServerTestCase
from tests.client.test_client import cut, sit
from tests.client.test_returning import Bot
from tests.client.test_terminal import LEFT, Terminal
from tests.support.launch import HOST, RunningServer
from tests.waiting import until
from tests.web import range_game

#: Where the ship rests against the wall to its right.
AT_THE_WALL = 362
PAD_BOT = """
from gamesrv.action import Aim, Button, Controls, Stick
class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")
def bot(view):
    return Pad(move=(1, 0), aim=1.5, fire=True)
"""
DUEL = """
import attrs
from gamesrv.action import Aim, Button, Controls, Stick
from gamesrv.game import Game
class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")
@attrs.define
class Duel(Game):
    "The first to fire wins."
    seats = 2
    tick_rate = 10
    controls_type = Pad
    def tick(self):
        for seat in self.present:
            if self.controls_at(seat).fire:
                return self.finish([seat], "fired")
    def view(self, seat):
        return {}
"""


def of_kind(things, kind):
    return next(thing for thing in things.values() if thing["_kind"] == kind)


def ship(client):
    return of_kind(client.picture.things, "Ship") if client.picture else {}


def drawn_ship(client):
    return of_kind(client.smooth_view()["things"], "Ship")


def tap(client):
    client.set_controls(fire=True)
    client.set_controls(fire=False)


class ActionCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        games = (range_game.__file__, EXAMPLES / "shooter.py")
        self.server = RunningServer(*(f"--game={game}" for game in games)).start()
        self.addCleanup(self.server.__exit__)

    def playing(self, **keys):
        client = self.guest(**keys)
        sit(client, "range")
        client.request("ready")
        self.event(client, "frame")
        self.until(client, lambda: client.uses_udp == keys.get("udp", True))
        return client


class ClientTests(ActionCase):
    def test_the_steered_thing_moves_ahead_of_the_server_and_stops_at_a_wall(self):
        for uses_udp in True, False:
            client = self.playing(udp=uses_udp)
            client.set_controls(move=(1, 0), aim=1.2)
            # Nothing is read meanwhile, so this is prediction alone.
            until(lambda client=client: drawn_ship(client)["x"] > 300)
            self.assertEqual(ship(client)["x"], 300)
            drawn = []

            def has_arrived(client=client, drawn=drawn):
                drawn.append(drawn_ship(client))
                return ship(client)["x"] == drawn[-1]["x"] == AT_THE_WALL

            events = self.until(client, has_arrived)
            self.assertEqual(max(one["x"] for one in drawn), AT_THE_WALL)
            self.assertEqual({one["angle"] for one in drawn}, {1.2})
            self.assertEqual(ship(client)["angle"], 1.2)
            self.assertAlmostEqual(client.angle_to(AT_THE_WALL, 400), math.pi / 2)
            self.assertFalse({"refused", "lag_probe"} & {event["event"] for event in events})

    def test_a_lag_probe_is_answered(self):
        told = []
        tell = session.Session.tell
        self.patch(session.Session, "tell", lambda *args: told.append(args[1:]) or tell(*args))
        self.until(self.playing(), lambda: ("echo", "1") in told)

    def test_held_controls_go_again_after_a_reconnect_and_the_view_stays_meanwhile(self):
        client = self.playing()
        cut(client)
        self.event(client, "disconnected")
        client.set_controls(move=(1, 0))
        self.until(client, lambda: client.is_connected or drawn_ship(client)["x"] != 300)
        self.assertTrue(client.is_connected)
        self.until(client, lambda: ship(client).get("x") == AT_THE_WALL)

    def test_held_controls_resume_the_match_after_a_restart(self):
        client = self.playing()
        client.set_controls(move=(1, 0))
        self.until(client, lambda: ship(client)["x"] == AT_THE_WALL)
        self.server.stop()
        self.event(client, "disconnected")
        client.set_controls(move=(-1, 0))
        self.server.start()
        self.until(client, lambda: ship(client).get("x") == 18)

    def test_the_controls_and_solids_of_a_reloaded_game_count_at_once(self):
        source = Path(range_game.__file__).read_text()
        path = self.folder / "ranges.py"
        path.write_text(source)
        self.server = RunningServer(f"--game={path}", "--reload").start()
        self.addCleanup(self.server.__exit__)
        client = self.playing(udp=False)
        edited = source.replace("    width:", "    length:").replace("{width}", "{length}")
        path.write_text(edited.replace("move = Stick()", "walk = Stick()"))
        self.until(client, lambda: "length" in of_kind(client.picture.things, "Wall"))
        client.set_controls(walk=(1, 0))
        self.until(client, lambda: drawn_ship(client)["x"] == AT_THE_WALL)

    def test_a_stalled_server_gets_no_flood_and_then_the_last_values(self):
        self.patch(session, "_STALL_SECONDS", 0.05)
        client = self.playing(udp=False)
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            self.until(client, lambda: tap(client) or client._player.is_stalled)
            sent = len(client.unshown)
            client.set_controls(aim=2, fire=True)
            client.receive(0.1)
            self.assertEqual(len(client.unshown), sent)
        finally:
            self.server.process.send_signal(signal.SIGCONT)
        self.until(client, lambda: ship(client)["angle"] == 2)

    def test_the_last_values_hold_after_an_outage_by_tcp_and_by_udp(self):
        clients = self.playing(), self.playing(udp=False)
        path = self.server.folder / "gamesrv.db"
        with closing(sqlite3.connect(path, PATIENCE, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            for client in clients:
                self.until(client, lambda one=client: tap(one) or one._session.is_in_outage)
                client.set_controls(aim=2)
                self.assertEqual(client._player.due, math.inf)
        for client in clients:
            events = self.until(client, lambda client=client: ship(client)["angle"] == 2)
            self.assertNotIn("disconnected", [event["event"] for event in events])

    def test_a_wrong_control_is_named(self):
        error = self.assertRaises(TypeError, self.playing().set_controls, jump=True)
        self.assertEqual(str(error), 'The game has no control "jump". It has move, aim, fire, dash')


class CommandTests(ActionCase):
    def watching(self, world):
        watcher = self.guest("watcher")
        watcher.request("watch", world)
        return watcher

    def test_a_terminal_steers_stops_and_fires(self):
        world = self.guest().request("run", "shooter", "players=1")["world"]
        terminal = Terminal(self, "play", world, "--server", f"{HOST}:{self.server.port}")
        terminal.press("", r"(?s)←: left.*\.: stop.*1: Fire.*Space: Laser")
        watcher = self.watching(world)

        def own(kind):
            things = watcher.picture.things.values() if watcher.picture else ()
            return [one for one in things if one["_kind"] == kind and one["seat"] == 0]

        terminal.press(LEFT)
        self.until(watcher, lambda: [tank["angle"] for tank in own("Tank")] == [3.142])
        terminal.press(". ")
        self.until(watcher, lambda: own("Beam"))

    def test_a_bot_may_return_controls_in_its_own_process_or_in_another(self):
        for world, options in enumerate(([], ["--time=5"]), 1):
            bot = Bot(self, self.server.port, PAD_BOT, "range", *options)
            bot.says("plays range")
            watcher = self.watching(world)
            self.until(watcher, lambda watcher=watcher: ship(watcher).get("x") == AT_THE_WALL)
            self.assertEqual(ship(watcher)["angle"], 1.5)
            self.assertNotIn("Refused", bot.output)


class PygameExampleTests(ActionCase):
    def test_it_fits_the_shooters_view_and_controls(self):
        # The project does not depend on pygame.
        pygame = mock.MagicMock()
        pygame.key.get_pressed.return_value = defaultdict(bool, {pygame.K_SPACE: True})
        pygame.mouse.get_pressed.return_value = (False, False, False)
        with mock.patch.dict(sys.modules, pygame=pygame):
            example = runpy.run_path(str(EXAMPLES / "shooter_pygame.py"))
        client, font = self.guest(), mock.MagicMock()
        client.request("match", "shooter")

        def has_drawn_a_beam():
            view = client.smooth_view()
            if not view:
                return False
            example["draw"](mock.MagicMock(), font, view, mock.MagicMock())
            example["steer"](client, SimpleNamespace(x=900, y=650))
            return any(one["_kind"] == "Beam" for one in view["things"].values())

        self.until(client, has_drawn_a_beam)
        self.assertIn("ann (guest)", [call.args[0] for call in font.render.call_args_list])


class ContestTests(ServerTestCase):
    def test_a_bot_may_return_controls(self):
        files = self.write(duel=DUEL, shooting=PAD_BOT, idle="def bot(view):\n    return None")
        self.assertRegex(self.gamesrv("contest", *files), r"1  +shooting")
