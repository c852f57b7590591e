"""`twistd gamesrv` and its options."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
from twisted.application.service import Service
from twisted.python import usage

from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.net.sockets import CannotListen
from gamesrv.process import remove_stale
from gamesrv.service import Exit, GameService
from gamesrv.settings import BadSetting, Settings, load_settings
from gamesrv.store.engine import UnusableDatabase

#: The settings that can be given on the command line, by the names of their options.
_FIELDS = {
    field.name.replace("_", "-"): field
    for field in attrs.fields(Settings)
    if "help" in field.metadata
}


class Options(usage.Options):
    synopsis = "[options]"
    # Each option has its name, a letter, a default unless it is a flag, and its help.
    optFlags = tuple(
        [name, None, field.metadata["help"]]
        for name, field in _FIELDS.items()
        if field.type is bool
    )
    optParameters = (
        ["config", None, None, "A TOML file with any of these settings, and the limits."],
        *(
            [name, None, None, field.metadata["help"]]
            for name, field in _FIELDS.items()
            if field.type is not bool
        ),
    )

    def __init__(self) -> None:
        usage.Options.__init__(self)
        #: The settings that the command line gave, by the names of their fields.
        self.given: dict[str, Any] = {}

    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        try:
            usage.Options.parseOptions(self, options)
        except usage.UsageError as error:
            # twistd would bury the error under its own help, and end with status 0.
            raise Exit(f"gamesrv: {error}; see: twistd gamesrv --help") from None

    def postOptions(self) -> None:
        pid_file = self.parent.get("pidfile") if self.parent else None
        if pid_file:
            remove_stale(Path(pid_file))

    def parseArgs(self, *words: str) -> None:
        if words:
            raise usage.UsageError(f"{words[0]} is not an option")

    def __setitem__(self, name: str, value: Any) -> None:
        """Twisted stores each option through this. Note it in `given`, where repeats can add up."""
        super().__setitem__(name, value)
        # None and 0 are what Twisted stores for a parameter and a flag that were not given.
        if name not in _FIELDS or value in (None, 0):
            return
        field = _FIELDS[name]
        if field.type == list[str]:
            self.given.setdefault(field.name, []).append(value)
        else:
            self.given[field.name] = value


def makeService(options: Options) -> Service:
    from twisted.internet import reactor

    try:
        return GameService(reactor, load_settings(options["config"], options.given))
    except (BadSetting, BrokenGame, UnusableDatabase, CannotListen) as error:
        raise Exit(f"gamesrv: {error}") from None
