"""A server's settings, from a TOML file and the command line."""

# ruff: noqa: RUF009 (the calls in Settings make fields, not shared defaults)

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

import attrs
import msgspec

from gamesrv.model.limits import Limits
from gamesrv.model.quotas import Network
from gamesrv.settings.site import Jwt, Webhook
from gamesrv.settings.urls import check_link, check_public_url, parse_origin

Port = Annotated[int, msgspec.Meta(ge=1, le=65535)]
Days = Annotated[int, msgspec.Meta(ge=1, le=100_000)]
_SQLITE = "sqlite:///"
# msgspec words its errors as in: Expected `int`, got `str` - at `$.limits.worlds`
_BEFORE_PLACE = " - at `$."


class BadSetting(Exception):
    """A setting cannot be used. The message names it, and says what is wrong."""


def _setting(default: object, help: str) -> Any:
    suffix = f" [default: {default}]" if default else ""
    return attrs.field(default=default, metadata={"help": help + suffix})


def _repeatable(help: str) -> Any:
    return attrs.field(factory=list, metadata={"help": f"{help} Repeatable."})


@attrs.frozen
class Settings:
    """All that an operator can set. Each field with help is an option of the command line too."""

    port: Port = _setting(9999, "TCP commands and UDP datagrams.")
    web_port: Port = _setting(9998, "The page, /ws, /api and /healthz.")
    interface: list[str] = _repeatable("An address to listen on; by default 127.0.0.1 and ::1.")
    lan: bool = _setting(False, "Listen on all interfaces, and accept passwords without TLS.")
    database: str = _setting("sqlite:///gamesrv.db", "An SQLAlchemy URL.")
    game: list[str] = _repeatable("A .py file or a module with more games.")
    only: list[str] = _repeatable("The name of a game to offer; by default, all are.")
    reload: bool = _setting(False, "Load a game again when its files change, for developing.")
    trust: list[str] = _repeatable("A network whose rates and per-address limits are lifted.")
    redis: str | None = _setting(None, "A Redis URL; makes this process one node of a cluster.")
    registration: str = _setting("open", "Who may register: open or closed.")
    passwords: str = _setting("allowed", "Logins by password: allowed or off.")
    guests: str = _setting("allowed", "Playing without an account: allowed, silent or off.")
    record_days: Days | None = _setting(None, "Delete records at this age; by default, never.")
    certificate: str | None = _setting(None, "A PEM chain, for the TLS port and for HTTPS.")
    key: str | None = _setting(None, "Its PEM private key, unless the same file holds it.")
    tls_port: Port = _setting(9997, "Commands over TLS, given a certificate.")
    proxy: list[str] = _repeatable("A network of proxies, whose word on a client's address holds.")
    proxy_port: Port | None = _setting(None, "Commands from a proxy that ends TLS and sends PROXY.")
    public_url: str | None = _setting(None, "The page's address as others see it, for invitations.")
    host: list[str] = _repeatable("Another host name under which the page may be asked for.")
    origin: list[str] = _repeatable("Another site whose pages may use this server, or frame it.")
    site_title: str | None = _setting(None, "What the page calls itself.")
    rules_url: str | None = _setting(None, "The page's link to your rules.")
    contact_url: str | None = _setting(None, "The page's link to you: https:// or mailto:.")
    metrics_port: Port | None = _setting(None, "Serve Prometheus metrics on this port.")
    metrics_interface: str = _setting("127.0.0.1", "The address for the metrics.")
    limits: Limits = attrs.Factory(Limits)
    jwt: Jwt = attrs.Factory(Jwt)
    webhook: Webhook = attrs.Factory(Webhook)

    @property
    def interfaces(self) -> list[str]:
        if self.interface:
            return list(dict.fromkeys(self.interface))
        return ["0.0.0.0", "::"] if self.lan else ["127.0.0.1", "::1"]

    @property
    def trusted(self) -> list[Network]:
        return [ip_network(network, strict=False) for network in self.trust]

    @property
    def proxies(self) -> list[Network]:
        return [ip_network(network, strict=False) for network in self.proxy]

    @property
    def origins(self) -> list[str]:
        return list(dict.fromkeys(map(parse_origin, self.origin)))

    @property
    def only_games(self) -> set[str]:
        return {name.casefold() for name in self.only}

    @property
    def site(self) -> dict[str, str | None]:
        return {
            "title": self.site_title or None,
            "rules_url": self.rules_url or None,
            "contact_url": self.contact_url or None,
            "registration": self.registration,
            "passwords": self.passwords,
        }


def is_file(game: str) -> bool:
    return game.lower().endswith(".py")


def load_settings(config: str | None, options: Mapping[str, Any]) -> Settings:
    """Read the settings file, if there is one, and lay the command line's options over it."""
    try:
        from_file = Settings() if config is None else _read(Path(config))
        values = msgspec.to_builtins(from_file)
    except (OSError, ValueError, BadSetting) as error:
        raise BadSetting(f"{config}: {_file_problem(error)}") from None
    # Each option is first converted alone, so that an error can name it.
    for name, value in options.items():
        try:
            msgspec.convert({name: value}, Settings, strict=False)
        except msgspec.ValidationError as error:
            raise BadSetting(f"{_option(name)} {value}: {_problem(error)}") from None
    settings = msgspec.convert(values | dict(options), Settings, strict=False)

    def source_of(name: str) -> str:
        return _option(name) if name in options else f"{config}: {name}"

    _check(settings, source_of)
    return settings


