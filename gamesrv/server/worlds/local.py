"""A world of this process as sessions meet it: how they come in, play and drop out."""

from collections.abc import Coroutine

from gamesrv.engine.rules import seats_of
from gamesrv.game import Refused
from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.events import closed, notice, refusal
from gamesrv.protocol.sentences import Sentence, reason_for
from gamesrv.server.sessions.session import Session, Verb
from gamesrv.server.worlds import bot_seats
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.output import announcements
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seats import lineup
from gamesrv.server.worlds.seats.seating import Seat

#: A verb's answer, if it has one. A verb that must wait for the store gives a coroutine.
Answer = bool | Coroutine[object, None, bool] | None


class WorldVerb(Verb):
    """A verb with its rule. `verbs.py` has them all."""

    def run(self, here: "LocalWorld", session: Session) -> Answer:
        """Do it, on the world's node and inside its guard. Raises CommandError to refuse."""
        return None


class LocalWorld:
    """The `WorldHandle` of a world in this process. It has no state of its own."""

    __slots__ = ("id", "lifecycle", "world")

    def __init__(self, lifecycle: Lifecycle) -> None:
        self.lifecycle = lifecycle
        self.world = lifecycle.world
        self.id = self.world.id

    # As `WorldHandle` describes them.

    async def describe(self) -> dict[str, object]:
        return self.world.details()

    async def do(self, session: Session, verb: Verb, /) -> bool | None:
        assert isinstance(verb, WorldVerb)
        world = self.world
        world.guard.run(self.lifecycle.catch_up)
        if world.phase is Phase.CLOSED:
            raise unknown_world(self.id)
        answer = world.guard.run(verb.run, self, session)
        return await answer if isinstance(answer, Coroutine) else answer

    async def saved(self, session: Session, /) -> None:
        await self.world.services.committer.saved()

    def play(self, session: Session, text: str, turn: int | None, /) -> None:
        world = self.world
        seat = self.seat_of(session)
        if live := world.in_play:
            world.guard.run(self._play, live, seat, session, text, turn)
        elif world.live:
            why = Sentence("match_over", "The match is over", hint="; use the command: rematch")
            world.audience.refuse(session, why)
        else:
            waiting = world.waiting
            world.audience.refuse(session, Sentence("not_begun", waiting.text, hint=waiting.hint))

    def _play(self, live: Live, seat: Seat, session: Session, text: str, turn: int | None) -> None:
        """Apply an input that also says that its seat is ready."""
        world = self.world
        if world.phase is Phase.PAUSED:
            if not self.lifecycle.hold_input(seat, text, turn):
                problem = "The match is paused, and enough of your inputs are waiting"
                world.audience.refuse(session, Sentence("paused", problem))
            self.lifecycle.get_ready(seat)
            return
        self.lifecycle.get_ready(seat)
        if world.in_play is not live or not seat.session:
            return
        if world.phase is Phase.PLAYING or (world.rules.tick_rate and not world.is_rated):
            session.send_inputs_to(live)
            live.play_for(session, text, turn)
        elif world.rules.tick_rate and seat.has_moved:
            # Otherwise whoever arrived sooner would have a head start.
            problem = "A rated match takes more input once everyone is ready"
            world.audience.refuse(session, Sentence("not_all_ready", problem))
        else:
            live.play_for(session, text, turn)
            self.lifecycle.review()

    @property
    def next_tick(self) -> int | None:
        return self.world.live.next_tick if self.world.live else None

    def rerouted(self, session: Session, /) -> None:
        self.world.audience.frames.reroute(session)
        self.world.announce()

    def drop(self, session: Session, /) -> None:
        world = self.world
        seat = world.guard.run(self.lifecycle.exit, session)
        if not (seat and seat in world.seats):
            return
        if world.keeps_seats:
            world.announce(Sentence("away", f"{seat.name} has gone for now", {"name": seat.name}))
            return
        text = f"{seat.name} lost their connection"
        seconds = seat.expiry.seconds if seat.expiry else None
        if seconds is not None:
            text += f", and has {seconds:g} s to return"
        world.announce(Sentence("disconnected", text, {"name": seat.name, "seconds": seconds}))

    # For the cluster.

    def strand(self, session: Session) -> None:
        """The way to the session's node is lost, which must not cost it the match."""
        world = self.world
        world.guard.run(self.lifecycle.catch_up)
        seat = world.seats.attended_by(session)
        if seat and self._must_wait_for(seat):
            self.lifecycle.pause()
            world.guard.run(self.lifecycle.exit, session)
            text = f"The match waits for {seat.name}, whom the server cannot reach"
            world.announce(Sentence("cut_off", text, {"name": seat.name}))
            return
        self.drop(session)
        if seat:
            self.lifecycle.excuse_no_shows()

    def _must_wait_for(self, seat: Seat) -> bool:
        world = self.world
        if not world.is_under_way or world.keeps_seats:
            return False
        are_others_here = any(one.session for one in world.seats if one is not seat)
        return world.tenure.needs_every_player or not are_others_here

    # For the verbs.

    def seat_of(self, session: Session) -> Seat:
        """The seat that a session attends. Raises CommandError if it only watches."""
        seat = self.world.seats.attended_by(session)
        if not seat:
            hint = f"; to play, use: join {self.id}"
            raise CommandError("not_seated", "You are only watching", hint=hint)
        return seat

    def admit(self, seat: Seat, session: Session, profile: object = None) -> bool:
        """Add a seat for the session's person or its bot. Gives False if the game refuses.

        A review must follow.
        """
        world = self.world
        self._require_bots_for(seat, session)
        if world.in_play and not self._join_match(world.in_play, seat, session, profile):
            return False
        live = world.in_play
        if not live and world.tenure.bots_give_way:
            bot_seats.make_way_between_matches(world)
        world.seats.add(seat)
        world.changed()
        if not live:
            world.clear_table()
        elif live.match.state.result or len(live.match.game.present) < len(world.seats):
            # A result or an ejection belongs in this checkpoint, and the newcomer may never arrive.
            self.lifecycle.publish()
        return True

    def _require_bots_for(self, seat: Seat, session: Session) -> None:
        """Raise CommandError unless the limits allow the bots that come with a new seat."""
        world = self.world
        bots = world.services.bots
        own = 1 if seat.bot else 0
        bots.require(session.holder, own)
        if world.in_play or world.missing > 1:
            return
        # A match begins with this seat, and bots fill up its table in place of the last one's.
        old_fillers = sum(one.is_filler for one in world.seats)
        players = min(len(world.seats) - old_fillers + 1, seats_of(world.rules)[-1])
        more_fillers = lineup.shortfall(world.rules, players) - old_fillers
        if more_fillers > 0:
            bots.require(world.tenure.holder_of_fillers(session.holder), own + more_fillers)

    def _join_match(self, live: Live, seat: Seat, session: Session, profile: object) -> bool:
        """Seat a newcomer in the match in play. Gives False if the game refuses them."""
        world = self.world
        bot = bot_seats.giving_way_to(world, live, seat)
        try:
            if bot:
                number = bot.number
                self.lifecycle.take_in(bot_seats.dismiss(world, live, [number]))
            else:
                # With no seat free, the match refuses whichever is asked for.
                number = live.match.seat_for(seat.player()) or 0
            # If the bot's going has ended the match, the newcomer is in time for the next.
            if world.in_play:
                # The number comes first, since a bot is named after it.
                seat.place(number)
                live.join(seat.player(profile), seat.person, number)
        except Refused as refused:
            world.audience.tell(refusal(reason_for(refused)), [session])
            if bot:
                bot_seats.bring_in(world, live, bot)
            self.lifecycle.publish()
            return False
        except BaseException:
            # The world is about to close, and its newcomer must hear that too.
            if session not in world.audience.viewers:
                world.audience.tell(closed(announcements.FAILED, self.id), [session])
            raise
        if bot:
            bot_seats.announce_giving_way(world, bot)
        if world.phase is Phase.PLAYING:
            seat.get_ready()
        return True

    def begin_if_full(self, session: Session) -> bool:
        """Begin a match if every seat is taken and nobody is still on their way to one."""
        world = self.world
        if world.live or world.missing > 0 or world.absent_stakeholders:
            return False
        if any(seat.is_reserved or world.is_gathering for seat in world.seats.unattended):
            return False
        self.lifecycle.begin(session.holder)
        return True

    def sit_down(self, seat: Seat, session: Session) -> None:
        """Put a session in its person's seat, in place of any other session of theirs."""
        world = self.world
        previous = seat.session
        is_new = seat.is_reserved
        self.enter(session, seat)
        if previous and previous is not session:
            self.lifecycle.exit(previous)
            why = Sentence("seat_moved", "Your seat has moved to another of your connections")
            world.audience.tell(closed(why, self.id, "moved"), [previous])
        if is_new:
            world.announce(announcements.joined(world.rules, seat), but=session)
        elif not (previous or world.is_gathering):
            line = Sentence("back", f"{seat.name} is back", {"name": seat.name})
            world.announce(line, but=session)
        if not self.begin_if_full(session):
            if not world.is_gathering:
                self.welcome(session, self._greeting(seat, is_new=is_new))
            self.lifecycle.publish()
        self.lifecycle.review()

    def _greeting(self, seat: Seat, *, is_new: bool) -> Sentence:
        world = self.world
        if not is_new:
            return announcements.welcome_back(self.id, is_paused=world.phase is Phase.PAUSED)
        sentences = []
        hint = ""
        others = [one.name for one in world.seats if not one.is_filler and one is not seat]
        if others:
            sentences.append(f"Already here: {', '.join(others)}.")
        if not world.live:
            sentences.append(world.waiting.text)
            hint = world.waiting.hint
        return Sentence("welcome", " ".join(sentences), {"others": others}, hint)

    def enter(self, session: Session, seat: Seat | None) -> None:
        """Put a session in a seat, or with None, among the watchers."""
        world = self.world
        is_new = session not in world.audience.viewers
        session.move(self)
        world.enter(session, seat)
        if is_new and world.spec.seed is not None:
            text = "This world is seeded: whoever knows the seed can foresee its chance"
            if world.rules.profile_type:
                text += ". Profiles stay as they are"
            fields = {"has_profiles": bool(world.rules.profile_type)}
            world.audience.tell(notice(Sentence("seeded", text, fields)), [session])

    def welcome(self, session: Session, line: Sentence) -> None:
        """Send a session the roster with this line, and then the match or a preview."""
        world = self.world
        world.rosters.greet(line, only=session)
        if world.live:
            self.show(session, world.live)
        elif session.is_json:
            world.show_preview(session)

    def show(self, session: Session, live: Live) -> None:
        """Send a session its view of the match, who hears its chat, and any result."""
        world = self.world
        world.audience.look(session, live.match)
        world.chat.remind(session)
        if world.outcome:
            world.audience.tell(world.outcome, [session])
