"""`Game`, the class that an author subclasses, with its options and controls.

A game is an attrs class. Its typed fields are its whole state, and each has a default. It does no
I/O, reads no clock and draws chance from `self.random` alone, so that a match can be replayed, and
recovered after a crash, from its seed and its inputs.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, SupportsFloat, cast

import attrs
import msgspec

from gamesrv.game.chance import Random
from gamesrv.game.controls import Controls, not_understood, simple_inputs, with_values
from gamesrv.game.declarations import FewestSeats, fill_in_names, take_options_by_keyword
from gamesrv.game.encoding import without_numpy
from gamesrv.game.in_match import InMatch, given_out
from gamesrv.game.scores import (
    HIGHEST_SCORE,
    places_by_score,
    scores_by_seat,
    scores_by_team,
    winners_by_place,
)
from gamesrv.game.screen import Element, moves_of
from gamesrv.game.screen_text import text_of
from gamesrv.game.seat_controls import Values
from gamesrv.game.state import (
    Event,
    Level,
    Player,
    Result,
    Timer,
    sendable,
)
from gamesrv.game.teams import for_teams, teams_by_seat
from gamesrv.protocol import events

# A timer that sets itself again must not hold time still for ever.
_SHORTEST_TIMER = 0.001


class Refused(Exception):
    """Turns an input or a late joiner away with a reason. Raise it before changing anything."""


@attrs.frozen
class Control:
    """An input that gets a button, a key and a line of help."""

    #: A character, or a name such as "ArrowUp", as in the DOM's `KeyboardEvent.key`.
    key: str
    label: str
    input: str


@attrs.frozen(kw_only=True)
class Options:
    """What `run` takes as key=value. Subclass it to add typed options with defaults."""

    #: How many people. Bots fill any other seats that the game needs.
    players: Annotated[int, msgspec.Meta(ge=1)]
    level: Level = "normal"


@attrs.define(kw_only=True)
class Game(InMatch):
    """The rules of a game, and the state of one match of it.

    Subclass it with `@attrs.define`, set the class variables that differ, and override the methods
    that you need. A seat is a player's number, counting from 0. Your class's docstring is the
    game's help, and its first line is the summary.
    """

    # What a game declares.

    #: The game's name in commands such as `run`. By default, the class's name in lower case.
    name: ClassVar[str] = ""
    #: The game's title, for people. By default, its name as words: "Tic tac toe" for TicTacToe.
    display_name: ClassVar[str] = ""
    #: Help for the web page, where nobody types moves. By default, the docstring.
    page_help: ClassVar[str] = ""
    #: A match stays with the code that it began under. If you set a version, live matches move
    #: to newer code that has the same version, provided that their state fits it exactly.
    version: ClassVar[str] = ""
    #: How many players a match has: a number, or a range such as range(2, 7).
    seats: ClassVar[int | range] = 2
    #: Each seat's team, repeated as far as needed: ("Red", "Blue") alternates.
    seat_teams: ClassVar[Sequence[str]] = ()
    #: The default of `players=`, which counts people. By default, the fewest seats.
    default_players: ClassVar[int | None] = cast(int, FewestSeats())
    #: Whether people may join a running match, up to the most seats.
    drop_in: ClassVar[bool] = False
    #: Bots fill a match up to so many seats. In a drop-in game, they give way to people.
    fill_with_bots: ClassVar[int] = 0
    #: The seconds that a dropped connection keeps its seat. By default, the server's setting.
    seat_time: ClassVar[float | None] = None
    #: Whether everyone moves down a seat for a rematch, so that another player begins.
    rotate_seats: ClassVar[bool] = False
    #: Whether seats last for as long as the match, which goes on with nobody connected.
    by_correspondence: ClassVar[bool] = False
    #: An attrs class for what each person keeps between matches, as `self.players[seat].profile`.
    profile_type: ClassVar[type | None] = None
    #: Ticks a second. With 0, only inputs and timers move the game.
    tick_rate: ClassVar[int] = 0
    #: With ticks: how often, in seconds, bots and text players are shown their view.
    #: With None, only when the game calls `show`.
    #: In a game with a space, text players get at most one such view a second.
    show_every: ClassVar[float | None] = 1.0
    #: Whether anyone may read a finished match's seed and inputs. A subclass must say so again.
    public_journal: ClassVar[bool] = False
    #: Whether a finished match's replay is withheld, as well as its seed and inputs.
    secret: ClassVar[bool] = False
    #: The inputs that get a button, a key and a line of help.
    controls: ClassVar[Sequence[Control]] = ()
    #: A subclass of `gamesrv.action.Controls`, with a stick, an aim and buttons for `controls_at`.
    controls_type: ClassVar[type[Controls] | None] = None
    #: A `gamesrv.action.Display`, with the camera, background and overlay of a space's picture.
    space_display: ClassVar[Any] = None
    #: What someone is told who asks for a seat when none is free.
    full_text: ClassVar[str] = "Sorry, there is no free seat here. You can still watch."
    #: What those in a world are told when it is killed.
    closing_text: ClassVar[str] = "Sorry, the game is shutting down"

    #: Declare this again with your own subclass of Options to take more.
    options: Options
    #: Add 1 to this as each turn passes. A program's move for an earlier turn is then refused.
    turn: int = 0

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        fill_in_names(cls)
        take_options_by_keyword(cls)

    # What a game overrides, where it needs to.

    def start(self) -> None:
        """Set up a new match. `joined` is then called for each seat."""

    def joined(self, seat: int) -> None:
        """Someone has taken a seat. In a drop-in game, it may be one that another has left."""

    def play(self, seat: int, text: str) -> None:
        """Act on an input, which has no spaces around it, or raise Refused."""
        if self.controls_type:
            raise Refused(not_understood(self.controls_type))
        raise Refused("This game takes no input")

    def tick(self) -> None:
        """Move the game on by one tick. This is called `tick_rate` times a second."""

    def left(self, seat: int) -> None:
        """Someone has given up. By default their rivals win, unless this is a drop-in game."""
        if self.drop_in:
            return
        winners = self._rivals_of(seat, *self._leaving) if self.seat_teams else self.present
        self.finish(winners, f"{self.players[seat].name} gave up")

    def connection_lost(self, seat: int) -> None:
        """Someone is disconnected, but still has their seat."""

    def connection_back(self, seat: int) -> None:
        """Someone who was disconnected has returned. If they never do, `left` is called instead."""

    def view(self, seat: int | None) -> Any:
        """What a seat, or with None a watcher, may see, as data that JSON can hold.

        By default it is empty. In a game with a space, it is by default the `frame`.
        """
        picture = self.frame() if self._gamesrv_has_space else None
        return {} if picture is None else picture

    def frame(self) -> Any:
        """One public view for everyone after a tick, or None if nothing has changed.

        Unless a game overrides this, each seat gets its own `view` after every tick, which costs
        more.
        """

    def turn_for(self, seat: int) -> int:
        """The turn that a seat's next input answers, if seats do not share one count."""
        return self.turn

    def heard_by(self, seat: int) -> Iterable[int] | None:
        """The seats that hear this seat's chat now, or None for everyone, watchers too."""
        return None

    def summary(self) -> Any:
        """What the match's record shows to all who may read it. By default, a watcher's view."""
        return self.view(None)

    # The class methods get only a view, as a client decodes it, so they cannot give a secret away.

    @classmethod
    def draw_screen(cls, view: Any) -> Sequence[Element] | None:
        """The view as elements, from the top down, or None if the game has no screen.

        A game with a screen needs no `draw` or `moves`, since their defaults read the screen.
        """
        return None

    @classmethod
    def draw(cls, view: Any) -> str:
        """The view as text for a person, with a hint of what to type."""
        screen = cls.draw_screen(view)
        if screen is not None:
            return text_of(screen, cls._moves_on(screen))
        return msgspec.json.encode(view).decode()

    @classmethod
    def moves(cls, view: Any) -> Sequence[str]:
        """The inputs that make sense now. There are none when the seat must wait.

        By default they are the inputs on the screen, or the controls if there is no screen.
        """
        screen = cls.draw_screen(view)
        if screen is not None:
            return cls._moves_on(screen)
        return cls._inputs_of_controls()

    @classmethod
    def _inputs_of_controls(cls) -> list[str]:
        inputs = [control.input for control in cls.controls]
        return inputs + simple_inputs(cls.controls_type) if cls.controls_type else inputs

    @classmethod
    def _moves_on(cls, screen: Sequence[Element]) -> list[str]:
        """The inputs that a player is offered along with this screen."""
        moves = moves_of(screen)
        if cls.tick_rate:
            # Only with ticks does the page put the controls' buttons under a screen.
            moves += [input for input in cls._inputs_of_controls() if input not in moves]
        return moves

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str | Controls | None:
        """Choose a bot's input, or None to wait. By default, it is any of the `moves`.

        This is called whenever the bot is shown a view that has moves.
        """
        return random.choice(cls.moves(view))

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        """The seconds that a bot lets pass, thinking included, before its input lands."""
        return 0 if cls.controls_type else 0.5

    # What a game uses.

    @property
    def players(self) -> Sequence[Player]:
        """The players by seat, including those who have left."""
        return self._match_state.players[:]

    @property
    def present(self) -> list[int]:
        """The seats whose players have not left."""
        return [seat for seat, player in enumerate(self._match_state.players) if player.present]

    def team_at(self, seat: int) -> str:
        """The name of a seat's team."""
        return self.seat_teams[seat % len(self.seat_teams)]

    def controls_at(self, seat: int) -> Any:
        """A seat's stick, aim and buttons in this tick, as an instance of `controls_type`."""
        if not self.controls_type:
            raise TypeError("controls_at() needs the game to have a controls_type")
        state = self._match_state
        if state.controls and seat in state.controls:
            return with_values(self.controls_type, state.controls[seat].read)
        if seat not in range(len(state.players)):
            raise ValueError(f"controls_at() takes a seat of this match, not {seat!r}")
        return with_values(self.controls_type, Values())

    def _rivals_of(self, *seats: int) -> list[int]:
        """The present seats that are neither among these seats nor on a team with one of them."""
        count = len(self.players)
        # Without teams, each seat is a side of its own.
        sides = teams_by_seat(self.seat_teams, count) or range(count)
        # A negative seat stands for nobody.
        their_sides = [sides[seat] for seat in seats if seat >= 0]
        return [seat for seat in self.present if sides[seat] not in their_sides]

    @property
    def random(self) -> Random:
        """The match's source of chance. Python's `random` module would break replays."""
        return self._match_state.random

    @property
    def now(self) -> float:
        """Seconds of match time, which stands still while the server does."""
        return self._match_state.now

    @property
    def result(self) -> Result | None:
        """How the match ended, or None while it goes on."""
        return self._match_state.result

    def after(
        self, seconds: float, method: Callable[..., None], *args: int | str, shown: bool = False
    ) -> None:
        """Call one of this game's methods with `args` after so many seconds of match time.

        This replaces any timer for the same method and arguments. A `shown` timer is a turn clock,
        which clients count down.
        """
        if getattr(self, method.__name__, None) != method:
            raise TypeError("after() takes a method of the game, since timers are stored by name")
        if math.isnan(seconds):
            raise ValueError("after() takes a number of seconds, not nan")
        self.cancel(method, *args)
        if seconds == math.inf:
            return
        due = round(self.now + max(float(seconds), _SHORTEST_TIMER), 6)
        timers = (*self._match_state.timers, Timer(due, method.__name__, args, bool(shown)))
        self._match_state.timers = tuple(sorted(timers, key=lambda timer: timer.due))

    def cancel(self, method: Callable[..., None], *args: int | str) -> None:
        """Cancel any timer that `after` has set for this method and these arguments."""
        state = self._match_state
        call = (method.__name__, args)
        state.timers = tuple(timer for timer in state.timers if (timer.method, timer.args) != call)

    def emit(
        self, event: str, text: str = "", *, to: int | Iterable[int] | None = None, **data: Any
    ) -> None:
        """Send an event to everyone, or only to the seat or seats in `to`.

        Programs get its name and `data`, and people read its `text`.
        """
        if event in events.NAMES:
            raise ValueError(f"The event name {event!r} is the server's own")
        to = without_numpy(to)
        seats: tuple[int, ...] | None
        if to is None:
            seats = None
        elif isinstance(to, int):
            seats = (to,)
        else:
            seats = tuple(to)
        json = sendable(given_out(self, {"event": event, **data, "text": text}), "An event")
        self._untold().events.append(Event(json, str(text), seats))

    def show(self, *seats: int | None) -> None:
        """Show the text players and bots in these seats their view now. No seats means everyone.

        Only a game with ticks needs this. None stands for the watchers.
        """
        news = self._untold()
        seats = seats or (*self.present, None)
        news.shown += seats
        if self._gamesrv_has_space:
            news.changed = news.changed.union(seats)

    def eject(self, seat: int, text: str) -> None:
        """Take a seat from its player, with a reason. `left` is not called."""
        self._match_state.remove(seat)
        self.emit("ejected", text, to=seat)
        self._untold().ejected.append(seat)

    def post_score(self, seat: int, points: float) -> None:
        """Offer a score to the game's leaderboard, which keeps each person's highest.

        A score is a number from -2**53 to 2**53, beyond which a float loses whole numbers. Anything
        else raises ValueError, so a game whose scores grow without end must cap them.
        """
        if seat not in range(len(self.players)):
            raise ValueError(f"post_score() takes a seat of this match first, not {seat!r}")
        if not (isinstance(points, SupportsFloat) and abs(points) <= HIGHEST_SCORE):
            raise ValueError(f"post_score() takes a number within ±{HIGHEST_SCORE}, not {points!r}")
        player_id = self._match_state.players[seat].id
        # A bot has no id, and its scores are not kept.
        if player_id:
            score = (player_id, float(points))
            self._untold().scores += (score,)

    def finish(
        self,
        winners: Iterable[int] | str = (),
        reason: str = "",
        *,
        places: Sequence[int] | None = None,
        scores: Mapping[int, float] | Mapping[str, float] | None = None,
    ) -> None:
        """End the match, with these seats as its winners. With no winners, it is a draw.

        To rank the players, give `scores` instead, as points by seat or by team's name. The highest
        comes first, and points by seat are added up for each team. Or give `places`: each seat's
        place, counting from 1. The standings show the scores, even if `winners` or `places` decide
        the match.

        A seat wins for its whole team, and `winners` may also be a team's name. Only the first call
        sets the result.
        """
        seats = range(len(self.players))
        teams = teams_by_seat(self.seat_teams, len(seats))
        if isinstance(winners, str):
            if winners and winners not in self.seat_teams:
                raise ValueError(f"finish() takes seats, or a team's name, not {winners!r}")
            winners = [seat for seat, team in enumerate(teams) if team == winners]
        won = sorted(set(map(without_numpy, winners)))
        team_points = scores_by_team(scores, self.seat_teams)
        points = [] if scores is None or team_points else scores_by_seat(scores, len(seats))
        if places is None and (points or team_points):
            places = places_by_score(points, team_points, teams, won)
            won = won or winners_by_place(places, self.present)
        elif places is None:
            places = [2 if won and seat not in won else 1 for seat in seats]
        elif len(set(places)) > 1:
            won = [seat for seat, place in enumerate(places) if place == min(places)]
        if len(places) != len(seats) or not all(seat in seats for seat in won):
            raise ValueError("finish() takes seats of this match, or one place for each seat")
        result = Result(
            won,
            list(map(without_numpy, places)),
            without_numpy(reason),
            scores=points,
            team_scores=team_points,
        )
        if teams:
            result = for_teams(result, teams, self.present)
        if not self.result:
            self._match_state.result = result
        self._match_state.timers = ()
        # The host looks for a result only when there is news.
        self._untold()
