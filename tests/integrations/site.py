"""An operator's site: the manual's own examples, and a web server on this machine."""

import http.server
import queue
import re
import threading
import time
from pathlib import Path

import jwt

from tests.support.launch import HOST, PATIENCE

MANUAL = (Path(__file__).resolve().parents[2] / "docs/your-site.md").read_text()
SECRET = "a-secret-that-is-long-enough-for-every-hash-that-a-token-may-use"
HOOK_SECRET = "whsec_cmVwbGFjZS10aGlzLXdpdGgtMzItcmFuZG9tLWJ5dGVz"
JWT_TABLE = f'[jwt]\nsecret = "{SECRET}"\naudience = "games"\n'
_examples = {}
exec("\n".join(re.findall(r"```python\n(.+?)```", MANUAL, re.DOTALL)), _examples)
game_token, is_genuine = _examples["game_token"], _examples["is_genuine"]


def token(key=SECRET, algorithm="HS256", kid=None, **claims):
    """A claim that is None is left out."""
    claims = {"sub": "17", "name": "anna", "aud": "games", "exp": time.time() + 600} | claims
    given = {name: value for name, value in claims.items() if value is not None}
    if key is not None:
        as_jwk = jwt.get_algorithm_by_name(algorithm).to_jwk(key, as_dict=True)
        key = jwt.PyJWK(as_jwk, algorithm)
    return jwt.encode(given, key, algorithm, kid and {"kid": kid})


class Site:
    """`answer` is given each request's handler."""

    def __init__(self, case, answer, tls=None):
        requests = self._requests = queue.Queue()

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                requests.put((self.headers, body))
                answer(self)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer((HOST, 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{HOST}:{server.server_port}/hush"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        case.addCleanup(server.server_close)
        case.addCleanup(server.shutdown)

    def request(self):
        return self._requests.get(timeout=PATIENCE)


def reply(handler, status=200, body=b"", **headers):
    handler.send_response(status)
    for name, value in headers.items():
        handler.send_header(name, value)
    handler.end_headers()
    handler.wfile.write(body)
