"""Every world, seat, profile and token belongs to someone who can return, or expires.

Records, versions and the audit stay, and so does all that belongs to someone who can return.
`seats.py` checks that their seats do, and with those, their matches.
"""

from tests.promises.steps import DAY

#: How long something may stay that belongs to nobody who can return.
_LONGEST_STAY = DAY
#: The commands that end tokens: of their sender, or with `ban`, of someone else.
_ENDING_TOKENS = "forget", "token", "register", "delete"


class Expiry:
    def __init__(self, stage):
        self._stage = stage
        #: When each thing that belongs to nobody was first seen to.
        self._ownerless_since = {}

    def check(self):
        self._check_what_stays()
        self._check_tokens_stay()
        now = self._stage.now.time
        earlier = self._ownerless_since
        self._ownerless_since = {thing: earlier.get(thing, now) for thing in self._ownerless()}
        overdue = [
            thing for thing, since in self._ownerless_since.items() if now - since > _LONGEST_STAY
        ]
        assert not overdue, f"Nobody can return to these, and yet they stay: {overdue}"

    def _check_what_stays(self):
        stage = self._stage
        before, now = stage.before, stage.now
        assert before.records <= now.records, "A record is gone"
        assert before.versions <= now.versions, "A version is gone"
        assert before.audit <= now.audit, "A line of the audit is gone"
        deleters = {act.person.key for act in stage.acts if act.verb == "delete"}
        assert before.accounts - now.accounts <= deleters, "An account is gone"
        for game, key in before.ratings - now.ratings:
            assert key in now.deleted, f"The {game} rating of {stage.name_of(key)} is gone"
        for (game, key), profile in before.profiles.items():
            if profile.data and stage.can_return(key):
                kept = now.profiles.get((game, key))
                assert kept and kept.data, f"The {game} profile of {stage.name_of(key)} is gone"
        for id, world in before.worlds.items():
            is_wanted = world.phase == "under way" and any(map(stage.can_return, world.seats))
            is_lasting = all(before.seats[id, key] for key in world.seats)
            if is_wanted and is_lasting and not stage.acts:
                # Only time has passed, so nothing but its game can have ended the match.
                assert id in now.worlds or (id, world.matches) in now.records, (
                    f"The match of world {id} is gone"
                )

    def _check_tokens_stay(self):
        stage = self._stage
        excused = {act.person.name for act in stage.acts if act.verb in _ENDING_TOKENS}
        excused |= {act.args[0] for act in stage.acts if act.verb == "ban"}
        for digest, (key, expires) in stage.before.tokens.items():
            if expires > stage.now.time and key not in stage.now.deleted:
                name = stage.name_of(key)
                assert digest in stage.now.tokens or name in excused, f"A token of {name} is gone"

    def _ownerless(self):
        stage, now = self._stage, self._stage.now
        watched = {one.roster["id"] for one in stage.open_connections if one.roster}
        for id, world in now.worlds.items():
            # A timer may yet end a match, and days that pass at a stroke do not run it down.
            may_end = world.phase == "under way" and world.has_timer
            is_wanted = may_end or any(map(stage.can_return, world.seats))
            if not (is_wanted or id in watched):
                yield f"world {id}"
            if is_wanted and world.phase == "under way":
                # The match keeps all of its seats and profiles until it ends.
                continue
            for key in world.seats:
                if not stage.can_return(key):
                    yield f"the seat of {stage.name_of(key)} in world {id}"
        for id, key in now.seats:
            assert id in now.worlds, f"{stage.name_of(key)} has a seat in world {id}, which is gone"
        for (game, key), profile in now.profiles.items():
            whose = f"the {game} profile of {stage.name_of(key)}"
            holder = now.worlds.get(profile.world)
            if profile.world and not (holder and holder.phase in ("starting", "under way")):
                yield f"the hold of world {profile.world} on {whose}"
            if not (profile.world or stage.can_return(key)):
                yield whose
        for key, expires in now.tokens.values():
            if expires <= now.time or key in now.deleted:
                yield f"the token of {stage.name_of(key)} that expires at {expires}"
        for id, key in now.seats:
            if key in now.deleted:
                yield f"the seat of the deleted {stage.name_of(key)} in world {id}"
