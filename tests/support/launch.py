"""A real server in a scratch folder, on loopback, for tests and benchmarks."""

import atexit
import functools
import itertools
import json
import select
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self
from urllib.request import ProxyHandler, build_opener

from gamesrv.protocol.requests import Requests

HOST = "127.0.0.1"
PATIENCE = 20
# The shell is Chromium without a window's toolbars, which cost more than most tests' pages do.
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
#: Above the ports that browsers refuse, and below those that the system gives to clients.
_PORTS = range(11000, 32000)
_BLOCK_SIZE = 500


@functools.cache
def _own_ports() -> Iterator[int]:
    """Goes round a block of ports that this process claims by keeping the first one bound.

    A port looks free until its server has started, and again while that restarts. Without a claim,
    a test in another process could take it then.
    """
    for first in _PORTS[::_BLOCK_SIZE]:
        claim = socket.socket()
        try:
            claim.bind((HOST, first))
        except OSError:
            claim.close()
        else:
            atexit.register(claim.close)
            return itertools.cycle(range(first + 1, first + _BLOCK_SIZE))
    raise RuntimeError("Other processes have claimed every block of ports")


def free_port() -> int:
    """A port that is free for TCP and UDP, and that no other run of the tests will take."""
    for port in itertools.islice(_own_ports(), _BLOCK_SIZE):
        with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
            try:
                tcp.bind((HOST, port))
                udp.bind((HOST, port))
            except OSError:
                continue
        return port
    raise RuntimeError("Every port in this process's block is in use")


def fetch(port: int, path: str) -> bytes:
    with build_opener(ProxyHandler({})).open(f"http://{HOST}:{port}{path}", None, PATIENCE) as page:
        return bytes(page.read())


def read_metrics(port: int) -> dict[str, float]:
    """By name, with any labels as they are written."""
    lines = fetch(port, "/metrics").decode().splitlines()
    samples = (line.rpartition(" ") for line in lines if not line.startswith("#"))
    return {name: float(value) for name, _, value in samples}


class RunningServer:
    def __init__(self, *options: str, trust: bool = True) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="gamesrv-"))
        self.port, self.web_port = free_port(), free_port()
        self.command = [
            *(str(Path(sys.executable).with_name("twistd")), "-n", "gamesrv"),
            *("--port", str(self.port), "--web-port", str(self.web_port)),
            *(["--trust", "127.0.0.0/8"] if trust else []),
            *options,
        ]

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def spawn(self) -> None:
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def wait_until_up(self) -> Self:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                LineClient(self.port).close()
            except (OSError, EOFError):
                time.sleep(0.05)
            else:
                return self
        self.stop(signal.SIGKILL)
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def start(self) -> Self:
        self.spawn()
        return self.wait_until_up()

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        """Raises if the server has logged a traceback."""
        self.stop()
        log = self.log
        shutil.rmtree(self.folder)
        if "Traceback" in log:
            raise AssertionError(f"The server logged a traceback:\n{log[-4000:]}")


class LineClient:
    """A plain blocking socket, which speaks text or JSON."""

    def __init__(
        self,
        port: int,
        host: str = HOST,
        *,
        source: str | None = None,
        tls: ssl.SSLContext | None = None,
        preamble: bytes = b"",
    ) -> None:
        self.socket = socket.create_connection(
            (host, port), PATIENCE, (source, 0) if source else None
        )
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._buffer, self._requests = b"", Requests()
        #: Those that arrived while a reply was awaited.
        self.events: list[dict[str, Any]] = []
        try:
            if tls:
                self.socket = tls.wrap_socket(self.socket, server_hostname=host)
            self.socket.sendall(preamble)
            self.greeting = self.line()
        except BaseException:
            self.close()
            raise

    def send(self, line: str) -> None:
        self.socket.sendall(line.encode() + b"\n")

    def has_input(self, within: float) -> bool:
        return b"\n" in self._buffer or bool(select.select([self.socket], [], [], within)[0])

    def line(self) -> str:
        while b"\n" not in self._buffer:
            if not (data := self.socket.recv(65536)):
                raise EOFError("The server closed the connection")
            self._buffer += data
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.rstrip(b"\r").decode(errors="replace")

    def ask(self, line: str) -> str:
        self.send(line)
        return self.line()

    def request(self, cmd: str, *args: object, **keys: object) -> dict[str, Any]:
        self.send(json.dumps(self._requests.ask(cmd, *args, **keys)))
        while not self._requests.receive(message := dict(json.loads(self.line()))):
            if "event" in message:
                self.events.append(message)
            elif message["ref"] is None:
                # The server could not read the request, and so not its ref.
                break
        return message

    def do(self, cmd: str, *args: object, **keys: object) -> dict[str, Any]:
        """A request that must succeed."""
        if not (reply := self.request(cmd, *args, **keys))["ok"]:
            raise AssertionError(f"{cmd} failed: {reply}")
        return reply

    def event(self, *names: str) -> dict[str, Any]:
        """The next event of one of these names. Those before it are dropped."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            message = self.events.pop(0) if self.events else dict(json.loads(self.line()))
            if message.get("event") in names:
                return message
        raise TimeoutError(f"No {' or '.join(names)} event came")

    def close(self) -> None:
        self.socket.close()
