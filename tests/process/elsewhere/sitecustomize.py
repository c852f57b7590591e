"""On PYTHONPATH, this shows gamesrv the standard library of the system that $PRETEND names.

Twisted and the other libraries still see Linux, since they have to run on it.
"""

import builtins
import os
import re
import socket
import stat
import sys
from types import ModuleType

SYSTEM = os.environ["PRETEND"]
_LINUX_ONLY = {
    "os": "sched_.*|eventfd.*|pidfd_.*|memfd_create|pipe2|fdatasync|splice",
    "select": "epoll|EPOLL.*|poll",
    "socket": "TCP_KEEPIDLE|TCP_USER_TIMEOUT|TCP_QUICKACK|TCP_CORK|MSG_NOSIGNAL|MSG_MORE",
}
_UNIX_ONLY = {
    "os": "fork.*|killpg|setsid|setpgid|nice|get[eug]+id|uname|sysconf|wait[34]?|O_NONBLOCK",
    "signal": "SIG(?!(ABRT|FPE|ILL|INT|SEGV|TERM)$)[A-Z0-9]+|setitimer|ITIMER.*|alarm|pthread.*",
    "socket": "MSG_DONTWAIT|SO_REUSEPORT|TCP_NOTSENT_LOWAT|AF_UNIX|CMSG.*",
    "time": "clock_get.*",
}
_UNIX_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}


def _write_to_no_socket(number, data):
    assert not stat.S_ISSOCK(os.fstat(number).st_mode), "On Windows, a socket is no file"
    return os.write(number, data)


_OWN = {
    "darwin": {"sys.platform": SYSTEM, "platform.system": lambda: "Darwin"},
    "win32": {
        "sys.platform": SYSTEM,
        "platform.system": lambda: "Windows",
        "os.name": "nt",
        "os.write": _write_to_no_socket,
        # SIGUSR2 stands in.
        "signal.SIGBREAK": 12,
    },
}[SYSTEM]


class _Disguised(ModuleType):
    def __getattr__(self, name):
        module = self.__name__
        if f"{module}.{name}" in _OWN:
            return _OWN[f"{module}.{name}"]
        for missing in [_LINUX_ONLY, _UNIX_ONLY] if SYSTEM == "win32" else [_LINUX_ONLY]:
            if re.fullmatch(missing.get(module, ""), name):
                raise AttributeError(f"{SYSTEM} has no {module}.{name}")
        return getattr(sys.modules[module], name)

    def __setattr__(self, name, value):
        setattr(sys.modules[self.__name__], name, value)


def _import(name, globals=None, locals=None, fromlist=(), level=0, real=builtins.__import__):
    if ((globals or {}).get("__package__") or "").partition(".")[0] != "gamesrv" or level:
        return real(name, globals, locals, fromlist, level)
    if SYSTEM == "win32" and name in _UNIX_MODULES:
        raise ModuleNotFoundError(f"{SYSTEM} has no module {name}")
    module = real(name, globals, locals, fromlist, level)
    return _Disguised(name) if name in {"sys", "platform", *_LINUX_ONLY, *_UNIX_ONLY} else module


def _bind(sock, address, real=socket.socket.bind):
    # Windows needs no option to listen where closed connections linger, but Linux does.
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sock.type == socket.SOCK_STREAM)
    real(sock, address)


builtins.__import__ = _import
if SYSTEM == "win32":
    socket.socket.bind = _bind
