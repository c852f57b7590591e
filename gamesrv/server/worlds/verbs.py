"""What a session may do in a world. Each verb runs on the world's node, inside its guard."""

from collections import Counter
from collections.abc import Coroutine
from typing import Any

from gamesrv.engine.rules import has_bot, why_no_bot
from gamesrv.game import Level
from gamesrv.protocol.errors import CommandError
from gamesrv.server.sessions.session import Session, Verb
from gamesrv.server.worlds import announcements, lineup
from gamesrv.server.worlds.attendance import review, stay_awake, vacate
from gamesrv.server.worlds.choosing import choose
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.newcomers import seat_newcomer
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.profiles import begin
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World


class Admit(Verb, tag="admit"):
    """Makes sure of the session's place, before it gives up any other. Gives whether it has one."""

    from_outside = True
    password: str = ""
    watching: bool = False

    def run(self, here: LocalWorld, session: Session) -> bool | Coroutine[Any, Any, bool]:
        world = here.world
        stay_awake(world)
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
        raise CommandError("world_full", f"World {world.id} has no room for another watcher")


class Join(Verb, tag="join"):
    from_outside = True
    watching: bool = False
    #: Whether the limit on watchers holds. Others may have come in since `Admit` looked.
    needs_room: bool = False

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        if self.needs_room:
            _require_room_to_watch(world)
        # So that what the session is shown follows its reply, and its last world's output.
        world.saver.played()
        if self.watching:
            here.enter(session, None)
            names = ", ".join(seat.name for seat in world.seats) or "nobody yet"
            hint = ". Its players do not hear watchers" * bool(world.is_rated and world.in_play)
            here.welcome(session, f"Watching world {here.id}: {names}{hint}")
            review(world)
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
        if not (self.watching or (seat and seat.session in (None, session))):
            raise _no_seat(here)
        super().run(here, session)


class Kill(Verb, tag="kill"):
    from_outside = True
    is_admin: bool

    def run(self, here: LocalWorld, session: Session) -> None:
        world, seat = here.world, here.world.seats.of(session.who)
        plays_alone = seat and world.options.players == 1 and not world.rules.drop_in
        if not (self.is_admin or plays_alone or session.who == world.spec.creator):
            problem = f"Only its creator or an admin may kill world {here.id}"
            raise CommandError("not_allowed", problem)
        leavers = [seat] if seat and world.is_binding else []
        if world.rules.profile_type and world.in_play:
            others = any(one is not seat for one in world.seats.people)
            if world.rules.drop_in:
                # The killer goes first, or they could take what the last to leave is left with.
                if seat:
                    vacate(world, [seat])
                leavers = world.seats.people
            elif others and world.is_binding and not self.is_admin:
                # It would undo the killer's losses, and the others' winnings.
                problem = "Others are playing for their profiles there; to give up, use: leave"
                raise CommandError("not_allowed", problem)
        if leavers:
            vacate(world, leavers)
        live = world.in_play
        if live and self.is_admin and session.who not in live.people:
            # This is how an admin voids a match: its profiles stay as they were last stored.
            live.stakes = None
        world.settle_stakes()
        if live and world.is_under_way and not live.is_solitary:
            world.unrate()
            live.cut_short("its world was closed")
        world.close()


class MayMove(Verb, tag="may move"):
    """Refuses if going to another world would give up a rated match."""

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        is_seated = session.seat is not None and not world.keeps_seats
        if is_seated and world.is_rated and world.phase is not Phase.OVER:
            problem = "You are in a rated match; to give it up, use: leave"
            raise CommandError("in_rated_match", problem)


class Leave(Verb, tag="leave"):
    def run(self, here: LocalWorld, session: Session) -> None:
        if seat := here.world.seats.attended_by(session):
            vacate(here.world, [seat])
        here.world.exit(session)


class StepOut(Leave, tag="step out"):
    """Goes elsewhere, which gives up any seat but one that is kept by correspondence."""

    def run(self, here: LocalWorld, session: Session) -> None:
        if here.world.keeps_seats:
            here.drop(session)
        else:
            super().run(here, session)


