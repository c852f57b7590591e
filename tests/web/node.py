"""Runs JavaScript in Node."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.support.launch import PATIENCE

ROOT = Path(__file__).resolve().parents[2]
# Node 22 has WebSocket, and Node 20 has it with this flag.
NODE = ["node", "--experimental-websocket", "--no-warnings"]
NO_NODE = None if shutil.which("node") else "The client's tests need node on the PATH"


def call(module, function, cases):
    """Gives what a module's function returns for each list of arguments."""
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ {function} as wanted }} from "{(ROOT / module).as_uri()}";
        const cases = JSON.parse(readFileSync(0, "utf8"));
        console.log(JSON.stringify(cases.map((one) => wanted(...one))));
    """
    command, data = [*NODE, "--input-type=module", "-e", script], json.dumps(cases)
    return json.loads(subprocess.check_output(command, input=data, text=True, timeout=3 * PATIENCE))
