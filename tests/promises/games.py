"""One game of chips, cards and bugs, in every kind that the server hosts.

It only ever moves chips, and notes each payment in both purses, so that the books can be checked
whoever has been deleted since. A leaver's stake is settled in `left`, the pot is empty once the
last person has gone, and a leaver's purse is never touched again.

A secret is written as <who may know it:its value>. No secret changes the course of a match.
"""

import attrs

from gamesrv.action import Aim, Button, Controls, Solid, Stick
from gamesrv.game import Game, Options, Refused, Space, private

FIRST_CHIPS = 100
TEAMS = "Red", "Blue"
BOT_MOVES = "bet", "give", "take"


class Bug(Exception):
    """What the game raises when it is asked to break."""


@attrs.define
class Purse:
    chips: int = FIRST_CHIPS
    #: By each other player's id: what they have paid to this purse, less what it has paid to them.
    dealings: dict[str, int] = attrs.Factory(dict)
    #: Every change, oldest first. An undo is then a history that does not continue an earlier one.
    history: list[str] = attrs.Factory(list)
    #: Two secrets: what its owner typed, and the hand with which it last changed.
    note: str = ""
    last_hand: str = ""


@attrs.frozen(kw_only=True)
class Terms(Options):
    #: Set in each seeded world, so that its changes can be told from those that count.
    practice: bool = False


@attrs.define
class Table(Game):
    """Players bet, give and take chips, until one of them says that they win."""

    seats = range(1, 5)
    default_players = 2
    profile_type = Purse

    options: Terms
    face_up: str = ""
    hands: dict[int, str] = attrs.Factory(dict)
    hidden_moves: dict[int, str] = attrs.Factory(dict)
    #: Each seat's stake.
    pot: dict[int, int] = attrs.Factory(dict)
    moves_made: dict[int, int] = attrs.Factory(dict)
    #: The id of everyone who has sat in this match.
    sitters: list[str] = attrs.Factory(list)
    #: Where it has been asked to break.
    bugs: list[str] = attrs.Factory(list)

    def start(self):
        self.face_up = f"<table:{self.random.below(10**9)}>"

    def joined(self, seat):
        self.break_if_asked("joined")
        self.sitters.append(self.players[seat].id)
        self.hands[seat] = f"<{self.players[seat].id}:{self.random.below(10**9)}>"
        self.hidden_moves[seat] = ""
        self.moves_made[seat] = 0
        if self.seat_teams:
            # The games with teams have an ante, so they change profiles before anyone moves.
            self.bet(seat)

    def play(self, seat, text):
        verb, _, rest = text.partition(" ")
        if verb == "bet":
            self.bet(seat)
        elif verb == "give":
            self.bet(seat)
            self.pass_stake(seat, self.next_after(seat))
            self.collect(self.next_after(seat))
        elif verb == "take":
            self.take_pot(seat)
        elif verb == "win":
            self.win(seat)
        elif verb == "later":
            self.after(1, self.take_pot, seat)
        elif verb == "clock":
            self.after(float(rest), self.win, seat, shown=True)
        elif verb == "hide":
            self.hidden_moves[seat] = rest
            self.emit("hidden", f"You have chosen {rest}", to=seat)
        elif verb == "note" and self.profile_type:
            self.players[seat].profile.note = rest
        elif verb == "eject" and int(rest) in self.present:
            self.eject(int(rest), "You are out")
            self.see_off(int(rest))
        elif verb == "break":
            self.ask_to_break(seat, rest)
        else:
            raise Refused(f"You cannot {text}")
        self.moves_made[seat] += 1

    def tick(self):
        self.break_if_asked("tick")

    def left(self, seat):
        self.break_if_asked("left")
        self.see_off(seat)

    def heard_by(self, seat):
        if not self.seat_teams:
            return None
        return [other for other in self.present if self.team_at(other) == self.team_at(seat)]

    def view(self, seat):
        view = {"face_up": self.face_up, "pot": sum(self.pot.values()), "sitters": self.sitters}
        if seat is None:
            return view
        if "view" in self.bugs:
            raise Bug("view")
        player = self.players[seat]
        view["hand"] = self.hands[seat]
        view["hidden_move"] = self.hidden_moves[seat]
        view["moves_made"] = self.moves_made[seat]
        view["is_bot"] = bool(player.bot)
        if self.profile_type:
            view["purse"] = {
                "game": type(self).__name__.lower(),
                "owner": player.id,
                "history": player.profile.history,
                "note": player.profile.note[:100],
                "counts": not self.options.practice,
                "can_be_settled": not {"left", "profile"} & set(self.bugs),
            }
        return view

    @classmethod
    def moves(cls, view):
        """Bots soon stop, so that a world with one can go to sleep."""
        if view.get("is_bot") and view["moves_made"] >= len(BOT_MOVES):
            return []
        return BOT_MOVES

    @classmethod
    def bot(cls, view, level, random):
        return BOT_MOVES[view["moves_made"]]

    # Chips.

    def bet(self, seat):
        self.pot[seat] = self.pot.get(seat, 0) + 1
        self.change_chips(seat, -1)

    def pass_stake(self, seat, heir):
        """The stake stays in the pot, as the heir's."""
        stake = self.pot.pop(seat, 0)
        self.pot[heir] = self.pot.get(heir, 0) + stake
        self.note_dealing(seat, heir, -stake)
        self.note_dealing(heir, seat, stake)

    def collect(self, seat):
        self.change_chips(seat, self.pot.pop(seat, 0))

    def take_pot(self, seat):
        if seat in self.present:
            for other in list(self.pot):
                self.pass_stake(other, seat)
            self.collect(seat)

    def win(self, seat):
        if seat in self.present:
            self.take_pot(seat)
            self.finish([seat], "they said so")

    def see_off(self, seat):
        """Whoever goes forfeits their stake, unless nobody is left to have it."""
        if self.present:
            self.pass_stake(seat, self.next_after(seat))
        else:
            self.collect(seat)
        if not self.drop_in and len(self.present) < 2:
            for other in list(self.pot):
                self.collect(other)
            self.finish(self.present, "the others have gone")

    def next_after(self, seat):
        return min((other for other in self.present if other > seat), default=self.present[0])

    def change_chips(self, seat, amount):
        if self.profile_type and amount:
            purse = self.players[seat].profile
            purse.chips += amount
            purse.last_hand = self.hands.get(seat, "")
            purse.history.append("practice" if self.options.practice else f"{amount:+}")

    def note_dealing(self, seat, other, amount):
        if self.profile_type and amount:
            dealings = self.players[seat].profile.dealings
            name = self.players[other].id or "bots"
            dealings[name] = dealings.get(name, 0) + amount

    # Bugs.

    def ask_to_break(self, seat, where):
        self.bugs.append(where)
        self.break_if_asked("play")
        if where == "timer":
            self.after(1, self.break_if_asked, "timer")
        elif where == "profile" and self.profile_type:
            self.players[seat].profile.note = "x" * 17_000

    def break_if_asked(self, where):
        """It breaks halfway through a payment, so the state that it leaves must not be stored."""
        if where in self.bugs:
            for seat in self.present:
                self.change_chips(seat, -1)
            raise Bug(where)


