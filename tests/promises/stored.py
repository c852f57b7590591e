"""What the database holds at one moment, read with plain SQL."""

import json
import time

import attrs


@attrs.frozen
class StoredWorld:
    game: str
    #: How many matches it has begun.
    matches: int
    #: waiting, starting, under way or over.
    phase: str
    is_from_queue: bool
    is_asleep: bool
    #: Whether its match had a timer set at its last checkpoint.
    has_timer: bool
    #: The number of each seat, by its person's key.
    seats: dict[str, int]


@attrs.frozen
class StoredProfile:
    #: None while it has only its defaults.
    data: dict | None
    #: The world whose match has it.
    world: int | None


class Stored:
    def __init__(self, db):
        self.time = time.time()
        self.worlds = {
            id: _read_world(state, due is not None)
            for id, state, due in db.execute("SELECT id, state, due FROM worlds")
        }
        #: By world and person: whether the seat is kept by correspondence.
        self.seats = {
            (world, person): is_to_move is not None
            for world, person, is_to_move in db.execute(
                "SELECT world, person, is_to_move FROM seats"
            )
        }
        #: By game and person.
        self.profiles = {
            (game, person): StoredProfile(data and json.loads(data), world)
            for game, person, data, world in db.execute(
                "SELECT game, person, data, world FROM profiles"
            )
        }
        #: By digest: its person, and when it expires.
        self.tokens = {
            digest: (person, expires)
            for digest, person, expires in db.execute("SELECT digest, person, expires FROM tokens")
        }
        has_password = dict(db.execute("SELECT person, password_hash != '' FROM accounts"))
        self.accounts = {person for person in has_password if has_password[person]}
        self.deleted = has_password.keys() - self.accounts
        self.banned_for_good = {
            person
            for [person] in db.execute(
                "SELECT subject FROM sanctions WHERE kind = 'ban' AND until IS NULL"
            )
        }
        #: Each as its world and the number of its match.
        self.records = set(db.execute("SELECT world, match FROM records"))
        self.ratings = set(
            db.execute("SELECT game, person FROM ratings JOIN accounts ON account = accounts.id")
        )
        self.versions = set(db.execute("SELECT game, name FROM versions"))
        self.audit = set(db.execute("SELECT id FROM audit"))


def _read_world(state, is_asleep):
    saved = json.loads(state)
    match = saved["match"]
    if not match:
        phase = "waiting"
    elif match["is_over"]:
        phase = "over"
    elif match["is_under_way"]:
        phase = "under way"
    else:
        phase = "starting"
    return StoredWorld(
        game=saved["charter"]["game"],
        matches=saved["matches"],
        phase=phase,
        is_from_queue=saved["charter"]["creator"] is None,
        is_asleep=is_asleep,
        has_timer=bool(match and match["snapshot"][1].get("timers")),
        seats={seat["person"]["key"]: seat["number"] for seat in saved["seats"] if seat["person"]},
    )