def _read(file: Path) -> Settings:
    """Read a settings file. Its paths count from its own folder, wherever the server starts."""

    def anchored(path: str) -> str:
        return os.path.normpath(file.absolute().parent / os.path.expanduser(path))  # noqa: PTH111

    def anchored_if_set(path: str | None) -> str | None:
        return anchored(path) if path else path

    values = msgspec.to_builtins(Settings())
    given = _overlay(values, tomllib.loads(file.read_text("utf-8-sig")))
    settings = msgspec.convert(values, Settings)
    database = settings.database
    path, question_mark, query = database.removeprefix(_SQLITE).partition("?")
    if "database" in given and database.startswith(_SQLITE) and path not in ("", ":memory:"):
        escaped = anchored(unquote(path)).replace("%", "%25").replace("?", "%3F")
        database = _SQLITE + escaped + question_mark + query
    return attrs.evolve(
        settings,
        database=database,
        game=[anchored(game) if is_file(game) else game for game in settings.game],
        certificate=anchored_if_set(settings.certificate),
        key=anchored_if_set(settings.key),
    )


def _overlay(values: dict[str, Any], given: Mapping[str, Any], path: str = "") -> set[str]:
    """Write a file's values over the defaults in `values`, and return the keys that were set.

    `path` leads to the table in hand, as in "limits.", and is empty at the top of the file.
    """
    keys: set[str] = set()
    for spelling, value in given.items():
        key = spelling.lower().replace("-", "_")
        if key not in values:
            raise BadSetting(f"unknown key {path}{spelling}{_hint(key, values, path)}")
        if key in keys:
            raise BadSetting(f"{path}{key} is given twice")
        keys.add(key)
        if isinstance(values[key], dict) and isinstance(value, dict):
            _overlay(values[key], value, f"{path}{key}.")
        else:
            values[key] = value
    return keys


def _hint(key: str, known: Mapping[str, Any], path: str) -> str:
    """Advice to add to the error about an unknown key, or "" if there is none."""
    if path and key in attrs.fields_dict(Settings):
        return "; move it above the first [table]"
    tables = {"[limits]": Limits, "[jwt]": Jwt, "[webhook]": Webhook}
    homes = [table for table, kind in tables.items() if key in attrs.fields_dict(kind)]
    if homes and not path:
        return f"; move it under {' or '.join(homes)}"
    similar = difflib.get_close_matches(key, known, n=1)
    return f"; did you mean {similar[0]}?" if similar else ""


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _problem(error: Exception) -> str:
    """The message of msgspec's error without its place, and without null, which TOML lacks."""
    problem, _, _ = str(error).partition(_BEFORE_PLACE)
    return problem.replace(" | null", "")


def _file_problem(error: Exception) -> str:
    """Why a settings file could not be read, in an operator's words."""
    if isinstance(error, OSError):
        return str(error.strerror)
    if isinstance(error, UnicodeDecodeError):
        return "a TOML file must be saved as UTF-8"
    _, _, place = str(error).partition(_BEFORE_PLACE)
    place = place.rstrip("`")
    return f"{place}: {_problem(error)}" if place else str(error)


def _check(settings: Settings, source_of: Callable[[str], str]) -> None:
    """Raise BadSetting for what types cannot rule out. `source_of` says where a setting was set."""
    # Each row has a setting's name, its values, and a check that raises ValueError for a bad one.
    checks: tuple[tuple[str, Iterable[Any], Callable[[Any], object]], ...] = (
        ("interface", settings.interface, ip_address),
        ("metrics_interface", [settings.metrics_interface], ip_address),
        ("trust", settings.trust, lambda text: ip_network(text, strict=False)),
        ("proxy", settings.proxy, lambda text: ip_network(text, strict=False)),
        ("registration", [settings.registration], _one_of("open", "closed")),
        ("passwords", [settings.passwords], _one_of("allowed", "off")),
        ("guests", [settings.guests], _one_of("allowed", "silent", "off")),
        ("host", settings.host, _check_host),
        ("public_url", _if_set(settings.public_url), check_public_url),
        ("origin", settings.origin, parse_origin),
        ("site_title", _if_set(settings.site_title), _check_title),
        ("rules_url", _if_set(settings.rules_url), check_link),
        ("contact_url", _if_set(settings.contact_url), check_link),
        ("jwt", [settings.jwt], Jwt.check),
        ("webhook", [settings.webhook], Webhook.check),
    )
    for name, values, check in checks:
        for value in values:
            try:
                check(value)
            except ValueError as error:
                raise BadSetting(f"{source_of(name)}: {error}") from None
    if settings.proxy_port and not settings.proxy:
        raise BadSetting("--proxy-port needs --proxy, to say where the proxy connects from")
    if settings.passwords == "off" and settings.guests == "off" and not settings.jwt.is_on:
        raise BadSetting("With passwords and guests off, nobody could log in; add a table [jwt]")
    defaults = Settings()
    for name in "key", "tls_port":
        if getattr(settings, name) != getattr(defaults, name) and not settings.certificate:
            raise BadSetting(f"{_option(name)} needs --certificate")


def _if_set(value: str | None) -> list[str]:
    """The values of an optional setting that need a check, which are one or none."""
    return [value] if value else []


def _one_of(*words: str) -> Callable[[str], None]:
    def check(text: str) -> None:
        if text not in words:
            raise ValueError(f"write {' or '.join(words)}, not {text!r}")

    return check


def _check_host(text: str) -> None:
    if not text or any(sign in text for sign in ":/ *"):
        raise ValueError(f"{text} is not a bare name, such as games.example.org")


def _check_title(text: str) -> None:
    if text.isspace() or not re.fullmatch(r"[^\x00-\x1f\ud800-\udfff]{1,100}", text):
        raise ValueError("a title is one line of 100 characters at most")
