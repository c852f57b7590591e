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

#: Each file's time of modification and its size.
_Stamps = dict[Path, tuple[int, int]]


class Reloader:
    """Polls the few files that each game is made of, which works on every system and disk.

    All that it keeps is by source: the file or module that `--game` names.
    """

    _log = Logger(namespace="gamesrv")

    def __init__(
        self,
        clock: IReactorTime,
        loaded: Mapping[str, list[Version]],
        offer: Callable[[dict[str, Version]], None],
        report_broken: Callable[[list[str]], None],
    ) -> None:
        """`report_broken` is given the names of the games whose files have failed to load."""
        self._loaded = dict(loaded)
        self._offer = offer
        self._report_broken = report_broken
        self._watched = {source: _files(versions) for source, versions in loaded.items()}
        #: The stamps at the last attempt to load.
        self._tried = {source: _stamps(files) for source, files in self._watched.items()}
        #: The stamps at the last look.
        self._seen = dict(self._tried)
        #: The sources whose last attempt failed.
        self._broken: set[str] = set()
        self._loop = LoopingCall(self._look)
        self._loop.clock = clock
        self._loop.start(_LOOK_SECONDS, now=False)

    def stop(self) -> None:
        self._loop.stop()

    def _look(self) -> None:
        for source, files in self._watched.items():
            stamps = _stamps(files)
            # An editor saves in steps, so the files must first have stopped changing.
            has_settled = stamps == self._seen[source]
            self._seen[source] = stamps
            if has_settled and stamps != self._tried[source]:
                self._load(source)
                # Loading may have found more files. The others keep their stamps from before it,
                # so that an edit during the load is noticed.
                self._tried[source] = _stamps(self._watched[source]) | stamps

    def _load(self, source: str) -> None:
        try:
            loaded = self._loaded | {source: load_versions(source)}
            games = by_name(loaded.items())
        except BrokenGame as error:
            self._watched[source] |= set(error.files)
            self._broken.add(source)
            self._log.error("The last good version stays, because of {error}", error=error)
            self._report_broken([version.game for version in self._loaded[source]])
            return
        self._watched[source] |= _files(loaded[source])
        to_report = set(loaded[source])
        # After an error, even a return to the last good version is worth a line.
        if source not in self._broken:
            to_report = to_report.difference(self._loaded[source])
        for version in to_report:
            self._log.info(
                "Reloaded {game} as version {name}", game=version.game, name=version.name
            )
        self._loaded = loaded
        self._broken.discard(source)
        self._offer(games)


def _files(versions: Iterable[Version]) -> set[Path]:
    """Gives the paths that these versions were made from. A bundled game has none."""
    files = set()
    for version in versions:
        if version.is_stored:
            contents = version.contents
            for name in (*contents.files.sources, *contents.files.data, *contents.listed):
                files.add(Path(contents.folder, name))
    return files


def _stamps(files: set[Path]) -> _Stamps:
    """Gives the stamps of these files, and of those beside them with the same suffix or `.js`.

    A new module, level or drawing there may be meant for the game.
    """
    patterns = set()
    for file in files:
        patterns.add((file.parent, "*.js"))
        if file.suffix:
            patterns.add((file.parent, f"*{file.suffix}"))
    neighbours = {path for folder, pattern in patterns for path in folder.glob(pattern)}
    stamps: _Stamps = {}
    for file in files | neighbours:
        with suppress(OSError):
            status = file.stat()
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps
