"""Copies of games' folders in the temporary folder, for the versions that read or list files.

A game opens and lists its data by path, so the data has to be on disk as it was. All processes of
one user share these folders:

    files/HASH          each stored file, once
    copies/NAME/...     one version's files at their whole paths, as hard links into files/
    copies/NAME.lock    held by each process that uses that copy
"""

import errno
import hashlib
import os
import secrets
import shutil
import stat
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl


def hash_of(data: bytes) -> str:
    """Names a file by its content. The database holds these names, so they must not change."""
    return hashlib.sha256(data).hexdigest()


class FolderCopy:
    """One version's copy, which is not removed while this object lives.

    Each method takes the path of an original, and may be called again, by several processes.
    """

    def __init__(self, name: str) -> None:
        self._top = _private_folder()
        self._root = self._top / "copies" / name
        (self._top / "files").mkdir(exist_ok=True)
        self._root.mkdir(parents=True, exist_ok=True)
        lock = os.open(f"{self._root}.lock", os.O_RDWR | os.O_CREAT, 0o600)
        weakref.finalize(self, os.close, lock)
        if sys.platform != "win32":
            fcntl.flock(lock, fcntl.LOCK_SH)

    def place_of(self, original: Path) -> Path:
        """The path in this copy that stands for an original's absolute path."""
        return self._root.joinpath(*original.parts[1:])

    def add_folder(self, original: Path) -> Path:
        place = self.place_of(original)
        place.mkdir(parents=True, exist_ok=True)
        return place

    def add_file(self, original: Path, data: bytes, *, is_shared: bool = True) -> None:
        """Put a file in the copy. One that `is_shared` takes no room if another copy has it."""
        place = self.place_of(original)
        if not place.is_symlink() and holds(place, data):
            return
        shared = self._top / "files" / hash_of(data)
        with self._replacing(place) as new:
            if is_shared and holds(shared, data) and _hard_link(new, shared):
                return
            new.write_bytes(data)
            if is_shared:
                # If the shared file is there but has other bytes, a game has written to it.
                shared.unlink(missing_ok=True)
                _hard_link(shared, new)

    def add_link(self, original: Path) -> bool:
        """Link to the original as it is now. Gives False if it is gone, or cannot be linked."""
        place = self.place_of(original)
        if not os.path.exists(original):  # noqa: PTH110
            return False
        if place.is_dir() or (place.exists() and place.samefile(original)):
            return True
        with self._replacing(place) as new:
            try:
                new.symlink_to(original, target_is_directory=original.is_dir())
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise
                # Windows lets only some users make symbolic links.
                return _hard_link(new, original)
        return True

    @contextmanager
    def _replacing(self, place: Path) -> Iterator[Path]:
        """Give a path to create, and then move it to `place`, so that nobody sees half of it."""
        place.parent.mkdir(parents=True, exist_ok=True)
        new = self._top / f"new-{secrets.token_hex(8)}"
        try:
            yield new
            if os.path.lexists(new):
                new.replace(place)
        finally:
            new.unlink(missing_ok=True)


def remove_unused_copies() -> None:
    """Removes the copies that no process uses, and the files that only those had."""
    top = _private_folder()
    for lock in top.glob("copies/*.lock"):
        with suppress(OSError):
            _remove_copy(lock)
    for file in top.glob("files/*"):
        with suppress(OSError):
            if file.stat().st_nlink == 1:
                file.unlink()


def _remove_copy(lock: Path) -> None:
    """Remove the copy that a lock file belongs to. Raises OSError if a process uses it."""
    if sys.platform == "win32":
        # Windows deletes no file that is open.
        lock.unlink()
        shutil.rmtree(lock.with_suffix(""))
    else:
        with lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(lock.with_suffix(""))
            lock.unlink()


def holds(path: Path, data: bytes) -> bool:
    """Whether a file can be read, and has just these bytes."""
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False


def _hard_link(link: Path, target: Path) -> bool:
    """Make a hard link, and return whether that worked. Some file systems have none."""
    try:
        link.hardlink_to(target)
    except OSError:
        return False
    return True


def _private_folder() -> Path:
    """This user's folder for all the copies, which is made if it is missing."""
    # On Windows, which has no user ids, the temporary folder is the user's own.
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"gamesrv-versions-{user}")
    folder.mkdir(0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != user or not stat.S_ISDIR(found.st_mode):
        raise PermissionError(f"{folder} belongs to someone else; set TMPDIR to another folder")
    return folder
