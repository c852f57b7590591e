"""Reports which files a thread reads, lists and looks at, as a game's modules do while loading."""

import enum
import functools
import glob
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

#: These modules list the folders on `sys.path` for their own ends, which is no use by a game.
_IMPORT_MACHINERY = ("importlib._bootstrap_external", "importlib.metadata", "importlib_metadata")


class Use(enum.Enum):
    READ = enum.auto()
    #: The path was among the entries of a folder, or the matches of a pattern.
    LISTED = enum.auto()
    #: The path is a folder that was listed, or in which a pattern was matched.
    SEARCHED = enum.auto()
    #: The thread asked whether the path exists, or for its size.
    LOOKED_AT = enum.auto()


#: Takes a path as it was given, which may be relative. What it raises, the thread's call raises.
Report = Callable[[Use, Path], None]

_watched = threading.local()


@contextmanager
def watching_files(report: Report) -> Iterator[None]:
    """Calls `report` just before each use that this thread makes of a file or a folder."""
    _add_hook()
    plain_stat = os.stat

    @functools.wraps(plain_stat)
    def stat(path: Any, **options: Any) -> os.stat_result:
        _listen("os.stat", (path,))
        return plain_stat(path, **options)

    # Python has no audit event for `os.stat`, on which `exists` and `is_file` are built.
    os.stat = stat
    outer = getattr(_watched, "report", None)
    _watched.report = report
    try:
        yield
    finally:
        _watched.report = outer
        os.stat = plain_stat


@functools.cache
def _add_hook() -> None:
    """Add the audit hook, once for the process, since it can never be removed."""
    sys.addaudithook(_listen)


def _listen(event: str, args: tuple[Any, ...]) -> None:
    """The audit hook, which turns an event on a watched thread into reports."""
    if event not in _USES_BY_EVENT:
        return
    report = getattr(_watched, "report", None)
    if report is None:
        return
    # What is done here to answer an event is not the game's doing.
    _watched.report = None
    try:
        # A path that is wrong makes the game's own call fail, with a better traceback.
        with suppress(OSError, ValueError, TypeError, NotImplementedError):
            caller = sys._getframe(1)
            for use, path in _USES_BY_EVENT[event](caller, *args):
                report(use, path)
    finally:
        _watched.report = report


_Uses = Iterator[tuple[Use, Path]]


def _path(given: Any) -> Path:
    """The path in an event's argument. Raises TypeError for a file descriptor."""
    return Path(os.fsdecode(given))


def _on_open(caller: FrameType, path: Any, mode: Any, flags: int) -> _Uses:
    if not flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC):
        yield Use.READ, _path(path)


def _on_sqlite(caller: FrameType, database: Any) -> _Uses:
    name = os.fsdecode(database)
    if name.startswith("file:"):
        name = url2pathname(urlsplit(name).path)
    yield Use.READ, Path(name)
    # The database's latest changes may still be in its write-ahead log.
    # If there is no log, `stat` raises an OSError, which `_listen` passes over.
    log = Path(f"{name}-wal")
    if log.stat().st_size:
        yield Use.READ, log


def _on_stat(caller: FrameType, path: Any) -> _Uses:
    yield Use.LOOKED_AT, _path(path)


def _on_listing(caller: FrameType, given: Any) -> _Uses:
    if caller.f_globals.get("__name__") in _IMPORT_MACHINERY or _is_globbing(caller):
        return
    folder = Path() if given is None else _path(given)
    yield Use.SEARCHED, folder
    for path in folder.iterdir():
        yield Use.LISTED, path


def _is_globbing(frame: FrameType | None) -> bool:
    """Whether this frame lists a folder to match a pattern, so a game sees only the matches."""
    while frame:
        module = str(frame.f_globals.get("__name__")).partition(".")[0]
        if module == "glob" or (module == "pathlib" and frame.f_code.co_name.endswith("glob")):
            return True
        if module not in ("os", "pathlib"):
            return False
        frame = frame.f_back
    return False


def _on_path_glob(caller: FrameType, folder: Path, pattern: Any) -> _Uses:
    yield Use.SEARCHED, folder
    for path in folder.glob(pattern):
        yield Use.LISTED, path


def _on_path_rglob(caller: FrameType, folder: Path, pattern: Any) -> _Uses:
    return _on_path_glob(caller, folder, f"**/{pattern}")


def _on_glob(caller: FrameType, given: Any, recursive: bool, root: Any, descriptor: Any) -> _Uses:
    pattern = os.fsdecode(given)
    folder = _path(root) if root else Path()
    # The search begins in the deepest folder of the pattern that has no wildcard.
    start = next(filter(_is_plain, Path(pattern).parents), Path())
    yield Use.SEARCHED, folder / start
    for name in glob.iglob(pattern, root_dir=folder, recursive=recursive):  # noqa: PTH207
        yield Use.LISTED, folder / name


def _is_plain(path: Path) -> bool:
    """Whether a part of a pattern has no wildcard."""
    return glob.escape(str(path)) == str(path)


_USES_BY_EVENT: dict[str, Callable[..., _Uses]] = {
    "open": _on_open,
    "sqlite3.connect": _on_sqlite,
    "os.stat": _on_stat,
    "os.listdir": _on_listing,
    "os.scandir": _on_listing,
    "pathlib.Path.glob": _on_path_glob,
    "pathlib.Path.rglob": _on_path_rglob,
    "glob.glob/2": _on_glob,
}
