"""What the server itself says in a world."""

from collections.abc import Iterable
from typing import Any, Literal

from gamesrv.engine.match import Match
from gamesrv.engine.record import named_teams, team_scores_in_words, verdict
from gamesrv.engine.rules import Rules, has_bot
from gamesrv.game import Game
from gamesrv.game.controls import how_to_send
from gamesrv.game.state import Result
from gamesrv.game.teams import teams_by_seat
from gamesrv.model.storage import MissedResult, Receipt
from gamesrv.protocol import events
from gamesrv.protocol.messages import EncodedEvent, json_line
from gamesrv.protocol.reasons import coded_reason
from gamesrv.protocol.sentences import Sentence, quote
from gamesrv.server.worlds.seats.lineup import team_at
from gamesrv.server.worlds.seats.seating import Seat, names_of

_LISTED_CONTROLS = 10
_PAUSED_HINT = (
    ". An input waits until it goes on, which is when everyone is back and has sent one, or the "
    "command: ready"
)
FAILED = Sentence("game_failed", "Sorry, the game has failed, and its world is closed")
_IDLE = "You have kept the others waiting, and now only watch"
#: The event for an idle player has the same form as one from a game's own `eject`.
IDLE = EncodedEvent(json_line({"event": "ejected", "text": _IDLE, "code": "idle"}), _IDLE)

#: The ways in which a seat is given up.
Leaving = Literal["left", "absent", "not_back", "never_back", "idle", "no_profile", "gave_way"]
_LEAVINGS: dict[Leaving, str] = {
    "left": "has left",
    "absent": "is not here",
    "not_back": "has not come back",
    "never_back": "cannot come back",
    "idle": "has kept the others waiting",
    "no_profile": "cannot play just now",
    "gave_way": "has made room",
}


def waiting(world: int, rules: Rules, missing: int, seats: Iterable[Seat]) -> Sentence:
    """What a table that is not yet full is told."""
    if missing <= 0:
        return Sentence("waiting", "Waiting for the others to arrive")
    bot = ", or type: bot" if has_bot(rules) else ""
    hint = f". A friend can type: join {world}{bot}"
    names = [seat.name for seat in seats]
    teams = [team_at(rules, seat.number) for seat in seats]
    if rules.seat_teams and names:
        sides = ", ".join(named_teams(names, teams, range(len(names))))
        choices = " or ".join(f"seat {team}" for team in dict.fromkeys(rules.seat_teams))
        hint += f". So far: {sides}. To choose a team, use: {choices}"
    return Sentence("waiting", f"Waiting for {missing} more", hint=hint)


def welcome_back(world: int, *, is_paused: bool) -> Sentence:
    """What someone who returns to their seat is told."""
    text = f"You are in your seat in world {world}"
    if is_paused:
        return Sentence("welcome_back", f"{text}. The match is paused", hint=_PAUSED_HINT)
    return Sentence("welcome_back", text)


def closing(rules: Rules) -> Sentence:
    """What a world says as it is killed. A game may have its own words for that."""
    if rules.closing_text == Game.closing_text:
        return Sentence("shut_down", rules.closing_text)
    return quote(rules.closing_text)


def joined(rules: Rules, seat: Seat) -> Sentence:
    team = team_at(rules, seat.number)
    text = f"{seat.name} has joined {team}".rstrip()
    return Sentence("joined", text, {"name": seat.name, "team": team})


def left(seats: list[Seat], how: Leaving) -> Sentence:
    names = [seat.name for seat in seats]
    return Sentence("left", f"{names_of(seats)} {_LEAVINGS[how]}", {"names": names, "how": how})


def controls(rules: Rules) -> str:
    """A line that lists a game's inputs, or "" if it declares none."""
    labels = []
    for control in rules.controls:
        if control.label.lower() == control.input.lower():
            labels.append(control.input)
        else:
            labels.append(f"{control.input} ({control.label})")
    return f"Inputs: {', '.join(labels)}" if labels else ""


def start(world: int, match: Match, terms: list[str], *, is_rated: bool) -> EncodedEvent:
    """The `start` event. `terms` are lines that the world's origin and tenure add to its hint."""
    rules = type(match.game)
    names = [player.name for player in match.state.players]
    teams = teams_by_seat(rules.seat_teams, len(names))
    text = ""
    advice = []
    # Someone who plays alone, and not against time, needs no introduction.
    if len(names) > 1 or match.next_due is not None:
        sides = " against ".join(named_teams(names, teams, range(len(teams))))
        text = f"The match begins: {sides or ', '.join(names)}"
        advice += terms
        advice.append("Send an input as a datagram, or with the command: play INPUT")
        if len(rules.controls) <= _LISTED_CONTROLS:
            advice.append(controls(rules))
        if rules.controls_type:
            advice.append(how_to_send(rules.controls_type))
    hint = "".join(f"\n{line}" for line in advice if line)
    return events.Start(text, world, names, is_rated, teams, hint=hint).encoded()


def missed(past: MissedResult) -> events.Result:
    """The `result` event for a match that ended while its reader was away."""
    names = past.names[: len(past.result.places)]
    text = f"While you were away, world {past.world} had a result. {verdict(names, past.result)}"
    lines = [text, *_ratings(names, past.receipt), f"That is record {past.receipt.record}"]
    return _result(". ".join(lines), past.world, names, past.result, past.receipt)


def had_result(
    text: str, world: int, game: str, names: list[str], outcome: Result, receipt: Receipt | None
) -> Sentence:
    """Tells of a result that is not on its reader's screen. It has a receipt once it is stored."""
    fields: dict[str, Any] = {
        "world": world,
        "game": game,
        "players": names[: len(outcome.places)],
        "winners": outcome.winners,
        "teams": outcome.teams,
    }
    if receipt:
        fields["record"] = receipt.record
        fields["ratings"] = receipt.ratings
    return Sentence("had_result", text, fields)


def _scores(names: list[str], outcome: Result) -> list[str]:
    """A line with the scores in the order of the places, or no line if the result has none."""
    if outcome.team_scores:
        return [f"Scores: {team_scores_in_words(outcome)}"]
    seats = [seat for seat, points in enumerate(outcome.scores) if points is not None]
    seats.sort(key=lambda seat: outcome.places[seat])
    listed = ", ".join(f"{names[seat]} {outcome.scores[seat]}" for seat in seats)
    return [f"Scores: {listed}"] if seats else []


def _ratings(names: list[str], receipt: Receipt) -> list[str]:
    changes = zip(names, receipt.ratings, strict=False)
    return [f"{name}: rating {before} to {after}" for name, (before, after) in changes]


def result(world: int, names: list[str], outcome: Result, receipt: Receipt) -> EncodedEvent:
    lines = [verdict(names, outcome), *_scores(names, outcome), *_ratings(names, receipt)]
    hint = f"\nThat is record {receipt.record}. Those still seated may use the command: rematch"
    return _result("\n".join(lines), world, names, outcome, receipt, hint).encoded()


def _result(
    text: str, world: int, names: list[str], outcome: Result, receipt: Receipt, hint: str = ""
) -> events.Result:
    reason = coded_reason(outcome.reason, names)
    return events.Result(
        text=text,
        hint=hint,
        code=reason.code,
        fields=reason.fields,
        world=world,
        winners=outcome.winners,
        places=outcome.places,
        reason=outcome.reason,
        players=names,
        record=receipt.record,
        ratings=receipt.ratings,
        teams=outcome.teams,
        scores=outcome.scores,
        team_scores=outcome.team_scores,
    )
