"""200 people behind one address, on the default limits."""

from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice

from twisted.python.monkey import MonkeyPatcher

from gamesrv.model.quotas import Quotas
from gamesrv.settings import Settings
from gamesrv.web.api import Api
from gamesrv.web.files import WebFiles
from gamesrv.web.site import web_site
from tests.server.clients import Wire
from tests.server.harness import PASSWORD, ServerCase
from tests.web.clients import head

SCHOOL, PEOPLE = "192.0.2.1", 200
ROUND_SECONDS, ROUNDS_AN_HOUR = 600, 6
PUYO_SECONDS, KEYS_A_SECOND = 120, 5


@contextmanager
def recording():
    """Gives a list of what the school has spent, each as a function that spends it again."""
    costs = []

    def noting(method):
        def call(quotas, who, *rest):
            if getattr(who, "group", who) == SCHOOL:
                costs.append(partial(method, quotas, who, *rest))
            method(quotas, who, *rest)

        return call

    with MonkeyPatcher(*((Quotas, one, noting(vars(Quotas)[one])) for one in ("spend", "charge"))):
        yield costs


class OneAddressTests(ServerCase):
    def setUp(self):
        super().setUp()
        server = self.server
        sources = server.catalog, server.worlds, server.lobby, server.store, server.replays
        files, api = WebFiles(server.catalog, None), Api(*sources, None, dict)
        self.site = web_site(*self.entrance, Settings(), files, api, None)

    def get(self, path):
        """On a new connection, which stays open as a browser's does."""
        wire = Wire(self.clock, channel := self.site.buildProtocol(None), SCHOOL)
        channel.makeConnection(wire)
        channel.dataReceived(head(path, {}))
        self.settle()
        self.assertEqual(wire.value()[9:12], b"200", (path, wire.value()[-200:]))

    def open_page(self, *login):
        for path in "/", "/client.js", "/static/main.js", "/static/base.css", "/static/icon.svg":
            self.get(path)
        self.get("/api/games")
        tab = self.program(*login, host=SCHOOL)
        tab.do("seats")
        return tab

    def arrive(self, *login):
        tab = self.open_page(*login)
        tab.token = tab.do("token")["token"]
        tab.do("say", "hello")
        return tab

    def look_at_results(self, tab):
        record = tab.last("result")["record"]
        for path in f"records/{record}", f"records/{record}/replay", "records", "rankings/rps":
            self.get(f"/api/{path}")

    def test_all_arrive_and_play_in_the_same_second(self):
        self.workers.is_held = True
        tabs = [self.arrive("register", f"pupil{n}", PASSWORD) for n in range(PEOPLE)]
        for tab in tabs:
            self.program("resume", tab.token, "stay", host=SCHOOL)
            self.get("/api/worlds?open=true")
            self.get("/api/rankings/board")
            self.seat("board players=4", tab)
            for _ in range(3):
                tab.do("bot")
        self.assertEqual(self.server.quotas.connections, 2 * PEOPLE)
        self.assertEqual(self.server.worlds.services.bots.total, 3 * PEOPLE)
        self.assertLess(self.clock.seconds(), 1)

    def test_all_play_for_a_day(self):
        """One person's ten minutes are played, and what they cost is then spent for everyone."""
        rival = self.guest("rival")
        with recording() as hourly:
            token = self.arrive("guest", "pupil").token
        with recording() as costs:
            self.play_a_round(self.open_page("resume", token), rival)
        kilobytes = [cost.args[-1] for cost in costs if cost.func is Quotas.charge]
        self.assertGreater(sum(kilobytes), 10)

        for round in range(24 * ROUNDS_AN_HOUR):
            due = costs + (hourly if round % ROUNDS_AN_HOUR == 0 else [])
            for cost in due:
                for _ in range(PEOPLE):
                    cost()
                self.clock.rightNow += ROUND_SECONDS / len(due)
        self.seat("rps", self.arrive("guest", "latecomer"))

    def play_a_round(self, tab, rival):
        tab.do("say", "anyone?")
        # A filtered list is fetched whenever the lobby changes.
        for _ in range(20):
            self.get("/api/worlds?open=true")
        self.workers.is_held = True
        self.begin("puyo", tab)
        # Hurried, so that the pieces do not pile up. The record is as long.
        for key in islice(cycle("LRZX"), PUYO_SECONDS * KEYS_A_SECOND):
            tab.do("play", key)
            self.wait(0.02)
        tab.do("leave")
        self.workers.is_held = False
        self.begin_queued("rps", tab, rival)
        for _ in range(3):
            tab.do("play", "p")
            rival.do("play", "r")
        self.look_at_results(tab)
        tab.do("rematch")
        tab.do("leave")
