import gzip
import json
import time
from email.utils import parsedate_to_datetime

import msgspec

from gamesrv.engine.record import Record
from gamesrv.engine.versions.loading import plain_version
from gamesrv.games.snake import Snake
from gamesrv.web import replays
from tests.support.launch import free_port
from tests.web.clients import WebCase


class HttpTests(WebCase):
    def test_bad_requests_get_a_clear_status(self):
        metrics = free_port()
        self.serve("--metrics-port", str(metrics))
        for path, headers, status in [
            ("/healthz", {}, 200),
            ("/games/snake/1/paint.js", {}, 200),
            ("/games/snake/2/paint.js", {}, 404),
            ("/api/games/snake/1", {}, 200),
            ("/api/games/snake/%00", {}, 404),
            ("/games/snake/1/duel.py", {}, 404),
            ("/static/../site.py", {}, 404),
            ("/api/worlds/7", {}, 404),
            ("/api/worlds?page=0", {}, 400),
            ("/api/worlds?phase=%ff", {}, 400),
            ("/api/rankings/chess", {}, 404),
            ("/api/records/" + "9" * 30, {}, 400),
            ("/api/records?player=-", {}, 401),
            ("/api/records", {"Authorization": "Bearer wrong"}, 401),
            ("/", {"Host": "localhost.other.example"}, 403),
            ("/", {"Content-Length": "1000000000"}, 413),
            ("/", {"Content-Length": "9" * 5000}, 400),
            ("/", {"Transfer-Encoding": "chunked"}, 413),
            ("/", {"If-None-Match": self.fetch("/").headers["ETag"]}, 304),
        ]:
            self.assertEqual(self.fetch(path, headers).status, status, (path, headers))
        self.assertEqual(self.fetch("/", method="POST").status, 405)
        self.assertIn("default-src 'none'", self.fetch("/").headers["Content-Security-Policy"])
        self.assertIn(b"gamesrv_sessions", self.fetch("/metrics", port=metrics).body)
        self.assertEqual(self.fetch("/metrics", {"Host": "node-1.lan"}, port=metrics).status, 200)
        self.assertNotIn("/api/", self.server.log)

    def test_every_answer_is_dated(self):
        self.serve()
        began = int(time.time())
        for headers in {}, {"Content-Length": "5"}, {"Content-Length": "five"}:
            date = parsedate_to_datetime(self.fetch("/", headers).headers["Date"])
            self.assertTrue(began <= date.timestamp() <= time.time(), headers)

    def test_gzip_goes_only_to_those_who_take_it(self):
        self.serve()
        for coding, offers in {
            "gzip": ["gzip", "br, GZIP ; q=0.001", "*", "*;q=0, gzip;q=1.0"],
            None: ["", "br", "gzip;q=0", "gzip; Q=0.000, *", "*;q=0, identity", "notgzip"],
        }.items():
            for offer in offers:
                headers = self.fetch("/", {"Accept-Encoding": offer}).headers
                self.assertEqual(headers["Content-Encoding"], coding, offer)

    def test_a_whole_url_names_the_host_and_the_path(self):
        self.serve()
        for target, header, status in [
            ("http://localhost", "other.example", 200),
            ("HTTP://localhost:80/api/worlds?page=0", "localhost", 400),
            ("http://other.example/", "localhost", 403),
        ]:
            self.assertEqual(self.fetch(target, {"Host": header}).status, status, target)

    def test_lookups_are_rationed_and_keep_nobody_from_logging_in(self):
        two = "{burst = 2, per_second = 0.001}"
        self.serve(limits=f"lookups = {two}\nlistings = {two}", trust=False)
        for path in "/api/worlds", "/api/records":
            self.assertEqual([self.fetch(path).status for _ in range(3)], [200, 200, 429])
        self.assertEqual([self.fetch(path).status for path in ("/", "/api/games")], [200, 200])
        self.websocket().do("resume", self.guest("ann").do("token")["token"])

    def test_worlds_are_paged_filtered_and_counted(self):
        self.serve(limits="worlds_per_user = 30")
        ann = self.guest("ann")
        for game in ["snake"] * 21 + ["rps"]:
            ann.do("run", game)
        answer = self.json("/api/worlds?game=snake&page=2")
        self.assertEqual([world["id"] for world in answer["worlds"]], [1])
        self.assertEqual((answer["total"], answer["counts"]["rps"]["worlds"]), (21, 1))
        self.assertEqual(self.json("/api/worlds?phase=playing")["total"], 0)

    def test_a_private_match_keeps_its_secrets(self):
        self.serve()
        ann, bob = self.guest("ann"), self.guest("bob")
        world = ann.do("run", "board", "password=sesame", "seed=hush-hush")["world"]
        for player in ann, bob:
            player.do("join", world, "sesame")
            player.do("ready")
        shown = self.fetch(f"/api/worlds/{world}").body.decode() + bob.heard
        self.assertNotRegex(shown, "sesame|hush-hush")
        bob.do("leave")
        path = f"/api/records/{ann.event('result')['record']}"
        self.assertEqual([self.fetch(p).status for p in (path, f"{path}/replay")], [404, 404])
        self.assertEqual(self.json("/api/records")["records"], [])
        token = {"Authorization": f"Bearer {ann.do('token')['token']}"}
        self.assertEqual(self.json(path, token)["result"]["winners"], [0])
        packed = self.fetch(f"{path}/replay", token | {"Accept-Encoding": "gzip"}).body
        scenes = json.loads(gzip.decompress(packed))["scenes"]
        self.assertEqual({scene["view"]["hand"] for scene in scenes}, {None})
        self.assertEqual(self.json(f"{path}/replay?from=2", token)["scenes"], scenes[1:])

    def test_records_of_one_game(self):
        self.serve()
        ann = self.guest("ann")
        ann.do("join", ann.do("run", "snake", "players=1")["world"])
        ann.do("play", "left")
        ann.event("result")
        token = {"Authorization": f"Bearer {ann.do('token')['token']}"}
        for query, count in {"game=Snake": 1, "game=rps": 0, "game=rps&player=-": 0}.items():
            self.assertEqual(len(self.json(f"/api/records?{query}", token)["records"]), count)
        self.assertEqual(self.fetch("/api/records?game=chess").status, 404)

    def test_a_long_replay_comes_in_parts(self):
        self.serve()
        ann = self.guest("ann")
        ann.do("join", ann.do("run", "snake", "players=1")["world"])
        ann.do("play", "left")
        record = msgspec.convert(self.json(f"/api/records/{ann.event('result')['record']}"), Record)
        self.patch(replays, "PLAIN_PART_BYTES", 1)
        part = json.loads(replays.encode_scenes(plain_version(Snake), [], record, 1, True, False))
        self.assertEqual((len(part["scenes"]), part["next"]), (1, 2))
        self.assertIn("Turn 0", part["scenes"][0]["text"])
