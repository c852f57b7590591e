"""Takes people's profiles from the store into a match, and back.

A profile is in one match at a time, on whichever node.
"""

import math
from collections.abc import Iterable, Sequence

from msgspec.json import decode

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.profiles import dump_profile, load_profile, undeclared
from gamesrv.engine.rules import Rules
from gamesrv.engine.stakes import Settlement, Stakes
from gamesrv.game import Refused
from gamesrv.model.storage import Batch, Profile
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.failures import FailureLog
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.worlds.seats.participants import Participants
from gamesrv.server.worlds.tenures import tenure_of


def in_use(profile: Profile, rules: Rules) -> Sentence:
    """Tells a profile's owner which match has it, and until when."""
    if tenure_of(rules).frees_profiles_on_leaving:
        until = "as soon as you leave that match"
    else:
        until = "when that match has ended, even if you leave it sooner"
    text = (
        f"Your {profile.game} profile is in the match of world {profile.world}, and can be in only "
        f"one at a time. It is free {until}"
    )
    return Sentence("profile_in_use", text, {"world": profile.world})


def is_outdated(profile: Profile, batch: Batch) -> bool:
    """Whether a match has changed a profile since it was read, in the batch that is still open."""
    return any((one.game, one.person) == (profile.game, profile.person) for one in batch.profiles)


def unpack(profile: Profile, world: int, rules: Rules, name: str, log: FailureLog) -> object:
    """A stored profile as plain data with every field. `name` is its owner's.

    Raises Refused, in words for the owner, if another world has it or it does not fit the game.
    """
    if profile.world != world:
        raise Refused(in_use(profile, rules))
    try:
        stored = decode(profile.data or b"{}")
        loaded = load_profile(rules, stored)
        for path in undeclared(stored, loaded):
            if len(path) > 1:
                raise ValueError(f"Its field {'.'.join(path)} is no longer declared")
            log.note(
                "Profiles of {game} have a field that it no longer declares. It is kept: {name}",
                game=profile.game,
                name=path[0],
            )
        return decode(dump_profile(rules, loaded))
    except Exception:
        log("The profile of {person} does not fit the game {game}", game=profile.game, person=name)
        text = (
            "Your profile does not fit this version of the game. It is kept as it is; tell whoever "
            "runs this server"
        )
        raise Refused(Sentence("profile_unfit", text)) from None


class Earnings:
    """Stores what people take away from one match: their profiles and their high scores."""

    __slots__ = ("_committer", "_counts", "_game", "_match", "_participants", "_world", "stakes")

    def __init__(
        self,
        match: Match,
        participants: Participants,
        committer: Committer,
        *,
        game: str,
        world: int,
        counts: bool,
    ) -> None:
        """Nothing is stored unless the match `counts`, which one with a chosen seed does not."""
        self._match = match
        self._participants = participants
        self._committer = committer
        self._game = game
        self._world = world
        self._counts = counts
        #: None if there are no profiles to store, or they have been stored for the last time.
        self.stakes = Stakes(match) if counts and match.game.profile_type else None

    @property
    def have_profiles_changed(self) -> bool:
        """Whether the match's profiles differ from those that it began with."""
        rules = type(self._match.game)
        at_start = [load_profile(rules, one.profile) for one in self._participants.first_players]
        return at_start != [player.profile for player in self._match.state.players]

    def see_off(self, leavers: list[int]) -> None:
        """Store the profiles of these seats, if the game lets leavers take theirs along.

        What they take was won from the others or lost to them, so those are stored too.
        """
        if leavers and self.stakes and tenure_of(type(self._match.game)).frees_profiles_on_leaving:
            self._store(self.stakes.settle_now(leavers))

    def store_at_result(self) -> None:
        """Store the profiles as the match's result has left them."""
        if self.stakes:
            self._store(self.stakes.settle_now())
            self.stakes = None

    def store_without_result(self, away: Sequence[int]) -> None:
        """Store the profiles of a match that is dropped. The seats in `away` leave it first."""
        self._settle(self._match.state.now, away)

    def store_before_failure(self, failed: Entry | None, away: Sequence[int]) -> None:
        """Store the profiles as they were before the game raised, at this entry if at any.

        Whoever set the bug off leaves first, so that it wins them nothing.
        """
        now = self._match.state.now
        if failed:
            _, _, sender, _ = failed
            self._settle(now, [sender, *away])
            return
        # A tick or a timer failed at this time, or else something that followed an entry at it.
        senders = [seat for time, _, seat, _ in self._match.journal[-1:] if time == now]
        self._settle(math.nextafter(now, 0), [*senders, *away])

    def void(self) -> None:
        """Leave the profiles as they were last stored."""
        self.stakes = None

    def post_scores(self, scores: Iterable[tuple[str, float]]) -> None:
        """Store high scores, each given with its player's id."""
        if not self._counts:
            return
        ids = [player.id for player in self._match.state.players]
        people = dict(zip(ids, self._participants.people, strict=True))
        best = self._committer.batch.scores
        for player_id, points in scores:
            if person := people.get(player_id):
                key = self._game, person
                best[key] = max(points, best.get(key, points))

    def _settle(self, until: float, first: Sequence[int]) -> None:
        # The stakes are let go first, so that a game which hangs here is not asked again.
        stakes = self.stakes
        self.stakes = None
        if stakes:
            self._store(stakes.settle_latest(until, first))

    def _store(self, settlement: Settlement) -> None:
        for seat, data in settlement.items():
            if person := self._participants.people[seat]:
                profile = Profile(self._game, person.key, self._world, data)
                self._committer.batch.profiles.append(profile)
