"""Notes what an admin does, in the server's log and in the store."""

from twisted.logger import Logger

from gamesrv.model.moderation import Deed, Subject
from gamesrv.server.commands.registry import Call

_log = Logger(namespace="gamesrv")


def deed(call: Call, subject: Subject | None = None, detail: str = "") -> Deed:
    return Deed(call.session.who.account, call.request.verb, subject, detail)


def log(call: Call, done: Deed) -> None:
    words = done.command, done.subject.name if done.subject else "", done.detail
    name, host = call.session.who.name, call.session.origin.host
    what = " ".join(filter(None, words))
    _log.info("The admin {name}, at {host}: {what}", name=name, host=host, what=what)


async def note(call: Call, subject: Subject | None = None, detail: str = "") -> None:
    done = deed(call, subject, detail)
    await call.server.store.moderation.note(done)
    log(call, done)
