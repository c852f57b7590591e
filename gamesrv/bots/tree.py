"""A bot's process and all that it has started: what they use, and ending them."""

import os
import sys
from contextlib import suppress

import attrs
import psutil

from gamesrv.bots.supervision import kill_group


@attrs.frozen
class ResourceUse:
    """What the processes of a tree use together."""

    #: The processor time since the root began.
    seconds: float
    megabytes: float
    processes: int


class ProcessTree:
    """A process, which is the root, and its descendants.

    The tree examines only processes that are new since it last looked, because psutil's
    `children()` reads every process on the machine.
    """

    def __init__(self, root: int, earlier: list[int]) -> None:
        """`earlier` has the ids of the machine's processes from before the root began."""
        self._root = root
        #: The machine's processes at the last look.
        self._seen = {*earlier, root}
        #: The tree's processes by id, with parents before their children.
        self._living: dict[int, psutil.Process] = {}
        #: The processor time that each process was last seen to have used, even if it has ended.
        self._own_seconds: dict[psutil.Process, float] = {}
        self._seconds = 0.0
        with suppress(psutil.Error):
            self._living[root] = psutil.Process(root)

    def usage(self) -> ResourceUse:
        self._find_new()
        seconds = 0.0
        size = 0
        for pid, process in list(self._living.items()):
            try:
                times = process.cpu_times()
                own = times.user + times.system
                self._own_seconds[process] = own
                seconds += own + times.children_user + times.children_system
                size += process.memory_info().rss
            except psutil.Error:
                del self._living[pid]
        # Only Linux adds a child that has ended to its parent's times. Elsewhere, what we last saw
        # of each process gives the larger sum.
        self._seconds = max(self._seconds, seconds, sum(self._own_seconds.values()))
        return ResourceUse(self._seconds, size / 2**20, len(self._living))

    def kill(self) -> None:
        self._find_new()
        # The group goes all at once, so that none of it has time to start another process.
        kill_group(self._root)
        killed: set[psutil.Process] = set()
        while left := set(self._living.values()) - killed:
            for process in left:
                with suppress(psutil.Error):
                    process.kill()
            killed |= left
            self._find_new()

    def _find_new(self) -> None:
        """Adds the descendants that have started since the last look."""
        before = self._seen
        self._seen = set(psutil.pids())
        parents: dict[psutil.Process, int] = {}
        for pid in sorted(self._seen - before):
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                parents[process] = self._root if self._shares_session(pid) else process.ppid()
        # Each pass adds one generation.
        while True:
            known = {self._root, *self._living}
            children = [process for process, parent in parents.items() if parent in known]
            if not children:
                return
            for child in children:
                self._living[child.pid] = child
                del parents[child]

    def _shares_session(self, pid: int) -> bool:
        """Whether a process is in the root's session, by which an orphan can be recognised.

        Windows needs no such test, since an orphan there still names its parent.
        """
        if sys.platform != "win32":
            with suppress(OSError):
                return os.getsid(pid) == self._root
        return False
