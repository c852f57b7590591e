"""The files beside a game that browsers may fetch."""

import http.client
import os
import re
from contextlib import closing
from random import Random
from unittest import mock

from gamesrv.web.assets import TYPES
from tests.authors.case import counter
from tests.process.case import ROOT
from tests.server.harness import temporary_folder
from tests.support.launch import HOST, PATIENCE, free_port, read_metrics
from tests.web.clients import WebCase

LARGE = 256 * 2**20


class AssetTests(WebCase):
    def setUp(self):
        self.folder = temporary_folder(self).resolve()

    def put(self, path, data=b"data"):
        (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        return file

    def serve_demo(self, *options):
        self.serve("--game", str(self.put("demo.py", counter(1).encode())), *options)

    def begin_large_download(self):
        os.truncate(self.put("assets/large.bin"), LARGE)
        link = http.client.HTTPConnection(HOST, self.server.web_port, timeout=PATIENCE)
        self.addCleanup(link.close)
        link.request("GET", "/assets/demo/large.bin")
        return link.getresponse()

    def test_each_kind_has_its_type(self):
        self.serve_demo()
        for name, asked, kind in [
            ("pieces/King.PNG", "pieces/King.PNG", "image/png"),
            ("dé 1+%.mp3", "d%C3%A9%201+%25.mp3?v=2", "audio/mpeg"),
            ("a.woff2", "a.woff2", "font/woff2"),
            ("a.json", "a.json", "application/json"),
        ]:
            self.put(f"assets/{name}", name.encode())
            answer = self.fetch(f"/assets/demo/{asked}")
            self.assertEqual((answer.headers["Content-Type"], answer.body), (kind, name.encode()))
        self.put("assets/empty.txt", b"")
        self.assertEqual(self.fetch("/assets/demo/empty.txt").status, 200)

    def test_the_manual_lists_every_kind(self):
        manual = (ROOT / "docs/shipping.md").read_text()
        self.assertEqual(set(re.findall(r"`(\.\w+)`", manual)), set(TYPES))

    def test_nothing_else_is_served(self):
        hidden = [".env.txt", ".git/a.txt", "page.html", "a.js", "a.css", "a.py", "README"]
        for name in *hidden, "folder.png/a.png", "a.png":
            self.put(f"assets/{name}")
        outside = self.put("secret.txt")
        links = {
            "out.txt": outside,
            "up": self.folder,
            "dot.txt": ".env.txt",
            "page.txt": "page.html",
            "loop.txt": "loop.txt",
            "inside.png": "a.png",
        }
        for name, target in links.items():
            (self.folder / "assets" / name).symlink_to(target)
        os.mkfifo(self.folder / "assets/pipe.txt")
        self.serve_demo()
        self.assertEqual(self.fetch("/assets/demo/inside.png").body, b"data")
        for path in [
            *hidden,
            *("out.txt", "up/secret.txt", "dot.txt", "page.txt", "loop.txt", "pipe.txt"),
            *("", "folder.png", "folder.png/", "a.png/", "none.png", "%00.png", "%ff.png"),
            *("../secret.txt", "%2e%2e%2fsecret.txt", str(outside), "x" * 5000),
        ]:
            self.assertEqual(self.fetch(f"/assets/demo/{path}").status, 404, path)
        for path in "", "demo", "chess/a.png", "rps/a.png":
            self.assertEqual(self.fetch(f"/assets/{path}").status, 404, path)

    def test_a_copy_holds_until_the_file_changes(self):
        self.put("assets/a.txt", b"one")
        self.serve_demo()
        headers = self.fetch("/assets/demo/a.txt").headers
        self.assertEqual(headers["Cache-Control"], "no-cache")
        kept = {"If-None-Match": headers["ETag"]}
        self.assertEqual(self.fetch("/assets/demo/a.txt", kept).status, 304)
        self.put("assets/a.txt", b"another")
        self.assertEqual(self.fetch("/assets/demo/a.txt", kept).body, b"another")
        rest = {"Range": "bytes=1-", "If-Range": headers["ETag"]}
        self.assertEqual(self.fetch("/assets/demo/a.txt", rest).body, b"another")

    def test_ranges_on_one_connection(self):
        data = Random(1).randbytes(300_000)
        self.put("assets/a.ogg", data)
        self.serve_demo()
        link = http.client.HTTPConnection(HOST, self.server.web_port, timeout=PATIENCE)
        with closing(link):
            for method, asked, *expected in [
                ("GET", "0-1", 206, "bytes 0-1/300000", data[:2]),
                ("GET", "7-", 206, "bytes 7-299999/300000", data[7:]),
                ("GET", "-5", 206, "bytes 299995-299999/300000", data[-5:]),
                ("GET", "299999-400000", 206, "bytes 299999-299999/300000", data[-1:]),
                ("GET", "300000-", 416, "bytes */300000", b""),
                ("HEAD", "", 200, None, b""),
                ("GET", "0-1,5-6", 200, None, data),
            ]:
                link.request(method, "/assets/demo/a.ogg", headers={"Range": f"bytes={asked}"})
                answer = link.getresponse()
                got = [answer.status, answer.headers["Content-Range"], answer.read()]
                self.assertTrue(got == expected, asked)

    def test_a_large_file_waits_for_its_reader_and_is_never_held(self):
        port = free_port()
        self.serve_demo("--metrics-port", str(port))
        before = read_metrics(port)["process_resident_memory_bytes"]
        stalled, answer = self.begin_large_download(), self.begin_large_download()
        self.assertEqual(sum(map(len, iter(lambda: answer.read(2**20), b""))), LARGE)
        self.assertLess(read_metrics(port)["process_resident_memory_bytes"] - before, LARGE / 8)
        stalled.close()

    def test_a_file_that_changes_while_it_is_sent_is_cut_off(self):
        self.serve_demo()
        answer = self.begin_large_download()
        os.truncate(self.folder / "assets/large.bin", LARGE + 1)
        self.assertRaises((http.client.IncompleteRead, ConnectionError), answer.read)

    def test_an_installed_game_and_its_subclass_have_its_assets(self):
        self.put("site-packages/shop/__init__.py", counter(1).encode())
        for name in "a", "b":
            self.put(f"site-packages/shop/assets/{name}.txt", b"parent's")
        self.put("site-packages/shop-1.dist-info/METADATA", b"Name: shop\nVersion: 1\n")
        self.put("site-packages/shop-1.dist-info/entry_points.txt", b"[gamesrv.games]\nx = shop\n")
        child = b"import attrs, shop\n@attrs.define\nclass Child(shop.Demo): pass\n"
        self.put("own/assets/b.txt", b"child's")
        with mock.patch.dict(os.environ, PYTHONPATH=str(self.folder / "site-packages")):
            self.serve("--game", str(self.put("own/child.py", child)))
        paths = "demo/b.txt", "child/a.txt", "child/b.txt"
        bodies = [self.fetch(f"/assets/{path}").body for path in paths]
        self.assertEqual(bodies, [b"parent's", b"parent's", b"child's"])
