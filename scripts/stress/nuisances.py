"""What a public server has to put up with. Each is paced, so that it leaves the server a core."""

import random
import socket
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import attrs

from tests.support.launch import HOST, LineClient

#: Does a little at a time on one connection, and yields what that was and how much.
Nuisance = Callable[["Target", str], Iterator[tuple[str, int]]]

_PAUSE = 0.02
_LINES = (
    *(b"play 1\n", b"say hello\n", b"run rps\n", b"nonsense\n", b"who\n", b"history *\n"),
    *(b"token\n", b'{"cmd": [\n', b"\xff\xfe\x00\x1b[2J\n", b"auth nobody wrong password\n"),
)


@attrs.frozen
class Target:
    port: int
    web_port: int
    #: A world to watch.
    world: int


def _connect(target: Target, source: str) -> LineClient:
    client = LineClient(target.port, source=source)
    client.socket.settimeout(1)
    return client


def churn(target: Target, source: str) -> Iterator[tuple[str, int]]:
    """From many addresses, so that the limits let them in."""
    with closing(
        _connect(target, f"127.3.{random.randrange(4)}.{random.randrange(1, 255)}")
    ) as one:
        one.send(f"guest churn\nvia tcp\nwatch {target.world}")
        for _ in range(random.randrange(4)):
            one.line()
    yield "connections", 1


def knock(target: Target, source: str) -> Iterator[tuple[str, int]]:
    """From one address, so that they do not."""
    with closing(_connect(target, source)) as client:
        client.send(f"register n{random.getrandbits(40)} long enough")
    yield "connections", 1


def flood_lines(target: Target, source: str) -> Iterator[tuple[str, int]]:
    with closing(_connect(target, source)) as client:
        client.send(random.choice(["guest flood", ""]))
        while True:
            client.socket.sendall(b"".join(random.choices(_LINES, k=100)))
            yield "lines", 100
            if client.has_input(0) and not client.socket.recv(2**20):
                return


def pipe_yes(target: Target, source: str) -> Iterator[tuple[str, int]]:
    """As `yes | nc` does: as many lines as one read can hold."""
    with closing(_connect(target, source)) as client:
        while client.greeting.startswith("id "):
            client.socket.sendall(b"y\n" * 2**15)
            yield "piped kB", 64
    yield "connections", 1


def flood_datagrams(target: Target, source: str) -> Iterator[tuple[str, int]]:
    """Half from a player's address, and half from a stranger's."""
    with (
        closing(_connect(target, source)) as client,
        socket.socket(type=socket.SOCK_DGRAM) as known,
        socket.socket(type=socket.SOCK_DGRAM) as stranger,
    ):
        for udp in known, stranger:
            udp.bind((source, 0))
            udp.connect((HOST, target.port))
        known.send(client.greeting.removeprefix("id ").encode())
        while True:
            for _ in range(50):
                known.send(b"1\n")
                stranger.send(random.randbytes(random.choice([1, 19, 40, 1200])))
            yield "datagrams", 100


def read_nothing(target: Target, source: str) -> Iterator[tuple[str, int]]:
    with closing(_connect(target, source)) as client:
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.send(f"guest slow\nvia tcp\nwatch {target.world}")
        yield "slow readers", 1
        while True:
            client.send('{"ref": 1, "cmd": "worlds"}')
            yield "slow readers", 0


def oversize(target: Target, source: str) -> Iterator[tuple[str, int]]:
    """An endless line or HTTP header, and the largest datagrams."""
    port = random.choice([target.port, target.web_port])
    with (
        socket.create_connection((HOST, port), 1, (source, 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        tcp.sendall(b"GET / HTTP/1.1\r\nCookie: " if port == target.web_port else b"say ")
        while True:
            tcp.sendall(b"x" * 2**15)
            udp.sendto(b"\n1" * 2**12, (HOST, target.port))
            yield "oversized kB", 40


_ALL: list[Nuisance] = [
    *(churn, churn, knock, flood_lines, flood_lines, flood_datagrams, flood_datagrams),
    *(read_nothing, read_nothing, oversize, oversize, pipe_yes),
]


def pester(target: Target, seconds: float) -> Counter[str]:
    """All at once, each from an address of its own, starting again whenever it is cut off."""
    deadline = time.monotonic() + seconds

    def keep_up(number: int, nuisance: Nuisance) -> Counter[str]:
        done: Counter[str] = Counter()
        while time.monotonic() < deadline:
            with suppress(OSError, EOFError):
                for what, count in nuisance(target, f"127.2.0.{number + 1}"):
                    done[what] += count
                    if time.monotonic() >= deadline:
                        return done
                    time.sleep(_PAUSE)
                continue
            time.sleep(_PAUSE)
        return done

    with ThreadPoolExecutor(len(_ALL)) as threads:
        return sum(threads.map(keep_up, range(len(_ALL)), _ALL), Counter())
