import csv

import psutil

from tests.client.fixtures import EXAMPLES, FolderTestCase

TICTACTOE = EXAMPLES / "tictactoe.py"


def doing(statement):
    return f"import os, sys, time\ndef bot(view, moves):\n    {statement}\n"


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class ContestCase(FolderTestCase):
    def save(self, files):
        for name, content in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def contest(self, *words, out="out", **keys):
        return self.gamesrv("contest", *words, "--out", out, **keys)

    def table(self, name="standings", out="out"):
        with (self.folder / out / f"{name}.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))
