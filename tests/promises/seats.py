"""A seat is given up only by an act that says so, or by a stated timeout.

Each seat that goes from the database needs one of the reasons that docs/protocol.md and
docs/lasting.md give. While it is there, its owner must be let back in, keeps the token that they
are using, and is left to read the result.
"""

import hashlib

import attrs

from tests.promises.stage import GAMES, LIMITS
from tests.promises.stored import StoredWorld

#: The refusals that someone may get when they ask for their own seat.
_FAIR_REFUSALS = "in_rated_match", "unavailable"


@attrs.define
class _Seat:
    """A seat as it was when the database last caught up, and what has happened to it since."""

    world_id: int
    key: str
    world: StoredWorld
    is_lasting: bool
    #: Whether its owner has ever sat in it. Until then it is only held for them, and not for long.
    was_attended: bool = False
    #: The earliest time at which its owner can have gone, or None while they attend it.
    away_since: float | None = None
    #: The shortest wait that the docs allow for this absence.
    patience: float = 0
    #: Whether a restart has cut it off from a match under way, and its owner is still away.
    is_cut_off: bool = False
    #: When the pause after the last restart stops waiting for whoever is away at that moment.
    pause_ends: float | None = None


class Seats:
    def __init__(self, stage):
        self._stage = stage
        self._seats = {}
        #: The database when it last caught up.
        self._last = stage.now
        #: By world, match and phase: the earliest time at which that can have begun.
        self._began = {}
        self._last_restart = None
        #: By world: the inputs that it has been sent. A paused match acts on them later.
        self._inputs = {}

    def check(self):
        stage = self._stage
        for act in stage.acts:
            if act.verb == "play":
                for world in act.worlds:
                    self._inputs.setdefault(world, set()).add(act.args[0])
        if stage.restarts:
            self._last_restart = stage.now.time
        for seat in self._seats.values():
            self._follow_absence(seat)
        if not stage.is_caught_up:
            return
        for place, seat in self._seats.items():
            if place not in stage.now.seats:
                assert self._may_be_lost(seat), (
                    f"{stage.name_of(seat.key)} has lost their seat in world {seat.world_id} "
                    f"for no stated reason, at {stage.now.time}: {seat}"
                )
        self._check_returns()
        self._check_tokens_in_use()
        self._check_results_stay()
        self._catch_up()

    # Keeping track.

    def _catch_up(self):
        now = self._stage.now
        for id, world in now.worlds.items():
            self._began.setdefault((id, 0, "waiting"), self._last.time)
            self._began.setdefault((id, world.matches, world.phase), self._last.time)
        earlier, self._seats = self._seats, {}
        for (id, key), is_lasting in now.seats.items():
            seat = earlier.get((id, key)) or _Seat(id, key, now.worlds[id], is_lasting)
            seat.world = now.worlds[id]
            seat.is_lasting = is_lasting
            self._follow_absence(seat)
            self._seats[id, key] = seat
        self._last = now

    def _follow_absence(self, seat):
        stage = self._stage
        connections = [one for one in stage.open_connections if one.person.key == seat.key]
        if any(one.seated_in == seat.world_id for one in connections):
            seat.was_attended = True
            seat.away_since = None
            seat.is_cut_off = False
            return
        is_stored = (seat.world_id, seat.key) in stage.now.seats
        if stage.restarts and stage.is_caught_up and is_stored:
            # Every wait begins again.
            seat.away_since = stage.now.time
            seat.patience = LIMITS["waiting_seat_time"]
            seat.is_cut_off = stage.now.worlds[seat.world_id].phase == "under way"
            if seat.is_cut_off:
                seat.pause_ends = stage.now.time + LIMITS["recovery_time"]
        if seat.away_since is None:
            seat.away_since = self._last.time
            seat.patience = LIMITS["waiting_seat_time"]
        if not (seat.was_attended or seat.world.is_from_queue):
            seat.patience = min(seat.patience, LIMITS["seat_time"])
        worlds = [seat.world, stage.now.worlds.get(seat.world_id, seat.world)]
        if self._has_new_record(seat) or any(world.phase == "over" for world in worlds):
            seat.is_cut_off = False
        if seat.is_cut_off:
            seat.patience = min(seat.patience, LIMITS["recovery_time"])
        elif any(world.phase in ("under way", "over") for world in worlds):
            seat.patience = min(seat.patience, LIMITS["seat_time"])

    def _has_new_record(self, seat):
        return any(id == seat.world_id for id, _ in self._stage.now.records - self._last.records)

    def _has_lasted(self, since, seconds):
        return since is not None and self._stage.now.time - since >= seconds

    # The reasons.

    def _may_be_lost(self, seat):
        return self._has_own_reason(seat) or self._is_closed(seat) or self._is_called_off(seat)

    def _has_own_reason(self, seat):
        return (
            any(self._gives_up(act, seat) for act in self._stage.acts)
            or seat.key in self._stage.now.deleted
            or f"eject {seat.world.seats[seat.key]}" in self._inputs.get(seat.world_id, ())
            or self._has_timed_out(seat)
            or self._has_stalled(seat)
            or self._has_profile_elsewhere(seat)
            or self._is_abandoned(seat)
        )

    def _gives_up(self, act, seat):
        if not (act.may_have_worked or _is_refused_for_leaving(act, seat)):
            return False
        if act.verb in ("kick", "ban"):
            return act.args[0] == self._stage.name_of(seat.key) and not self._is_kept(seat)
        if act.person.key != seat.key or seat.world_id not in act.worlds:
            return False
        if act.verb == "join" and act.connection.events("refused"):
            # That leaves them where they were, unless another `join` went through as well.
            return len(self._stage.acts) > 1
        is_elsewhere = act.verb == "join" and int(act.args[0]) != seat.world_id
        steps_out = is_elsewhere or act.verb in ("quit", "watch", "match")
        return act.verb == "leave" or (steps_out and not self._is_kept(seat))

    def _is_kept(self, seat):
        """Whether it is by correspondence, and its match has not ended."""
        return seat.is_lasting and not self._has_new_record(seat)

    def _has_timed_out(self, seat):
        if self._is_kept(seat) or seat.away_since is None:
            return False
        has_ended = seat.world.phase == "over" or self._has_new_record(seat)
        if GAMES[seat.world.game].by_correspondence and has_ended:
            return True
        if seat.pause_ends and seat.away_since <= seat.pause_ends <= self._stage.now.time:
            return True
        return self._has_lasted(seat.away_since, seat.patience)

    def _has_stalled(self, seat):
        began = self._began.get((seat.world_id, seat.world.matches, "starting"))
        if seat.world.phase != "starting":
            return False
        if _is_coming_from_queue(seat.world):
            return self._has_queue_waited_enough(seat)
        return self._has_lasted(began, LIMITS["waiting_seat_time"])

    def _has_queue_waited_enough(self, seat):
        began = self._began[seat.world_id, 0, "waiting"]
        if self._last_restart is not None and self._last_restart >= began:
            return self._has_lasted(began, LIMITS["recovery_time"])
        return self._has_lasted(began, LIMITS["queued_match_time"])

    def _has_profile_elsewhere(self, seat):
        """A seat is refused as its match begins, if another match has the person's profile."""
        if seat.world.phase == "under way" and not self._has_new_record(seat):
            return False
        whose = seat.world.game, seat.key
        profiles = [self._last.profiles.get(whose), self._stage.now.profiles.get(whose)]
        return any(one and one.world not in (None, seat.world_id) for one in profiles)

    def _is_abandoned(self, seat):
        """Whether it may expire, which a match under way does only if all of its players may."""
        if seat.world.phase == "waiting" and seat.key in self._stage.now.banned_for_good:
            return True
        people = seat.world.seats if seat.world.phase == "under way" else [seat.key]
        return not any(self._stage.can_return(key) for key in people)

    def _is_closed(self, seat):
        """Whether its world was killed, or closed by a bug."""
        if seat.world_id in self._stage.now.worlds:
            return False
        kills = [act for act in self._stage.acts if act.verb == "kill" and act.may_have_worked]
        is_killed = any(int(act.args[0]) == seat.world_id for act in kills)
        inputs = self._inputs.get(seat.world_id, ())
        return is_killed or any(text.startswith("break") for text in inputs)

    def _is_called_off(self, seat):
        """Whether its match was the queue's, and someone left it or it did not start in time."""
        if not _is_coming_from_queue(seat.world) or seat.world_id in self._stage.now.worlds:
            return False
        others = [one for one in self._seats.values() if one.world_id == seat.world_id]
        return any(map(self._has_own_reason, others)) or self._has_queue_waited_enough(seat)

    # What goes with a seat.

    def _check_returns(self):
        stage = self._stage
        for act in stage.acts:
            if act.verb != "join" or act.reply is None:
                continue
            place = int(act.args[0]), act.person.key
            if place in self._seats and place in stage.now.seats:
                assert act.reply["ok"] or act.reply["error"] in _FAIR_REFUSALS, (
                    f"{act.person.name} cannot return to their seat: {act.reply}"
                )

    def _check_tokens_in_use(self):
        """A device whose token is taken from it loses its seat when it next reconnects."""
        stage = self._stage
        if any(act.verb in ("forget", "register", "ban", "delete") for act in stage.acts):
            return
        for connection in stage.open_connections:
            digest = connection.token and hashlib.sha256(connection.token.encode()).digest()
            if digest in self._last.tokens and digest not in stage.now.tokens:
                _, expires = self._last.tokens[digest]
                assert expires <= stage.now.time, f"The token that {connection.name} uses is gone"

    def _check_results_stay(self):
        """A world shows its result to those in its seats until someone sets up another match."""
        stage = self._stage
        if any(act.verb in ("join", "bot", "start", "rematch") for act in stage.acts):
            return
        for seat in self._seats.values():
            world = stage.now.worlds.get(seat.world_id)
            if world and seat.key in world.seats and seat.world.phase != "waiting":
                has_result = (seat.world_id, world.matches) in stage.now.records
                assert world.phase == "over" or not has_result, (
                    f"World {seat.world_id} no longer shows {stage.name_of(seat.key)} its result"
                )


def _is_refused_for_leaving(act, seat):
    """Whether a command left the seat, as it says that it does, and failed because of that."""
    if act.verb == "watch" and int(act.args[0]) == seat.world_id:
        # The world may close when its player goes.
        return act.reply["error"] == "unknown_world"
    if act.verb == "match" and act.args[0] == seat.world.game:
        # A table that plays on keeps the profile of whoever leaves it.
        return act.reply["error"] == "profile_in_use"
    return False


def _is_coming_from_queue(world):
    """Whether the queue has made the world, and that match has yet to get under way."""
    is_coming = (world.phase, world.matches) in (("waiting", 0), ("starting", 1))
    return world.is_from_queue and is_coming