@attrs.define
class Arena(Table):
    """People drop in."""

    drop_in = True


@attrs.define
class FilledArena(Arena):
    """People drop in, and bots take the seats that they leave."""

    fill_with_bots = 3


@attrs.define
class Post(Table):
    """It is played by correspondence."""

    seats = range(2, 5)
    by_correspondence = True


@attrs.define
class FastTable(Table):
    """A table with ticks."""

    tick_rate = 4


@attrs.define
class FastArena(Arena):
    """An arena with ticks."""

    tick_rate = 4


@attrs.define
class TeamTable(Table):
    """A table with teams."""

    seats = range(2, 5)
    seat_teams = TEAMS
    public_journal = True


@attrs.define
class FilledTeamTable(TeamTable):
    """A table with teams, which bots fill when a match begins."""

    fill_with_bots = 4


@attrs.define
class TeamArena(Arena):
    """An arena with teams."""

    seats = range(2, 5)
    seat_teams = TEAMS
    public_journal = True


@attrs.define
class FilledTeamFastArena(TeamArena):
    """An arena with ticks, whose teams bots keep even."""

    tick_rate = 4
    fill_with_bots = 2


@attrs.define
class TeamPost(Post):
    """A match by correspondence with teams."""

    seat_teams = TEAMS
    public_journal = True


@attrs.define
class TeamFastTable(FastTable):
    """A table with ticks and teams."""

    seats = range(2, 5)
    seat_teams = TEAMS
    public_journal = True


@attrs.define
class TeamFastArena(FastArena):
    """An arena with ticks and teams."""

    seats = range(2, 5)
    seat_teams = TEAMS
    public_journal = True


@attrs.define
class PlainTeamTable(TeamTable):
    """The same without profiles."""

    profile_type = None


@attrs.define
class PlainArena(Arena):
    """The same without profiles."""

    profile_type = None


@attrs.define
class PlainTeamPost(TeamPost):
    """The same without profiles."""

    profile_type = None


@attrs.define
class PlainFastTable(FastTable):
    """The same without profiles."""

    profile_type = None


