"""Notes what an admin does, in the server's log and in the store."""

from twisted.logger import Logger

from gamesrv.model.moderation import Deed, Subject
from gamesrv.server.commands.registry import Call

_log = Logger(namespace="gamesrv")


def deed(call: Call, subject: Subject | None = None, detail: str = "") -> Deed:
    return Deed(call.session.who.account, call.request.verb, subject, detail)


def log(call: Call, done: Deed) -> None:
    """Write a deed to the server's log only."""
    name = call.session.who.name
    host = call.session.origin.host
    subject = done.subject.name if done.subject else ""
    what = " ".join(word for word in (done.command, subject, done.detail) if word)
    _log.info("The admin {name}, at {host}: {what}", name=name, host=host, what=what)


async def note(call: Call, subject: Subject | None = None, detail: str = "") -> None:
    """Write this call to the store's audit log, and to the server's log."""
    done = deed(call, subject, detail)
    await call.server.store.moderation.note(done)
    log(call, done)
