"""Installs and starts the peers."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from gamesrv.load.failure import LoadFailed
from scripts.bench.processes import on_server_core
from tests.support.launch import HOST, PATIENCE, free_port

FOLDER = Path(__file__).with_name("peers")
_NODE = FOLDER / "node_modules/.bin/node"
_INSTALLED = FOLDER / "node_modules/installed.json"


def install() -> None:
    wanted = (FOLDER / "package.json").read_text()
    if _INSTALLED.exists() and _INSTALLED.read_text() == wanted:
        return
    # A lock file would record the registry's address.
    command = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
    try:
        subprocess.run(command, cwd=FOLDER, check=True, stdout=sys.stderr)
        subprocess.run([_NODE, "--version"], check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        raise LoadFailed(f"Cannot install the peers with npm: {error}") from None
    _INSTALLED.write_text(wanted)


@contextlib.contextmanager
def running_peer(script: str) -> Iterator[tuple[int, int]]:
    """Gives its pid and port."""
    port = free_port()
    with on_server_core():
        process = subprocess.Popen(
            [_NODE, script, str(port)],
            cwd=FOLDER,
            env=os.environ | {"NODE_ENV": "production"},
            stdout=subprocess.DEVNULL,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise LoadFailed(f"{script} did not start")
            time.sleep(0.05)
        yield process.pid, port
    finally:
        process.kill()
        process.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