@attrs.define
class PlainTeamFastArena(TeamFastArena):
    """The same without profiles."""

    profile_type = None


@attrs.define
class Token:
    """Where a player sits. It moves with each of their moves."""

    x: int
    y: int
    hand: str = private()


@attrs.define
class Card:
    x: int
    y: int
    face: str


@attrs.define
class SpaceTable(Table):
    """A table whose secrets are also in a space: in private fields, hidden, and out of sight."""

    space: Space = attrs.Factory(lambda: Space(1000, 1000, sight=10))
    tokens: dict[int, Token] = attrs.Factory(dict)
    cards: dict[int, Card] = attrs.Factory(dict)
    #: Nobody sees these two, so even where they are is a secret.
    buried: Card | None = None
    distant: Card | None = None

    def start(self):
        super().start()
        self.space.follow(None, self.space.add(Card(0, 0, self.face_up)))
        self.buried = self.space.add(Card(0, 0, ""))
        self.distant = self.space.add(Card(500, 0, ""))
        self.space.hide(self.buried)
        self.shuffle()

    def shuffle(self):
        self.buried.x = self.random.below(30)
        self.distant.x = 500 + self.random.below(30)
        for card in self.buried, self.distant:
            card.face = f"<nobody:{self.random.below(10**9)}>"

    def joined(self, seat):
        super().joined(seat)
        self.tokens[seat] = self.space.add(Token(0, seat, self.hands[seat]), owner=seat)
        self.cards[seat] = self.space.add(Card(0, seat, ""), owner=seat)
        self.space.follow(seat, self.tokens[seat])
        self.space.hide(self.cards[seat])

    def play(self, seat, text):
        super().play(seat, text)
        self.shuffle()
        if seat in self.tokens:
            self.tokens[seat].x = (self.tokens[seat].x + 7) % 30
            self.cards[seat].face = self.hidden_moves[seat]

    def tick(self):
        super().tick()
        self.shuffle()

    def see_off(self, seat):
        super().see_off(seat)
        self.space.remove(self.tokens.pop(seat))
        self.space.remove(self.cards.pop(seat))

    @classmethod
    def moves(cls, view):
        return super().moves(view["data"])

    @classmethod
    def bot(cls, view, level, random):
        return super().bot(view["data"], level, random)


@attrs.define
class FastSpaceTable(SpaceTable):
    """A table with a space and ticks."""

    tick_rate = 4


@attrs.define
class FastSpaceArena(FastSpaceTable):
    """An arena with a space and ticks."""

    drop_in = True


class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")


@attrs.frozen
class Pillar:
    x: float
    y: float

    solid = Solid(radius=2)


@attrs.define
class Walker:
    x: float
    y: float
    seat: int
    hand: str = private()
    angle: float = 0


@attrs.frozen
class Spark:
    x: float
    y: float


@attrs.define
class ActionArena(FilledArena):
    """An arena with controls. Whoever is hit gives the shooter a chip."""

    tick_rate = 4
    controls_type = Pad

    space: Space = attrs.Factory(lambda: Space(40, 40, rewinds=Walker))
    walkers: dict[int, Walker] = attrs.Factory(dict)
    #: The seats that held their button in the last tick.
    firing: list[int] = attrs.Factory(list)

    def start(self):
        super().start()
        self.space.add(Pillar(20, 20))

    def joined(self, seat):
        super().joined(seat)
        self.walkers[seat] = self.space.add(
            Walker(10, 5 + 8 * seat, seat, self.hands[seat]), owner=seat
        )
        self.space.steer(seat, self.walkers[seat], speed=6, radius=1, aim="angle")

    def tick(self):
        super().tick()
        firing = [seat for seat in self.present if self.controls_at(seat).fire]
        for seat in firing:
            if seat not in self.firing:
                self.shoot(self.walkers[seat])
        self.firing = firing

    def shoot(self, walker):
        self.space.add(Spark(walker.x, walker.y), seconds=0.6)
        for target in self.space.near(walker.x, walker.y, 12, Walker, seen_by=walker.seat):
            if target is not walker:
                self.bet(target.seat)
                self.pass_stake(target.seat, walker.seat)
                self.collect(walker.seat)

    def see_off(self, seat):
        super().see_off(seat)
        self.space.remove(self.walkers.pop(seat))

    @classmethod
    def moves(cls, view):
        return super().moves(view["data"])

    @classmethod
    def bot(cls, view, level, random):
        if view["data"]["pot"] % 2:
            return Pad(move=(1, 0.5), fire=True)
        return super().bot(view["data"], level, random)


@attrs.define
class TeamActionArena(ActionArena):
    """An arena with controls and teams."""

    seats = range(2, 5)
    seat_teams = TEAMS
