"""A world of this process as sessions meet it: how they come in, play and drop out."""

from typing import Any

from gamesrv.engine.match import Match
from gamesrv.game import Player, Refused
from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.events import Closed, notice, refusal
from gamesrv.server.sessions.session import Session, Verb
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World


class LocalWorld:
    __slots__ = ("id", "world")

    def __init__(self, world: World) -> None:
        self.world, self.id = world, world.id

    # As `WorldHandle` describes them.

    async def describe(self) -> dict[str, Any]:
        return self.world.details()

    async def do(self, session: Session, verb: Verb, /) -> None:
        world = self.world
        world.guard.run(world.catch_up)
        if world.phase is Phase.CLOSED:
            raise unknown_world(self.id)
        world.guard.run(verb.run, self, session)

    async def saved(self, session: Session, /) -> None:
        await self.world.services.committer.saved()

    def play(self, session: Session, text: str, turn: int | None, /) -> None:
        world, seat = self.world, self.seat_of(session)
        if not (live := world.in_play):
            over = "The match is over; use the command: rematch"
            world.refuse(session, over if world.live else world.waiting_text)
            return
        world.guard.run(self.get_ready, seat)
        if world.phase is Phase.PLAYING:
            session.play = live.play_for
        if world.in_play:
            live.play_for(session, text, turn)

    def rerouted(self, session: Session, /) -> None:
        self.world.audience.frames.regroup()

    def drop(self, session: Session, /) -> None:
        if seat := self.world.exit(session):
            seconds = self.world.keep_seat(seat)
            text = f"{seat.name} lost their connection, and has {seconds:g} s to return"
            self.world.announce(text)

    def strand(self, session: Session) -> None:
        """The way to the session's node is lost, which must not cost it the match."""
        world = self.world
        if not world.is_under_way:
            self.drop(session)
        elif seat := world.exit(session):
            world.pause()
            world.announce(f"The match waits for {seat.name}, whom the server cannot reach")

    # For the verbs.

    def seat_of(self, session: Session) -> Seat:
        if not (seat := self.world.seats.attended_by(session)):
            raise CommandError("not_seated", f"You are only watching; to play, use: join {self.id}")
        return seat

    def get_ready(self, seat: Seat) -> None:
        if not seat.is_ready:
            seat.is_ready = True
            if not self.world.run_if_ready():
                self.world.announce()

    def admit(self, seat: Seat, session: Session) -> bool:
        """Seat the session's person, or a bot that it asked for, unless the game refuses."""
        world, live = self.world, self.world.in_play
        fillers = world.fillers(world.options.players) if not live and world.missing == 1 else 0
        world.services.bots.require(session.holder, fillers + bool(seat.bot))
        if live:
            try:
                seat.number = live.join(seat.player, seat.person)
            except Refused as refused:
                world.audience.tell(refusal(str(refused)), [session])
                live.publish()
                return False
            except BaseException:
                # The world is about to close, and its newcomer must hear that too.
                self.enter(session, None)
                raise
            seat.is_ready = world.is_under_way
        world.changed()
        here = ", ".join(other.name for other in world.seats if not other.is_filler)
        world.seats.add(seat)
        if not live:
            world.clear_table()
        world.announce(f"{seat.name} has joined")
        if seat.person:
            self.enter(session, seat)
        if not live and world.missing <= 0:
            world.begin(session.holder)
        elif seat.person:
            hint = "" if live else world.waiting_text
            self.welcome(session, f"Already here: {here}. {hint}".strip() if here else hint)
        if live:
            live.publish()
        return True

    def take_over(self, seat: Seat, session: Session) -> None:
        world, previous = self.world, seat.session
        if previous and previous is not session:
            world.exit(previous)
            text = "Your seat has moved to another of your connections"
            world.audience.tell(Closed(text, self.id).encoded(), [previous])
        seat.stop_expiry()
        self.enter(session, seat)
        if world.is_queued and not world.live:
            if all(other.session for other in world.seats):
                world.begin(session.holder)
            return
        world.announce("" if previous else f"{seat.name} is back", but=session)
        self.welcome(session, f"You are in your seat in world {self.id}")
        world.run_if_ready()

    def enter(self, session: Session, seat: Seat | None) -> None:
        world, is_new = self.world, session not in self.world.audience.viewers
        session.move(self)
        world.enter(session, seat)
        if is_new and world.spec.seed is not None:
            text = "This world is seeded: whoever knows the seed can foresee its chance"
            world.audience.tell(notice(text), [session])

    def welcome(self, session: Session, text: str) -> None:
        world = self.world
        world.audience.tell(world.roster(text), [session])
        if world.live:
            self.show(session, world.live.match)
        elif session.is_json:
            count = world.options.players + world.fillers(world.options.players)
            players = [seat.player for seat in world.seats] + [Player("")] * count
            coming = world.set_up(players[:count])
            world.audience.preview(session, coming)

    def show(self, session: Session, match: Match) -> None:
        self.world.audience.look(session, match)
        if self.world.outcome:
            self.world.audience.tell(self.world.outcome, [session])
