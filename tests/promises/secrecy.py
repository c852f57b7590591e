"""Nothing that a session receives depends on a secret that it may not know.

The same steps are taken with two different secrets. These are the seed of each match, and so its
cards, and whatever users type as one: hidden moves, notes in profiles, words to a team, and
worlds' passwords and seeds. Each session must get the same bytes in the same step both times,
except for the values of secrets that it may know.
"""

import re
from itertools import zip_longest

from tests.promises.users import player_id

_SECRET = re.compile(r"<([\w+]+):\w+>")


class Secrecy:
    """Without `other_run` this only takes notes, for the run with another secret to compare."""

    def __init__(self, stage, other_run=None):
        self._stage = stage
        self._other_run = other_run
        #: For each step so far, the lines that each connection got.
        self.received = []
        #: By connection: whether it was last told that its world waits for players.
        self._is_waiting = {}

    def check(self):
        ours = {name: self._censored(one) for name, one in self._stage.connections.items()}
        self.received.append(ours)
        if not self._other_run:
            return
        theirs = self._other_run.received[len(self.received) - 1]
        for name in sorted(ours.keys() | theirs.keys()):
            for one, other in zip_longest(theirs.get(name, []), ours.get(name, [])):
                assert one == other, f"With one secret {name} got\n{one}\nand with another\n{other}"

    def _censored(self, connection):
        lines = []
        for line, message in zip(connection.lines, connection.messages, strict=True):
            if message.get("event") == "roster":
                self._is_waiting[connection] = message["world"]["phase"] == "waiting"
            elif message.get("event") == "start":
                self._is_waiting[connection] = False
            lines.append(_blank(line, self._labels_known(connection, message)))
        return lines

    def _labels_known(self, connection, message):
        labels = set()
        if connection.person.key:
            labels.add(player_id(connection.person.key))
        # A match's face-up card is public, but only once that match has begun.
        is_preview = message.get("event") == "state" and self._is_waiting[connection]
        if not is_preview:
            labels.add("table")
        return labels


def _blank(line, labels):
    """Blank the value of each secret that has one of these labels."""

    def replace(found):
        return f"<{found[1]}>" if labels & set(found[1].split("+")) else found[0]

    return _SECRET.sub(replace, line)
