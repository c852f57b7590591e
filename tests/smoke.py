"""Checks an installed gamesrv for the files that packaging could leave out."""

import http.client
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.launch import HOST, LineClient, RunningServer


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        gamesrv = Path(sys.executable).with_name("gamesrv")
        subprocess.run([gamesrv, "new", "trial"], cwd=folder, check=True)
        with RunningServer("--game", f"{folder}/trial.py") as server:
            player = LineClient(server.port)
            player.do("register", "anna", "long enough")
            player.do("via", "tcp")
            player.do("join", player.do("run", "snake", "players=1")["world"])
            player.do("play", "up")
            player.event("move", "result")
            player.do("join", player.do("run", "trial")["world"])
            for path in "/", "/healthz", *sys.argv[1:]:
                web = http.client.HTTPConnection(HOST, server.web_port)
                web.request("GET", path)
                if (status := web.getresponse().status) != 200:
                    sys.exit(f"{path} gave {status}")
    print("The installed server works")


if __name__ == "__main__":
    main()
