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

_FIELDS = {f.name.replace("_", "-"): f for f in attrs.fields(Settings) if "help" in f.metadata}
_HELP = {name: field.metadata["help"] for name, field in _FIELDS.items()}


class Options(usage.Options):
    synopsis = "[options]"
    optFlags = tuple([name, None, _HELP[name]] for name, f in _FIELDS.items() if f.type is bool)
    optParameters = (
        ["config", None, None, "A TOML file with any of these settings, and the limits."],
        *([name, None, None, _HELP[name]] for name, f in _FIELDS.items() if f.type is not bool),
    )

    def __init__(self) -> None:
        usage.Options.__init__(self)
        self.given: dict[str, Any] = {}

    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        try:
            usage.Options.parseOptions(self, options)
        except usage.UsageError as error:
            # twistd would bury it under its own help, and end with status 0.
            raise Exit(f"gamesrv: {error}; see: twistd gamesrv --help") from None

    def postOptions(self) -> None:
        if self.parent and (pid_file := self.parent.get("pidfile")):
            remove_stale(Path(pid_file))

    def parseArgs(self, *words: str) -> None:
        if words:
            raise usage.UsageError(f"{words[0]} is not an option")

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name in _FIELDS and value not in (None, 0):
            field = _FIELDS[name]
            is_list = field.type == list[str]
            self.given[field.name] = [*self.given.get(field.name, ()), value] if is_list else value


def makeService(options: Options) -> Service:
    from twisted.internet import reactor

    try:
        return GameService(reactor, load_settings(options["config"], options.given))
    except (BadSetting, BrokenGame, UnusableDatabase, CannotListen) as error:
        raise Exit(f"gamesrv: {error}") from None
