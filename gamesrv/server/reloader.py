"""`--reload`: loads a game again when its files change."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.engine.versions.version import Version

_LOOK_SECONDS = 0.15

_Stamps = dict[Path, tuple[int, int]]


class Reloader:
    """It polls the few files that a game is made of, which works on every system and disk."""

    _log = Logger(namespace="gamesrv")

    def __init__(
        self,
        clock: IReactorTime,
        loaded: Mapping[str, list[Version]],
        offer: Callable[[dict[str, Version]], None],
    ) -> None:
        self._loaded, self._offer = dict(loaded), offer
        self._watched = {source: _files(versions) for source, versions in loaded.items()}
        self._tried = {source: _stamps(files) for source, files in self._watched.items()}
        self._seen, self._broken = dict(self._tried), set[str]()
        self.loop = LoopingCall(self._look)
        self.loop.clock = clock
        self.loop.start(_LOOK_SECONDS, now=False)

    def _look(self) -> None:
        for source, files in self._watched.items():
            before, self._seen[source] = self._seen[source], _stamps(files)
            # Only once they have stopped changing, since an editor saves in steps.
            if before == self._seen[source] != self._tried[source]:
                self._load(source)
                self._tried[source] = _stamps(self._watched[source]) | before

    def _load(self, source: str) -> None:
        try:
            loaded = self._loaded | {source: load_versions(source)}
            games = by_name(loaded.items())
        except BrokenGame as error:
            self._watched[source] |= set(error.files)
            self._broken.add(source)
            self._log.error("The last good version stays, because of {error}", error=error)
            return
        self._watched[source] |= _files(loaded[source])
        known = () if source in self._broken else self._loaded[source]
        for version in set(loaded[source]).difference(known):
            self._log.info(
                "Reloaded {game} as version {name}", game=version.game, name=version.name
            )
        self._loaded = loaded
        self._broken.discard(source)
        self._offer(games)


def _files(versions: Iterable[Version]) -> set[Path]:
    stored = (version.contents for version in versions if version.is_stored)
    return {
        Path(one.folder, name)
        for one in stored
        for name in (*one.files.sources, *one.files.data, *one.listed)
    }


def _stamps(files: set[Path]) -> _Stamps:
    """Also of their like beside them, since a new module, level or drawing may be meant."""
    patterns = {
        (file.parent, suffix) for file in files for suffix in (file.suffix, ".js") if suffix
    }
    stamps: _Stamps = {}
    for file in files.union(*(folder.glob(f"*{suffix}") for folder, suffix in patterns)):
        with suppress(OSError):
            stamps[file] = (found := file.stat()).st_mtime_ns, found.st_size
    return stamps
