"""Small games that do on demand what the server must cope with."""

import attrs

from gamesrv.game import Control, Game, Options, Refused, shared_part


@attrs.define
class Duel(Game):
    """Anyone may move at any time. Ten quiet seconds are a draw."""

    version = "1"
    public_journal = True
    seats = range(2, 5)
    controls = (Control("a", "add", "add"),)

    moves_made: list[str] = attrs.Factory(list)

    def start(self):
        self.after(10, self.time_out, shown=True)

    def play(self, seat, text):
        verb, _, other = text.partition(" ")
        if verb == "win":
            self.finish([seat], "said so")
        elif verb == "eject" and int(other) in self.present:
            self.eject(int(other), "You are out")
        elif verb == "boom":
            raise ZeroDivisionError
        elif verb == "shout":
            self.emit("shout", "é" * 1000 + "\n" + "line\n" * 400 + "end")
        elif verb != "add":
            raise Refused("Send add or win")
        self.turn += 1
        self.moves_made.append(f"{seat}:{text}")

    def time_out(self):
        self.finish([], "time ran out")

    def view(self, seat):
        return self.moves_made

    @classmethod
    def draw(cls, view):
        return f"moves {' '.join(view)}".strip()

    @classmethod
    def bot_delay(cls, view, level):
        return 2


@attrs.define
class Secret(Duel):
    """Its seed and inputs are never told."""

    version = "1"
    secret = True


@attrs.define
class Botless(Game):
    """For two or three people."""

    version = "1"
    seats = range(2, 4)


@attrs.define
class Solo(Game):
    """For one."""

    version = "1"
    seats = 1


@attrs.define
class Plaza(Game):
    """People come and go while it ticks."""

    version = "1"
    seats = range(1, 4)
    drop_in = True
    tick_rate = 10
    controls = (Control("a", "add", "add"),)

    ticks: int = 0
    total: int = 0
    padding: str = ""
    is_frozen: bool = False

    def joined(self, seat):
        if self.players[seat].name.startswith("unwelcome") and len(self.players) > 1:
            raise Refused("Not you")

    def play(self, seat, text):
        if text == "win":
            self.finish([seat], "said so")
        elif text == "out":
            self.eject(seat, "As you wish")
        self.total += 1
        self.padding = "x" * 2000 if text == "grow" else ""
        self.is_frozen = text == "freeze"

    def tick(self):
        self.ticks += 1

    def view(self, seat):
        return {"ticks": self.ticks, "total": self.total, "padding": self.padding}

    def frame(self):
        return None if self.is_frozen else self.view(None)


@attrs.define
class Race(Plaza):
    """It ticks, and nobody drops in."""

    seats = range(2, 7)
    drop_in = False
    rotate_seats = True


@attrs.define
class Meadow(Plaza):
    """Large views that change a little, with a secret for each team. `storm` changes them much."""

    tick_rate = 30
    frame = Game.frame

    grass: list[int] = attrs.Factory(lambda: list(range(1000, 2000)))

    def play(self, seat, text):
        self.total += 1
        if text == "storm":
            self.grass = [self.random.below(10**6) for _ in self.grass]

    def tick(self):
        self.ticks += 1
        self.grass[self.random.below(1000)] = self.ticks

    @shared_part
    def field(self, team):
        return {"secret": f"of team {team}" * 9, "grass": self.grass}

    def view(self, seat):
        return {"ticks": self.ticks, "total": self.total, "field": self.field(seat and seat % 2)}


@attrs.define
class Talk(Duel):
    """It has no clock."""

    seats = range(2, 7)

    def start(self):
        pass


@attrs.define
class Lounge(Talk):
    """People come and go, and it has no ticks."""

    drop_in = True


@attrs.define
class Quorum(Talk):
    """It plays on while two are left."""

    def left(self, seat):
        if len(self.present) < 2:
            self.finish(self.present, "too few are left")


@attrs.define
class Party(Talk):
    """For four. It notes who is away, and waits long for them."""

    seats = 4
    seat_time = 120

    heard: list[str] = attrs.Factory(list)

    def connection_lost(self, seat):
        self.heard.append(f"-{seat}")

    def connection_back(self, seat):
        self.heard.append(f"+{seat}")

    def view(self, seat):
        return self.heard

    draw = vars(Game)["draw"]


@attrs.frozen(kw_only=True)
class FragileOptions(Options):
    fails: str = ""


@attrs.define
class Fragile(Game):
    """Raises in the method that `fails=` names."""

    version = "1"
    tick_rate = 10
    seats = 3
    default_players = 2

    options: FragileOptions
    kept: int = 0

    def _check(self, method):
        if self.options.fails == method:
            raise ZeroDivisionError(method)

    def start(self):
        self._check("start")
        self.after(0.5, self.ring)

    def joined(self, seat):
        self._check("joined")

    def play(self, seat, text):
        self._check("play")

    def tick(self):
        self._check("tick")
        if self.options.fails == "snapshot":
            self.kept = (seat for seat in self.present)

    def ring(self):
        self._check("timer")

    def left(self, seat):
        self._check("left")
        super().left(seat)

    def summary(self):
        self._check("summary")

    def turn_for(self, seat):
        self._check("turn_for")
        return 0

    def view(self, seat):
        self._check("view")
        return object() if self.options.fails == "encoding" else self.options.fails

    @classmethod
    def draw(cls, view):
        return str(1 / (view != "draw"))

    @classmethod
    def moves(cls, view):
        return [str(1 / (view != "moves"))]

    @classmethod
    def bot(cls, view, level, random):
        return str(1 / (view != "bot"))


@attrs.define
class Tug(Duel):
    """Red against Blue. Each team talks among itself, until told otherwise."""

    version = "1"
    seats = range(2, 7)
    default_players = 4
    seat_teams = ("Red", "Blue")
    rotate_seats = True

    talk: str = "team"

    def play(self, seat, text):
        if text.startswith("talk "):
            self.talk = text.removeprefix("talk ")
        else:
            super().play(seat, text)

    def heard_by(self, seat):
        mates = [one for one in self.present if self.team_at(one) == self.team_at(seat)]
        return {"team": mates, "open": None, "hush": [], "first": [0]}[self.talk]


@attrs.define
class Relay(Game):
    """Pairs who sit side by side, with no bot."""

    version = "1"
    seats = range(4, 7)
    seat_teams = ("Red", "Red", "Blue", "Blue", "Red", "Blue")
    rotate_seats = True

    def play(self, seat, text):
        self.finish([seat], "said so")


@attrs.define
class Scrum(Plaza):
    """An arena with teams, which falls silent after its tenth tick."""

    version = "1"
    seats = range(1, 7)
    seat_teams = ("Red", "Blue")

    def heard_by(self, seat):
        return None if self.ticks < 10 else []
