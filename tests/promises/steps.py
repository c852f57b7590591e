"""What can happen in a sequence. `choosing.py` picks among these.

A step that has lost its meaning does nothing, so any part of a sequence is a sequence too.
"""

import errno
from collections.abc import Callable
from unittest.mock import patch

import attrs

from gamesrv.engine.versions.catalog import Catalog
from tests.promises.stage import GAMES
from tests.promises.users import Connection, Person, player_id
from tests.server.harness import PASSWORD

HOUR = 3600
DAY = 24 * HOUR


@attrs.frozen
class Step:
    action: Callable
    args: tuple = ()

    def __str__(self):
        return " ".join([self.action.__name__, *map(str, self.args)])


# What users do. A connection's name is its person's, a dot and a number.


def connect(stage, name, way):
    """`way` is auth, guest, or the number of one of the person's tokens."""
    person_name = name.partition(".")[0]
    person = stage.people.setdefault(person_name, Person(person_name))
    if way == "auth":
        login = "auth", person.name, PASSWORD
    elif way == "guest":
        login = "guest", person.name
    elif way < len(person.tokens):
        login = "resume", person.tokens[way]
    else:
        return
    connection = Connection(name, person, stage.rig.connect())
    stage.connections[name] = connection
    connection.send("via", "tcp")
    stage.acts.append(connection.send(*login))
    if len(stage.connections) % 2:
        connection.send("frames", "things")


def send(stage, name, line):
    """In the line, SECRET is one that only its sender may know, and PASSWORD is a world's."""
    connection = stage.connections.get(name)
    if connection and connection.is_logged_in:
        line = line.replace("SECRET", f"<{player_id(connection.person.key)}:{stage.secret}>")
        line = line.replace("PASSWORD", stage.secret)
        verb, _, rest = line.partition(" ")
        args = [rest] if verb == "play" else rest.split()
        stage.acts.append(connection.send(verb, *args))


def tell_team(stage, name):
    """Say a secret to one's team, in a match that has teams."""
    connection = stage.connections.get(name)
    world = connection and stage.is_caught_up and stage.now.worlds.get(connection.seated_in)
    if world and GAMES[world.game].seat_teams and world.phase in ("starting", "under way"):
        side = world.seats[connection.person.key] % 2
        team = [player_id(key) for key, seat in world.seats.items() if seat % 2 == side]
        send(stage, name, f"say <{'+'.join(team)}:{stage.secret}>")


def forget_token(stage, name, number):
    connection = stage.connections.get(name)
    if connection and number < len(connection.person.tokens):
        send(stage, name, f"forget {connection.person.tokens[number]}")


def read_all_records(stage, name):
    for number in range(1, len(stage.now.records) + 1):
        send(stage, name, f"record {number}")
        send(stage, name, f"replay {number}")


def drop(stage, name):
    if name in stage.connections:
        stage.connections[name].client.drop()


def drop_everyone(stage):
    for name in stage.connections:
        drop(stage, name)


# What happens to the server.


def wait(stage, seconds):
    stage.rig.wait(seconds)


def pass_days(stage, days):
    """The days pass at a stroke. Then come two hours, of which the server runs a few seconds."""
    mend_disk(stage)
    stage.clock_zero += days * DAY
    for _ in range(2):
        stage.rig.clock.advance(HOUR)
        stage.rig.wait(3)


def stall_disk(stage):
    if stage.is_caught_up:
        stage.rig.disk.is_held = True


def fill_disk(stage):
    if stage.is_caught_up:
        stage.rig.disk.is_failing = True


def mend_disk(stage):
    was_failing = stage.rig.disk.is_failing
    stage.rig.release()
    if was_failing:
        # The server tries a failed write again after a second.
        stage.rig.wait(1.1)


def wake_with_no_space(stage, name, world):
    """Someone asks for a world just while the temporary folder has no room for its game."""
    if stage.is_caught_up:
        with patch.object(Catalog, "revive", side_effect=OSError(errno.ENOSPC, "No space left")):
            send(stage, name, f"world {world}")
            stage.rig.settle()
        stage.rig.wait(2)


def restart(stage, how):
    """`how` is clean or killed."""
    if how == "clean":
        mend_disk(stage)
        stage.rig.stop()
    for connection in stage.connections.values():
        connection.client.wire.is_closed = True
    stage.restarts.append(how)
    stage.start_server()
