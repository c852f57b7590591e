"""What a session may do in a world. Each verb runs on the world's node, inside its guard."""

from collections import Counter

from gamesrv.engine.rules import has_bot, why_no_bot
from gamesrv.game import Level
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.local import Answer, LocalWorld, WorldVerb
from gamesrv.server.worlds.newcomers import seat_newcomer
from gamesrv.server.worlds.output import announcements
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seats import lineup
from gamesrv.server.worlds.seats.choosing import choose, numbers_named
from gamesrv.server.worlds.seats.seating import Seat, names_of
from gamesrv.server.worlds.world import World


class Admit(WorldVerb, tag="admit"):
    """Makes sure of the session's place, before it gives up any other. Gives whether it has one."""

    from_outside = True
    password: str = ""
    watching: bool = False

    def run(self, here: LocalWorld, session: Session) -> Answer:
        world = here.world
        here.lifecycle.stay_awake()
        if not self.watching and world.seats.of(session.who):
            return True
        if not world.spec.admits(self.password):
            problem = "That is not its password" if self.password else "Give its password after it"
            raise CommandError("wrong_password", f"World {here.id} is private. {problem}")
        if self.watching:
            _require_room_to_watch(world)
            return True
        return seat_newcomer(here, session)


def _require_room_to_watch(world: World) -> None:
    if world.listing.watchers >= world.services.limits.watchers:
        problem = f"World {world.id} has no room for another watcher"
        raise CommandError("world_full", problem, {"cause": "no_room_to_watch"})


class Join(WorldVerb, tag="join"):
    """Puts the session in the place that `Admit` has made sure of."""

    from_outside = True
    watching: bool = False
    #: Whether the limit on watchers holds. Others may have come in since `Admit` looked.
    needs_room: bool = False

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        if self.needs_room:
            _require_room_to_watch(world)
        # This holds what the session is shown until its reply and its last world's output are sent.
        world.saver.played()
        if self.watching:
            here.enter(session, None)
            names = ", ".join(seat.name for seat in world.seats) or "nobody yet"
            text = f"Watching world {here.id}: {names}"
            if world.is_rated and world.in_play:
                text += ". Its players do not hear watchers"
            here.welcome(session, Sentence("watching", text))
            here.lifecycle.review()
        elif seat := world.seats.of(session.who):
            here.sit_down(seat, session)
        else:
            raise _no_seat(here)


def _no_seat(here: LocalWorld) -> CommandError:
    return CommandError("not_seated", f"You no longer have a seat in world {here.id}")


class Rejoin(Join, tag="rejoin"):
    """Puts back a session that was cut off through no fault of its own."""

    def run(self, here: LocalWorld, session: Session) -> None:
        seat = here.world.seats.of(session.who)
        is_still_theirs = seat is not None and seat.session in (None, session)
        if not (self.watching or is_still_theirs):
            raise _no_seat(here)
        super().run(here, session)


class Kill(WorldVerb, tag="kill"):
    """Closes the world. The killer gains nothing by it that leaving would not have given them."""

    from_outside = True
    is_admin: bool

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        seat = world.seats.of(session.who)
        self._require_right(world, session, seat)
        empties_seats = bool(
            world.in_play and world.rules.profile_type and world.tenure.frees_profiles_on_leaving
        )
        # The killer goes first, or they could take what the last to leave is left with.
        if seat and (world.is_binding or empties_seats):
            here.lifecycle.vacate([seat])
        if empties_seats and world.seats.people:
            here.lifecycle.vacate(world.seats.people)
        live = world.in_play
        if live and self.is_admin and session.who not in live.participants.people:
            # This is how an admin voids a match: its profiles stay as they were last stored.
            live.earnings.void()
        here.lifecycle.kill()

    def _require_right(self, world: World, session: Session, seat: Seat | None) -> None:
        if self.is_admin:
            return
        plays_alone = seat and world.options.players == 1 and not world.tenure.takes_latecomers
        if not (plays_alone or session.who == world.spec.creator):
            problem = f"Only its creator or an admin may kill world {world.id}"
            raise CommandError("not_allowed", problem, {"cause": "creator_only"})
        holds_profiles = world.rules.profile_type and not world.tenure.frees_profiles_on_leaving
        has_others = any(one is not seat for one in world.seats.people)
        if holds_profiles and has_others and world.is_binding:
            # It would undo the killer's losses, and the others' winnings.
            problem = "Others are playing for their profiles there"
            hint = "; to give up, use: leave" if seat else ""
            raise CommandError("not_allowed", problem, {"cause": "profiles_at_stake"}, hint)


class MayMove(WorldVerb, tag="may move"):
    """Refuses if going to another world would give up a rated match."""

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        would_lose_seat = session.seat is not None and not world.keeps_seats
        if would_lose_seat and world.is_rated and world.phase is not Phase.OVER:
            hint = "; to give it up, use: leave"
            raise CommandError("in_rated_match", "You are in a rated match", hint=hint)


class Leave(WorldVerb, tag="leave"):
    """Gives up any seat, and leaves the world."""

    def run(self, here: LocalWorld, session: Session) -> None:
        if seat := here.world.seats.attended_by(session):
            here.lifecycle.vacate([seat])
        here.lifecycle.exit(session)


class StepOut(Leave, tag="step out"):
    """Goes elsewhere, which gives up the seat unless the world keeps it."""

    def run(self, here: LocalWorld, session: Session) -> None:
        if here.world.keeps_seats:
            here.drop(session)
        else:
            super().run(here, session)


