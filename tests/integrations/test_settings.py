"""The settings for a site's logins and webhooks."""

import re

from gamesrv.service import GameService
from gamesrv.settings import BadSetting
from tests import test_settings
from tests.integrations.site import HOOK_SECRET, JWT_TABLE, MANUAL, SECRET


class SiteSettingsTests(test_settings.SettingsCase):
    def test_the_manuals_load_once_they_have_secrets(self):
        by_secret, *by_keys, switches, hook = re.findall(r"```toml\n(.+?)```", MANUAL, re.DOTALL)
        self.assertEqual([self.load(toml=toml).jwt.is_on for toml in by_keys], [True] * 4)
        for toml in by_secret, hook:
            self.assertRaises(BadSetting, self.load, toml=toml)
        toml = (switches + by_secret + hook).replace("whsec_YOUR-SECRET", HOOK_SECRET)
        settings = self.load(toml=toml.replace("YOUR-SECRET", SECRET))
        self.assertEqual((settings.guests, len(settings.webhook.key)), ("off", 33))
        self.assertNotRegex(repr(settings), "whsec|a-secret|hooks")

    def test_a_bad_one_is_named_and_not_shown(self):
        keys, hook = '[jwt]\naudience = "a"\n', f'[webhook]\nsecret = "{HOOK_SECRET}"\n'
        to = '[webhook]\nurl = "https://a.example/hush"\n'
        for cause, toml in (
            ("jwt: give either", keys),
            ("jwt: give either", JWT_TABLE + 'keys_url = "https://a.example/hush"'),
            ("jwt: secret needs 32", keys + 'secret = "hush"'),
            ("jwt: secret needs 32", keys + 'secret = ""'),
            ("jwt: audience", f'[jwt]\nsecret = "{SECRET}"'),
            ("jwt: keys_url needs https", keys + 'keys_url = "http://a.example/hush"'),
            ("jwt: keys_url must", keys + 'keys_url = "file:///hush"'),
            ("jwt: keys_url: its host", keys + 'keys_url = "https://hush..example/"'),
            ("jwt: name_claim is empty", JWT_TABLE + 'name_claim = ""'),
            ("webhook: url: its host", hook + 'url = "http://hush*/"'),
            ("jwt.secret: Expected `str", keys + 'secret = ["hush"]'),
            ("move it under [jwt] or [webhook]", 'secret = "hush"'),
            ("webhook: url must", hook),
            ("webhook: url must", hook + 'url = "https://a.example:hush/"'),
            ("webhook: url cannot", hook + 'url = "https://me:hush@a.example/"'),
            ("webhook: secret must", to),
            ("webhook: secret must", to + 'secret = "whsec_hush"'),
            ("webhook: secret must", to + f'secret = "{"hush" * 12}"'),
            ("webhook: secret must", to + f'secret = "whsec_{"hush é" * 12}"'),
            ("guests: write allowed or silent or off", 'guests = "no"'),
            ("nobody could log in", 'guests = "off"\npasswords = "off"'),
        ):
            message = str(self.assertRaises(BadSetting, self.load, toml=toml))
            self.assertIn(cause, message)
            self.assertNotRegex(message, f"hush|{SECRET}|{HOOK_SECRET}")

    def test_a_public_key_is_no_secret(self):
        key = r"-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----"
        settings = self.load(toml=JWT_TABLE.replace(SECRET, key))
        self.assertIn("keys_url", str(self.assertRaises(BadSetting, GameService, None, settings)))
