"""The people of a sequence, their connections, and what those have sent and received."""

import json

import attrs
import msgspec

from gamesrv.model.identity import Identity
from gamesrv.protocol import framing, things

LOGINS = "auth", "guest", "resume"


def player_id(key):
    """What games know a person by."""
    return Identity(key, "").player_id


def _as_line(message):
    """A line as it is, and a space's update as a line that has all of its content."""
    if message[:1] != things.MARK:
        return message.decode()
    return json.dumps({"event": "update", "content": msgspec.msgpack.decode(message[1:])})


@attrs.define(eq=False)
class Person:
    name: str
    #: What the database knows them by. A guest has none until their login is answered.
    key: str | None = None
    #: Those that they have been given, oldest first.
    tokens: list[str] = attrs.Factory(list)


@attrs.define(eq=False)
class Act:
    """A command that someone has sent."""

    connection: "Connection"
    verb: str
    args: list[str]
    #: Where its connection may have sat while the command was waiting for its reply.
    worlds: set[int]
    reply: dict | None = None

    @property
    def person(self):
        return self.connection.person

    @property
    def may_have_worked(self):
        """Whether it was not refused.

        A connection may close before the reply comes, and `unavailable` may only mean that what
        the command did could not be saved in time.
        """
        return self.reply is None or self.reply["ok"] or self.reply["error"] == "unavailable"


class Connection:
    """A program that speaks JSON."""

    def __init__(self, name, person, client):
        self.name = name
        self.person = person
        self.client = client
        self.is_logged_in = False
        #: What has arrived in the latest step: as lines, and decoded.
        self.lines = []
        self.messages = []
        #: The token that it was given last, or else logged in with.
        self.token = None
        #: The world of the last roster that it was sent.
        self.roster = None
        self._acts = []

    @property
    def is_open(self):
        return not self.client.is_closed

    @property
    def seated_in(self):
        """The world in which it attends a seat, if any.

        This asks the server, since a client is not told while its output waits for the disk.
        """
        if not self.is_open:
            return None
        session = self.client.session
        return session.world.id if session.world and session.seat is not None else None

    def send(self, verb, *args):
        # Commands run in order, so this one may find its connection where a waiting one leads.
        joining = {int(act.args[0]) for act in self._acts if act.verb == "join" and not act.reply}
        act = Act(self, verb, list(args), {self.seated_in, *joining} - {None})
        self.client.write(json.dumps({"ref": len(self._acts), "cmd": verb, "args": args}))
        self._acts.append(act)
        return act

    def receive(self):
        messages, _ = framing.split(self.client.unread())
        self.lines = [_as_line(message) for message in messages]
        self.messages = [json.loads(line) for line in self.lines]
        for act in self._acts:
            if act.reply is None:
                act.worlds |= {self.seated_in} - {None}
        for message in self.messages:
            if message.get("event") == "roster":
                self.roster = message["world"]
            elif message.get("ref") is not None:
                self._note_reply(self._acts[message["ref"]], message)

    def events(self, *names):
        """Those of the latest step."""
        return [message for message in self.messages if message.get("event") in names]

    def _note_reply(self, act, reply):
        act.reply = reply
        if reply["ok"] and act.verb == "token":
            self.token = reply["token"]
            self.person.tokens.append(self.token)
        elif reply["ok"] and act.verb in LOGINS:
            self.is_logged_in = True
            self.token = act.args[0] if act.verb == "resume" else None
            if self.is_open:
                self.person.key = self.client.session.identity.key