class Ready(WorldVerb, tag="ready"):
    def run(self, here: LocalWorld, session: Session) -> None:
        here.lifecycle.get_ready(here.seat_of(session))


class Look(WorldVerb, tag="look"):
    def run(self, here: LocalWorld, session: Session) -> None:
        if live := here.world.live:
            here.show(session, live)
        else:
            here.welcome(session, here.world.waiting)


class ResendThings(WorldVerb, tag="resend_things"):
    """Asks for a whole update of the world's space, after one was lost."""

    def run(self, here: LocalWorld, session: Session) -> None:
        here.world.audience.frames.resend_things(session)


class EchoProbe(WorldVerb, tag="echo"):
    """Answers a `lag_probe` event."""

    number: str

    def run(self, here: LocalWorld, session: Session) -> None:
        live = here.world.live
        if live and live.lag_probes:
            live.lag_probes.echoed(session, self.number)


class AddBot(WorldVerb, tag="bot"):
    level: Level | None

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        here.seat_of(session)
        if not has_bot(world.rules):
            raise CommandError("no_bot", why_no_bot(world.rules))
        if not world.has_room_for_bot:
            raise CommandError("world_full", "There is no free seat for a bot")
        bot = Seat(None, self.level or world.options.level, holder=session.holder)
        if here.admit(bot, session):
            world.announce(announcements.joined(world.rules, bot))
            if not here.begin_if_full(session):
                here.lifecycle.publish()
        here.lifecycle.review()


class ChooseSeat(WorldVerb, tag="choose seat"):
    #: A seat's number, or a team's name.
    wanted: str

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        seat = here.seat_of(session)
        if not world.may_choose_seats:
            if world.origin.picks_players:
                problem = world.origin.seat_choice_refusal
                raise CommandError("not_allowed", problem, {"cause": "seats_fixed"})
            raise CommandError("already_started", "The match has started; change seats after it")
        numbers = numbers_named(world.rules, world.table_size, self.wanted)
        choice = choose(world.rules, world.seats, seat, numbers)
        if not choice:
            return
        if not choice.has_changed_seats:
            world.announce(choice.line)
            return
        world.changed()
        world.announce(choice.line)
        if world.phase is Phase.WAITING:
            world.clear_table()
        elif world.phase is Phase.STARTING:
            # There is a new deal, since the players have seen each other's seats.
            world.clear_table()
            here.lifecycle.begin(session.holder)


def _require_table(world: World, seats: list[Seat], session: Session) -> None:
    """Refuse unless these seats can play as they are, with bots in any seats between."""
    if not has_bot(world.rules):
        lacking = Counter(world.tenure.lacking_teams(world.rules, seats))
        if lacking:
            problem = " and ".join(f"{team} needs {count} more" for team, count in lacking.items())
            hint = "; wait, or use: seat TEAM"
            raise CommandError("too_few_players", problem, {"teams": dict(lacking)}, hint)
    holder = world.tenure.holder_of_fillers(session.holder)
    world.services.bots.require(holder, world.tenure.fillers(world.rules, seats))


class StartEarly(WorldVerb, tag="start"):
    """Begins a match without waiting for the free seats to be taken."""

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        creator = world.spec.creator
        here.seat_of(session)
        if world.in_play:
            raise CommandError("already_started", "The match has already started")
        if absent := world.absent_stakeholders:
            problem = f"No match for profiles begins without {names_of(absent)}; wait for them"
            raise CommandError("too_few_players", problem, {"absent": [one.name for one in absent]})
        if not world.has_room_for_bot:
            raise CommandError(
                "world_full", "Every seat is taken", hint="; use the command: rematch"
            )
        if creator and creator != session.who and world.seats.of(creator):
            problem = f"Only {creator.name} may start this world early"
            raise CommandError("not_allowed", problem, {"cause": "creator_only"})
        seats = [seat for seat in world.seats if not seat.is_filler]
        if not has_bot(world.rules) and (missing := lineup.shortfall(world.rules, len(seats))):
            problem = f"The game needs {missing} more players"
            raise CommandError("too_few_players", problem, {"missing": missing})
        _require_table(world, seats, session)
        world.clear_table()
        here.lifecycle.begin(session.holder)


class Rematch(WorldVerb, tag="rematch"):
    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        seat = here.seat_of(session)
        needs_everyone = world.tenure.needs_every_player
        if world.in_play and world.matches > 1 and not needs_everyone:
            # Someone else has asked first, and that was enough.
            return
        if not (world.live and world.phase is Phase.OVER):
            raise CommandError("no_result", "A rematch can only follow a result")
        has_someone_left = len(world.seats) < len(world.live.participants.first_players)
        if needs_everyone and has_someone_left and world.missing > 0:
            hint = "; wait for another, or use: bot"
            raise CommandError("opponent_left", "A player has left", hint=hint)
        _require_table(world, list(world.seats), session)
        seat.ask_for_rematch()
        if needs_everyone and not all(other.wants_rematch for other in world.seats.people):
            text = f"{seat.name} wants a rematch"
            hint = "; to agree, use: rematch"
            world.announce(Sentence("wants_rematch", text, {"name": seat.name}, hint), but=session)
            return
        if world.rules.rotate_seats:
            lineup.rotate(world.rules, world.seats)
        here.lifecycle.begin(session.holder)


class Say(WorldVerb, tag="say"):
    text: str
    #: These two are as in `Request`.
    circle: str | None
    typing_seconds: float

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        world.chat.say(
            session, self.text, self.circle, self.typing_seconds, is_rated=world.is_rated
        )
