"""Requests to a real web server."""

from functools import partial

from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.internet.tcp import Client
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase

from gamesrv.integrations.endpoint import RequestFailed
from gamesrv.integrations.http import HttpEndpoint
from tests.integrations.site import Site, reply
from tests.support.launch import PATIENCE


class HttpTests(TestCase):
    async def get(self, answer, seconds=PATIENCE, body=None):
        try:
            return await HttpEndpoint(reactor, Site(self, answer).url, seconds)(body, {})
        except RequestFailed as error:
            self.error = error
            return str(error)
        finally:
            # Every connection must close.
            while any(
                isinstance(one, Client) for one in reactor.getReaders() + reactor.getWriters()
            ):
                await deferLater(reactor, 0.01)

    async def test_a_redirect_is_not_followed(self):
        self.assertEqual(await self.get(lambda to: reply(to, 307, Location="/a")), "status 307")

    async def test_a_request_logs_nothing(self):
        with capturedLogs() as logged:
            await self.get(reply)
        self.assertEqual([formatEvent(event) for event in logged], [])

    async def test_a_long_answer_is_cut(self):
        answer = await self.get(lambda to: reply(to, body=b"x" * 260 * 1024))
        self.assertEqual(len(answer), 256 * 1024)

    async def test_a_post_is_judged_by_its_status_however_slow_the_body(self):
        for status, expected in (200, b""), (410, "status 410"):

            def answer(to, status=status):
                reply(to, status, b"x")
                to.rfile.read(1)

            self.assertEqual(await self.get(answer, body=b"{}"), expected)

    async def test_a_refusal_tells_how_long_to_wait(self):
        for header, seconds in ("120", 120), ("-1", 0), ("soon", 0):
            await self.get(partial(reply, status=429, **{"Retry-After": header}))
            self.assertEqual((self.error.status, self.error.retry_after), (429, seconds))

    async def test_it_hangs_up_on_silence_before_or_within_the_body(self):
        def wait(to):
            to.rfile.read(1)

        for answer in wait, lambda to: (reply(to, body=b"x"), wait(to)):
            self.assertEqual(await self.get(answer, 0.3), "no answer within 0.3 s")
