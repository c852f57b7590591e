"""What sessions may do in a world of this process. `WorldHandle` describes each method."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from gamesrv.engine.bots import has_bot
from gamesrv.engine.match import Match
from gamesrv.game import Refused
from gamesrv.game.state import Level, Player
from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.events import Closed, Said, notice, refusal
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import announcements
from gamesrv.server.worlds.absence import await_return, keep_seat
from gamesrv.server.worlds.seat import Seat

if TYPE_CHECKING:
    from gamesrv.server.worlds.world import World


class LocalWorld:
    __slots__ = ("_world", "id")

    def __init__(self, world: "World") -> None:
        self._world, self.id = world, world.id

    @contextmanager
    def _now(self) -> Iterator["World"]:
        """The world, with its match brought up to the present."""
        world = self._world
        with world.acting():
            world.catch_up()
        if world.is_closed:
            raise unknown_world(self.id)
        with world.acting():
            yield world

    async def describe(self) -> dict[str, Any]:
        return announcements.full_details(self._world)

    # Coming.

    async def unlock(self, session: Session, password: str, watching: bool, /) -> None:
        world = self._world
        is_returning = not watching and world.seats.of(session.who)
        if not (is_returning or world.charter.admits(password)):
            problem = "That is not its password" if password else "Give its password after it"
            raise CommandError("wrong_password", f"World {self.id} is private. {problem}")
        if watching and world.listing.watchers >= world.server.limits.watchers:
            raise CommandError("world_full", f"World {self.id} has no room for another watcher")

    async def join(self, session: Session, /) -> None:
        with self._now() as world:
            # So that what the session is shown follows its reply, and its last world's output.
            world.log.played()
            if seat := world.seats.of(session.who):
                self._take_over(seat, session)
            elif not (world.has_room and self._admit(Seat(session.who), session)):
                self.exit(session)
                if not world.has_room:
                    world.audience.tell(refusal(world.rules.full_text), [session])

    async def watch(self, session: Session, /) -> None:
        with self._now() as world:
            world.log.played()
            self._enter(session, None)
            names = ", ".join(seat.name for seat in world.seats) or "nobody yet"
            self._welcome(session, f"Watching world {self.id}: {names}")

    async def rejoin(self, session: Session, watching: bool, /) -> None:
        seat = self._world.seats.of(session.who)
        if watching:
            await self.watch(session)
        elif seat and seat.session in (None, session):
            await self.join(session)
        else:
            raise CommandError("not_seated", f"You no longer have a seat in world {self.id}")

    def _admit(self, seat: Seat, session: Session) -> bool:
        """Seat the session's person, or a bot that it asked for, unless the game refuses."""
        world, live = self._world, self._world.in_play
        fillers = world.fillers(world.options.players) if not live and world.missing == 1 else 0
        world.server.bots.require(session.holder, fillers + bool(seat.bot))
        if live:
            try:
                seat.number = live.match.join(seat.player)
            except Refused as refused:
                world.audience.tell(refusal(str(refused)), [session])
                return False
            except Exception:
                # The world is about to close, and its newcomer must hear that too.
                self._enter(session, None)
                raise
            live.seat(seat.number, seat.person)
            seat.is_ready = live.is_under_way
        world.log.changed()
        here = ", ".join(other.name for other in world.seats if not other.is_filler)
        world.seats.add(seat)
        if not live:
            world.clear_table()
        world.announce(f"{seat.name} has joined")
        if seat.person:
            self._enter(session, seat)
        if not live and world.missing <= 0:
            world.begin(session.holder)
        elif seat.person:
            hint = "" if live else announcements.waiting(world)
            self._welcome(session, f"Already here: {here}. {hint}".strip() if here else hint)
        if live:
            live.publish()
        return True

    def _take_over(self, seat: Seat, session: Session) -> None:
        world, previous = self._world, seat.session
        if previous and previous is not session:
            self.exit(previous)
            text = "Your seat has moved to another of your connections"
            world.audience.tell(Closed(text, self.id).encoded(), [previous])
        seat.stop_expiry()
        self._enter(session, seat)
        if world.is_queued and not world.live:
            if all(other.session for other in world.seats):
                world.begin(session.holder)
            return
        world.announce("" if previous else f"{seat.name} is back", but=session)
        self._welcome(session, f"You are in your seat in world {self.id}")
        world.run_if_ready()

    def _enter(self, session: Session, seat: Seat | None) -> None:
        world, is_new = self._world, session.place is not self
        session.move(self)
        if seat:
            seat.session = session
        world.audience.add(session, seat)
        world.cached_listing = None
        if world.charter.creator and not world.live:
            world.wait()
        if is_new and world.charter.seed is not None:
            text = "This world is seeded: whoever knows the seed can foresee its chance"
            world.audience.tell(notice(text), [session])

    def _welcome(self, session: Session, text: str) -> None:
        world = self._world
        world.audience.tell(announcements.roster(world, text), [session])
        if world.live:
            self._show(session, world.live.match)
        elif session.is_json:
            count = world.options.players + world.fillers(world.options.players)
            players = [seat.player for seat in world.seats] + [Player("")] * count
            coming = Match.begin(world.rules, world.options, world.next_seed, players[:count])
            world.audience.preview(session, coming)

    def _show(self, session: Session, match: Match) -> None:
        audience = self._world.audience
        audience.look(session, match)
        if self._world.outcome:
            audience.tell(self._world.outcome, [session])

    # Going.

    async def leave(self, session: Session, even_if_rated: bool, /) -> None:
        with self._now() as world:
            if seat := session.seat:
                if world.is_rated and not (world.outcome or even_if_rated):
                    raise CommandError(
                        "in_rated_match", "You are in a rated match; to give it up, use: leave"
                    )
                world.vacate(seat)
            self.exit(session)

    def drop(self, session: Session, /) -> None:
        if seat := self.exit(session):
            seconds = keep_seat(self._world, seat)
            text = f"{seat.name} lost their connection, and has {seconds:g} s to return"
            self._world.announce(text)

    def strand(self, session: Session) -> None:
        """The way to the session's node is lost, which must not cost it the match."""
        world = self._world
        if not (world.in_play and world.is_under_way):
            self.drop(session)
        elif seat := self.exit(session):
            await_return(world)
            world.log.changed()
            world.announce(f"The match waits for {seat.name}, whom the server cannot reach")

    def exit(self, session: Session) -> Seat | None:
        """Take a session out. Gives the seat that it leaves unattended."""
        if session.place is not self:
            return None
        world = self._world
        session.move(None)
        if seat := world.audience.remove(session):
            seat.session = None
        world.cached_listing = None
        world.tidy()
        return seat

    async def kill(self, session: Session, is_admin: bool, /) -> None:
        with self._now() as world:
            seat = world.seats.of(session.who)
            plays_alone = seat and world.options.players == 1 and not world.rules.drop_in
            if not (is_admin or plays_alone or session.who == world.charter.creator):
                problem = f"Only its creator or an admin may kill world {self.id}"
                raise CommandError("not_allowed", problem)
            if seat and world.is_under_way:
                world.vacate(seat)
            world.close()

    # Playing.

    def _seat_of(self, session: Session) -> Seat:
        if not (seat := session.seat):
            raise CommandError("not_seated", f"You are only watching; to play, use: join {self.id}")
        return seat

    def play(self, session: Session, text: str, turn: int | None, /) -> None:
        with self._world.acting():
            world, seat = self._world, self._seat_of(session)
            if live := world.in_play:
                self._get_ready(seat)
                seat.live = live
                live.play_for(session, seat.number, text, turn)
            else:
                over = "The match is over; use the command: rematch"
                world.refuse(session, over if world.live else announcements.waiting(world))

    async def saved(self, session: Session, /) -> None:
        await self._world.server.committer.saved()

    async def ready(self, session: Session, /) -> None:
        with self._now():
            self._get_ready(self._seat_of(session))

    def _get_ready(self, seat: Seat) -> None:
        if not seat.is_ready:
            seat.is_ready = True
            if not self._world.run_if_ready():
                self._world.announce()

    async def look(self, session: Session, /) -> None:
        with self._now() as world:
            if world.live:
                self._show(session, world.live.match)
            else:
                self._welcome(session, announcements.waiting(world))

    async def add_bot(self, session: Session, level: Level | None, /) -> None:
        with self._now() as world:
            self._seat_of(session)
            if not has_bot(world.rules):
                raise CommandError("no_bot", f"The game {world.charter.game} has no bot")
            if not world.has_room:
                raise CommandError("world_full", "There is no free seat for a bot")
            level, number = level or world.options.level, world.seats.lowest_free
            self._admit(Seat(None, level, number=number, holder=session.holder), session)

    async def start_early(self, session: Session, /) -> None:
        with self._now() as world:
            self._seat_of(session)
            creator = world.charter.creator
            if world.in_play:
                raise CommandError("already_started", "The match has already started")
            if not world.has_room:
                raise CommandError("world_full", "Every seat is taken; use the command: rematch")
            if creator and creator != session.who and world.seats.of(creator):
                raise CommandError("not_allowed", f"Only {creator.name} may start this world early")
            fillers = world.fillers(sum(not seat.is_filler for seat in world.seats))
            if fillers and not has_bot(world.rules):
                raise CommandError("too_few_players", f"The game needs {fillers} more players")
            world.server.bots.require(session.holder, fillers)
            world.clear_table()
            world.begin(session.holder)

    async def rematch(self, session: Session, /) -> None:
        with self._now() as world:
            seat = self._seat_of(session)
            if not (world.live and world.outcome):
                raise CommandError("no_result", "A rematch can only follow a result")
            if world.missing > 0 and len(world.seats) < len(world.live.players):
                problem = "A player has left; wait for another, or use: bot"
                raise CommandError("opponent_left", problem)
            world.server.bots.require(session.holder, world.fillers(len(world.seats)))
            seat.wants_rematch = True
            if all(other.wants_rematch for other in world.seats.people):
                world.begin(session.holder)
            else:
                world.announce(f"{seat.name} wants a rematch; to agree, use: rematch", but=session)

    async def say(self, session: Session, text: str, /) -> None:
        others = (one for one in self._world.audience.viewers if one is not session)
        self._world.server.broadcast(others, Said(text, session.who.name).encoded())

    def rerouted(self, session: Session, /) -> None:
        self._world.audience.regroup()
