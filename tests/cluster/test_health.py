import json
import subprocess
from urllib.error import HTTPError

from tests.cluster.services import new_database
from tests.process.case import ProcessCase
from tests.support.launch import HOST, fetch
from tests.support.services import Redis
from tests.waiting import until


class HealthTests(ProcessCase):
    def setUp(self):
        self.database, self.redis = new_database(), self.enterContext(Redis())

    def health(self):
        try:
            return json.loads(fetch(self.server.web_port, "/healthz"))
        except HTTPError as error:
            with error:
                return {"status": error.code, "message": json.load(error)["message"]}

    def set_rights(self, *rules):
        where = "-h", HOST, "-p", str(self.redis.port), "-a", self.redis.password
        command = ["redis-cli", *where, "ACL", "SETUSER", "default", *rules]
        self.assertEqual(subprocess.run(command, capture_output=True).stdout, b"OK\n")

    def test_a_node_without_redis_is_not_healthy(self):
        self.serve("--database", self.database, "--redis", self.redis.url)
        until(lambda: self.health() == {"ok": True})
        self.redis.stop()
        until(lambda: self.health() == {"status": 503, "message": "This node cannot reach Redis"})
        self.redis.start()
        until(lambda: self.health() == {"ok": True})

    def test_a_user_that_may_not_publish_is_told_so(self):
        self.set_rights("-publish")
        server = self.serve("--database", self.database, "--redis", self.redis.url)
        until(lambda: "no permissions to run the 'publish' command" in server.log)
        self.assertEqual(self.health()["status"], 503)
        self.assertNotIn("Connected to Redis", server.log)
        self.set_rights("+publish")
        until(lambda: self.health() == {"ok": True})