class Ready(Verb, tag="ready"):
    def run(self, here: LocalWorld, session: Session) -> None:
        here.get_ready(here.seat_of(session))


class Look(Verb, tag="look"):
    def run(self, here: LocalWorld, session: Session) -> None:
        if live := here.world.live:
            here.show(session, live.match)
        else:
            here.welcome(session, here.world.waiting_text)


class AddBot(Verb, tag="bot"):
    level: Level | None

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        here.seat_of(session)
        if not has_bot(world.rules):
            raise CommandError("no_bot", why_no_bot(world.rules))
        if not world.has_room:
            raise CommandError("world_full", "There is no free seat for a bot")
        bot = Seat(None, self.level or world.options.level, holder=session.holder)
        if here.admit(bot, session):
            world.announce(announcements.joined(world.rules, bot))
            if not here.begin_if_full(session) and world.live:
                world.live.publish()


class ChooseSeat(Verb, tag="choose seat"):
    #: A seat's number, or a team's name.
    wanted: str

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        if choose(world, here.seat_of(session), self.wanted) and world.phase is not Phase.OVER:
            had_begun = world.phase is Phase.STARTING
            world.clear_table()
            if had_begun:
                # With a new deal, since they have seen each other's seats.
                begin(world, session.holder)


def _require_table(world: World, seats: list[Seat], session: Session) -> None:
    """Refuses unless these can play as they sit, with bots in any seats between."""
    rules, fillers = world.rules, lineup.fillers(world.rules, seats)
    if not has_bot(rules) and rules.seat_teams and not rules.drop_in:
        needs = Counter(lineup.lacking(rules, seats))
        if problem := " and ".join(f"{team} needs {n} more" for team, n in needs.items()):
            raise CommandError("too_few_players", f"{problem}; wait, or use: seat TEAM")
    world.services.bots.require(session.holder, fillers)


class StartEarly(Verb, tag="start"):
    def run(self, here: LocalWorld, session: Session) -> None:
        world, creator = here.world, here.world.spec.creator
        here.seat_of(session)
        if world.in_play:
            raise CommandError("already_started", "The match has already started")
        if not world.has_room:
            raise CommandError("world_full", "Every seat is taken; use the command: rematch")
        if creator and creator != session.who and world.seats.of(creator):
            raise CommandError("not_allowed", f"Only {creator.name} may start this world early")
        seats = [seat for seat in world.seats if not seat.is_filler]
        if not has_bot(world.rules) and (fillers := lineup.fillers(world.rules, seats)):
            raise CommandError("too_few_players", f"The game needs {fillers} more players")
        _require_table(world, seats, session)
        world.clear_table()
        begin(world, session.holder)


class Rematch(Verb, tag="rematch"):
    def run(self, here: LocalWorld, session: Session) -> None:
        world, seat = here.world, here.seat_of(session)
        if world.rules.drop_in and world.in_play and world.matches > 1:
            # Someone else has asked first.
            return
        if not (world.live and world.phase is Phase.OVER):
            raise CommandError("no_result", "A rematch can only follow a result")
        is_short = world.missing > 0 and len(world.seats) < len(world.live.players)
        if is_short and not world.rules.drop_in:
            raise CommandError("opponent_left", "A player has left; wait for another, or use: bot")
        _require_table(world, list(world.seats), session)
        seat.wants_rematch = True
        if world.rules.drop_in or all(other.wants_rematch for other in world.seats.people):
            if world.rules.rotate_seats:
                lineup.rotate(world.rules, world.seats)
            begin(world, session.holder)
        else:
            world.announce(f"{seat.name} wants a rematch; to agree, use: rematch", but=session)


class Say(Verb, tag="say"):
    text: str
    #: These two are the request's.
    circle: str | None
    typing_seconds: float

    def run(self, here: LocalWorld, session: Session) -> None:
        world = here.world
        world.chat.say(
            session, self.text, self.circle, self.typing_seconds, is_rated=world.is_rated
        )
