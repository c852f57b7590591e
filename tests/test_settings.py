import re
import tempfile
from pathlib import Path

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.state import snapshot
from gamesrv.engine.versions import loading
from gamesrv.game import state
from gamesrv.model import identity, storage
from gamesrv.model.limits import Limits, Rate
from gamesrv.net import websocket
from gamesrv.protocol import signed
from gamesrv.service import BOT_SECONDS, REPLAY_SECONDS
from gamesrv.settings import BadSetting, Settings, load_settings
from gamesrv.store.engine import UnusableDatabase, parse_url
from gamesrv.tap import Options
from gamesrv.web import guards

MANUAL = Path(__file__).resolve().parents[1] / "docs/operations.md"


class SettingsCase(SynchronousTestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def load(self, arguments="", toml=None):
        words, options = arguments.split(), Options()
        if toml is not None:
            file = self.folder / "gamesrv.toml"
            file.write_bytes(toml if isinstance(toml, bytes) else toml.encode())
            words += ["--config", str(file)]
        options.parseOptions(words)
        return load_settings(options["config"], options.given)

    def assertRefused(self, message, arguments="", toml=None):
        with self.assertRaises(BadSetting) as refused:
            self.load(arguments, toml)
        self.assertRegex(str(refused.exception), message)


class OptionTests(SettingsCase):
    def test_none_is_needed(self):
        self.assertEqual(self.load(), Settings())
        self.assertEqual(self.load().interfaces, ["127.0.0.1", "::1"])

    def test_every_option_arrives(self):
        settings = self.load(
            "--passwords off --guests off --record-days 9 "
            "--port 1 --web-port 2 --interface ::1 --lan --database sqlite:///x --game a --game b "
            "--trust 10.0.0.0/8 --redis redis://r --registration closed --certificate c --key k "
            "--tls-port 3 --proxy 10.0.0.1 --proxy-port 4 --public-url https://x.example "
            "--host y.example --metrics-port 5 --metrics-interface ::1 --reload --only a "
            "--origin https://z.example --site-title Z --rules-url https://z.example/rules "
            "--contact-url mailto:z@z.example",
            f'[jwt]\nsecret = "{"x" * 32}"\naudience = "a"',
        )
        default = attrs.asdict(Settings())
        unset = [name for name, value in attrs.asdict(settings).items() if value == default[name]]
        self.assertEqual(unset, ["limits", "webhook"])
        self.assertEqual((settings.port, settings.game, settings.lan), (1, ["a", "b"], True))

    def test_a_bad_value_is_named(self):
        for arguments in (
            *("--port 0", "--port 65536", "--web-port http", "--registration maybe"),
            *("--interface eth0", "--trust 10.0.0.0/33", "--proxy nginx", "--key k"),
            *("--public-url x.example", "--public-url https://x.example/games"),
            *("--host https://x.example", "--proxy-port 4", "--tls-port 4"),
            *("--rules-url javascript:alert(1)", "--rules-url /rules", "--rules-url https://"),
            *(
                "--contact-url z@z.example",
                "--contact-url data:text/html,",
                "--contact-url mailto:",
            ),
            f"--site-title {'x' * 101}",
        ):
            self.assertRefused(f"^{arguments.split()[0]}", arguments)

    def test_an_origin_is_spelt_as_browsers_send_it(self):
        for typed, origin in {
            "http://localhost:5173/": "http://localhost:5173",
            "HTTPS://My.Example": "https://my.example",
            "https://my.example:443": "https://my.example",
            "http://my.example:80/": "http://my.example",
            "http://my.example:443": "http://my.example:443",
            "http://[0:0::1]:8000": "http://[::1]:8000",
        }.items():
            self.assertEqual(self.load(f"--origin {typed}").origins, [origin])
        self.assertEqual(self.load(toml='origin = [" http://a/ "]').origins, ["http://a"])

    def test_an_origin_that_could_not_work_is_refused_with_its_cause(self):
        for typed, cause in {
            "my.example": "must begin with http",
            "localhost:5173": "must begin with http",
            "ws://my.example": "must begin with http",
            "https://my.example/game/": "no path.*write https://my.example$",
            "*": "wildcard",
            "https://*.example": "wildcard",
            "null": "any site can pose",
            "file:///home/me/index.html": "any site can pose",
            "https://bücher.example": "xn--",
            "https://a.example,b.example": "repeat the option",
            "https://me@my.example": "not of the form",
            "https://my.example:99999": "out of range",
        }.items():
            self.assertRefused(f"^--origin: .*{cause}", f"--origin {typed}")

    def test_a_stray_word_ends_start_up(self):
        with self.assertRaises(SystemExit) as ended:
            self.load("9999")
        self.assertIn("9999 is not an option", ended.exception.code)

    def test_database_urls(self):
        self.assertEqual(parse_url("postgres://h/db").drivername, "postgresql+psycopg")
        for text in "gamesrv.db", "sqlite://", "sqlite://x.db", "mysql://h/db":
            self.assertRaises(UnusableDatabase, parse_url, text)


class FileTests(SettingsCase):
    def test_options_win_over_the_file_and_the_file_over_defaults(self):
        settings = self.load("--port 2", "port = 1\nweb-port = 3\n[limits]\nchat.burst = 4")
        self.assertEqual((settings.port, settings.web_port), (2, 3))
        self.assertEqual(settings.limits, Limits(chat=Rate(4, Limits().chat.per_second)))

    def test_windows_may_have_saved_it(self):
        self.assertEqual(self.load(toml=b"\xef\xbb\xbfport = 1\r\n").port, 1)
        self.assertRefused("UTF-8", toml="port = 1".encode("utf-16"))

    def test_paths_count_from_the_files_folder(self):
        settings = self.load(
            "--key k",
            'database = "sqlite:///a.db"\ngame = ["b.py", "/c.py", "d.e"]\ncertificate = "~/f"',
        )
        self.assertEqual(settings.database, f"sqlite:///{self.folder}/a.db")
        self.assertEqual(settings.game, [f"{self.folder}/b.py", "/c.py", "d.e"])
        self.assertEqual((settings.certificate, settings.key), (f"{Path.home()}/f", "k"))

    def test_that_folder_may_have_any_name(self):
        for name in "a%20b", "why?", "50% #1 @home":
            (folder := self.folder / name).mkdir()
            (folder / "c.toml").write_text('database = "sqlite:///my%20own.db?timeout=1"')
            url = parse_url(load_settings(str(folder / "c.toml"), {}).database)
            self.assertEqual(
                (url.database, url.query), (str(folder / "my own.db"), {"timeout": "1"})
            )

    def test_a_mistake_is_named(self):
        for toml, message in {
            "prot = 1": "unknown key prot; did you mean port",
            "limits.chat.rate = 1": "unknown key limits.chat.rate",
            "[limits]\nport = 1": "limits.port; move it above",
            "worlds = 1": r"worlds; move it under \[limits\]",
            "web_port = 1\nweb-port = 2": "web_port is given twice",
            'port = "1"': "port: Expected `int`, got `str`",
            'lan = "no"': "lan: Expected `bool`",
            'game = "a.py"': "game: Expected `array`",
            "limits.worlds = 0": "limits.worlds: Expected `int` >= 1",
            "limits.seat_time = nan": "limits.seat_time",
            "limits.chat = 3": "limits.chat: Expected `object`",
            'trust = ["all"]': "trust: 'all'",
            "\nport 1": "line 2",
        }.items():
            self.assertRefused(f"gamesrv.toml: .*{message}", toml=toml)

    def test_a_missing_file_is_named(self):
        self.assertRefused("none.toml: No such file", f"--config {self.folder}/none.toml")


class ManualTests(SettingsCase):
    def table(self, heading):
        section = MANUAL.read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
        return dict(re.findall(r"^\| (.+?) \| (.+?) \|", section, re.MULTILINE)[1:])

    def test_it_lists_every_limit_with_its_default(self):
        def shown(value):
            if isinstance(value, Rate):
                return f"{value.burst:,}, then {value.per_second:,}/s"
            return f"{value:,}"

        limits = attrs.asdict(Limits(), recurse=False)
        expected = {f"`{name}`": shown(value) for name, value in limits.items()} | {
            "name": shown(identity.NAME_LENGTH),
            "password": shown(identity.PASSWORD_LENGTH),
            "datagram": shown(signed.MOST_BYTES),
            "page": shown(storage.PAGE_SIZE),
            "last page": shown(storage.LAST_PAGE),
            "game's version": shown(loading.MOST_MEGABYTES),
            "match's state": shown(snapshot.MOST_MEGABYTES),
            "view": shown(state.MOST_BYTES // 2**20),
            "bot's move": shown(BOT_SECONDS),
            "replay": shown(REPLAY_SECONDS),
            "HTTP request": shown(guards.IDLE_SECONDS),
            "HTTP connection": shown(guards.REQUESTS_PER_CONNECTION),
            "WebSocket ping": shown(websocket.PING_SECONDS),
        }
        self.assertEqual(self.table("Limits"), expected)

    def test_it_lists_every_setting(self):
        self.assertEqual(
            set(self.table("Settings")), {f"`{n}`" for n in attrs.fields_dict(Settings)}
        )

    def test_its_settings_files_load(self):
        samples = re.findall(r"```toml\n(.+?)```", MANUAL.read_text(), re.DOTALL)
        self.assertTrue(samples)
        for sample in samples:
            self.assertNotEqual(self.load(toml=sample), Settings())
