import subprocess

from twisted.trial.unittest import SynchronousTestCase

from tests.web.node import NO_NODE, ROOT

ESLINT = ROOT / "node_modules/.bin/eslint"
MODULE = """
import { Client, Link } from "./client.js";
import { el, present } from "./dom.js";
el(Client, Link, present);
"""


class LintTests(SynchronousTestCase):
    is_slow = True
    if NO_NODE or not ESLINT.exists():
        skip = "The linter needs node and npm ci"

    def test_an_import_of_a_name_that_is_not_exported_is_found(self):
        command = [ESLINT, "--stdin", "--stdin-filename=gamesrv/web/static/new.js"]
        done = subprocess.run(command, cwd=ROOT, input=MODULE, text=True, stdout=-1, check=False)
        found = [line.split()[2] for line in done.stdout.splitlines() if "own/exported" in line]
        self.assertEqual(found, ["Link", "present"])
