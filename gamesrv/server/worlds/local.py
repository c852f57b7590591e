"""A world of this process as sessions meet it: how they come in, play and drop out."""

from collections.abc import Coroutine
from typing import Any

from gamesrv.engine.match import Match
from gamesrv.engine.rules import seats_for
from gamesrv.game import Player, Refused
from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.events import Closed, notice, refusal
from gamesrv.server.sessions.session import Session, Verb
from gamesrv.server.worlds import announcements
from gamesrv.server.worlds.attendance import excuse, pause, review
from gamesrv.server.worlds.endings import FAILED
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.profiles import begin
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import Deal, World

MOST_WAITING_INPUTS = 32
# A waiting world's preview must tell nothing of the real deal. No match has this seed, since
# `seed=` cannot be empty.
_PREVIEW_SEED = ""


class LocalWorld:
    __slots__ = ("id", "world")

    def __init__(self, world: World) -> None:
        self.world, self.id = world, world.id

    # As `WorldHandle` describes them.

    async def describe(self) -> dict[str, Any]:
        return self.world.details()

    async def do(self, session: Session, verb: Verb, /) -> bool | None:
        world = self.world
        world.guard.run(world.catch_up)
        if world.phase is Phase.CLOSED:
            raise unknown_world(self.id)
        outcome = world.guard.run(verb.run, self, session)
        return await outcome if isinstance(outcome, Coroutine) else outcome

    async def saved(self, session: Session, /) -> None:
        await self.world.services.committer.saved()

    def play(self, session: Session, text: str, turn: int | None, /) -> None:
        world, seat = self.world, self.seat_of(session)
        if live := world.in_play:
            world.guard.run(self._play, live, seat, session, text, turn)
        else:
            over = "The match is over; use the command: rematch"
            world.refuse(session, over if world.live else world.waiting_text)

    def _play(self, live: Live, seat: Seat, session: Session, text: str, turn: int | None) -> None:
        world = self.world
        if world.phase is Phase.PAUSED:
            if sum(one[0] is seat for one in world.waiting_inputs) < MOST_WAITING_INPUTS:
                world.waiting_inputs.append((seat, text, turn))
            else:
                world.refuse(session, "The match is paused, and enough of your inputs are waiting")
            self.get_ready(seat)
            return
        self.get_ready(seat)
        if world.in_play is not live or not seat.session:
            return
        if world.phase is Phase.PLAYING or (world.rules.tick_rate and not world.is_rated):
            session.play = live.play_for
            live.play_for(session, text, turn)
        elif world.rules.tick_rate and seat.has_moved:
            # Or the quicker to arrive would have a head start.
            world.refuse(session, "A rated match takes more input once everyone is ready")
        else:
            live.play_for(session, text, turn)
            review(world)

    @property
    def next_tick(self) -> int | None:
        return self.world.live.next_tick if self.world.live else None

    def rerouted(self, session: Session, /) -> None:
        self.world.audience.frames.regroup()
        self.world.announce()

    def drop(self, session: Session, /) -> None:
        seat = self.world.guard.run(self.world.exit, session)
        if seat and seat in self.world.seats:
            time = f", and has {seat.expiry.seconds:g} s to return" if seat.expiry else ""
            how = "has gone for now" if self.world.keeps_seats else f"lost their connection{time}"
            self.world.announce(f"{seat.name} {how}")

    def strand(self, session: Session) -> None:
        """The way to the session's node is lost, which must not cost it the match."""
        world = self.world
        world.guard.run(world.catch_up)
        seat = world.seats.attended_by(session)
        has_others = any(one.session for one in world.seats if one is not seat)
        goes_on = world.keeps_seats or (world.rules.drop_in and has_others)
        if goes_on or not (seat and world.is_under_way):
            self.drop(session)
            if seat:
                excuse(world)
        else:
            pause(world)
            world.guard.run(world.exit, session)
            world.announce(f"The match waits for {seat.name}, whom the server cannot reach")

    # For the verbs.

    def seat_of(self, session: Session) -> Seat:
        if not (seat := self.world.seats.attended_by(session)):
            raise CommandError("not_seated", f"You are only watching; to play, use: join {self.id}")
        return seat

    def get_ready(self, seat: Seat) -> None:
        if not seat.is_ready:
            seat.is_ready = True
            self.world.announce()
            review(self.world)

    def admit(self, seat: Seat, session: Session, profile: object = None) -> bool:
        """Add a seat for the session's person or its bot, unless the game refuses."""
        world, live = self.world, self.world.in_play
        wanted = world.options.players
        fillers = seats_for(world.rules, wanted) - wanted if not live and world.missing == 1 else 0
        world.services.bots.require(session.holder, fillers + bool(seat.bot))
        if live:
            # A bot is named after its seat.
            seat.number = live.match.free_seat or 0
            try:
                live.join(seat.player(profile), seat.person)
            except Refused as refused:
                world.audience.tell(refusal(str(refused)), [session])
                live.publish()
                return False
            except BaseException:
                # The world is about to close, and its newcomer must hear that too.
                if session not in world.audience.viewers:
                    world.audience.tell(Closed(FAILED, self.id).encoded(), [session])
                raise
            seat.is_ready = world.phase is Phase.PLAYING
        world.seats.add(seat)
        world.changed()
        if not live:
            world.clear_table()
        elif live.match.state.result or len(live.match.game.present) < len(world.seats):
            # A result or an ejection belongs in this checkpoint, and the newcomer may never arrive.
            live.publish()
        return True

    def begin_if_full(self, session: Session) -> bool:
        """Everyone whom the queue or `join` is bringing must have arrived."""
        world = self.world
        is_awaited = (not s.session and (s.is_reserved or world.is_queued) for s in world.seats)
        if world.live or world.missing > 0 or any(is_awaited):
            return False
        begin(world, session.holder)
        return True

    def sit_down(self, seat: Seat, session: Session) -> None:
        world, previous, is_new = self.world, seat.session, seat.is_reserved
        self.enter(session, seat)
        if previous and previous is not session:
            world.exit(previous)
            text = "Your seat has moved to another of your connections"
            world.audience.tell(Closed(text, self.id, "moved").encoded(), [previous])
        if is_new or not (previous or (world.is_queued and not world.live)):
            line = announcements.joined(world.rules, seat) if is_new else f"{seat.name} is back"
            world.announce(line, but=session)
        if self.begin_if_full(session):
            review(world)
            return
        if not is_new:
            text = f"You are in your seat in world {self.id}"
            if world.phase is Phase.PAUSED:
                text += f". {announcements.PAUSED}"
        else:
            here = ", ".join(s.name for s in world.seats if not s.is_filler and s is not seat)
            text = f"Already here: {here}. " if here else ""
            text = (text + ("" if world.live else world.waiting_text)).strip()
        if world.live or not world.is_queued:
            self.welcome(session, text)
        if world.live:
            world.live.publish()
        review(world)

    def enter(self, session: Session, seat: Seat | None) -> None:
        world, is_new = self.world, session not in self.world.audience.viewers
        session.move(self)
        world.enter(session, seat)
        if is_new and world.spec.seed is not None:
            text = "This world is seeded: whoever knows the seed can foresee its chance"
            text += ". Profiles stay as they are" * bool(world.rules.profile_type)
            world.audience.tell(notice(text), [session])

    def welcome(self, session: Session, text: str) -> None:
        world = self.world
        world.rosters.greet(text, only=session)
        if world.live:
            self.show(session, world.live.match)
        elif session.is_json:
            at = {seat.number: seat.player() for seat in world.seats}
            players = [at.get(number, Player("")) for number in range(world.table_size)]
            world.audience.preview(session, world.set_up(Deal(players, _PREVIEW_SEED)))

    def show(self, session: Session, match: Match) -> None:
        self.world.audience.look(session, match)
        self.world.chat.remind(session)
        if self.world.outcome:
            self.world.audience.tell(self.world.outcome, [session])
