"""Rock, paper, scissors."""

from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused

NAMES = {"r": "rock", "p": "paper", "s": "scissors"}
LETTERS = {name: letter for letter, name in NAMES.items()}
BEATEN_BY = {"r": "p", "p": "s", "s": "r"}
MOST_ROUNDS_AT_ONCE = 64
WINNING_SCORE = 3
ROUND_SECONDS = 15
REMEMBERED_ROUNDS = 10


@attrs.define
class Rps(Game):
    """Rock, paper, scissors, against the server or a person.

    Alone, each letter r, p or s that you send is a round, for as long as you like.
    With players=2, the first to win 3 rounds wins, and each round lasts 15 seconds.
    """

    display_name = "Rock paper scissors"
    page_help = """
    Rock beats scissors, scissors beat paper, and paper beats rock. Choose a hand, or press
    R, P or S.

    Against a rival, the first to win 3 rounds wins, and each round lasts 15 seconds.
    Alone, you play the server for as long as you like.
    """
    version = "1"
    public_journal = True
    seats = range(1, 3)
    controls = tuple(Control(letter, name.title(), letter) for letter, name in NAMES.items())
    full_text = "Sorry, I already have an opponent..."

    #: The scores by seat. For someone who plays alone, the server counts as seat 1.
    scores: list[int] = attrs.Factory(lambda: [0, 0])
    picks: list[str] = attrs.Factory(lambda: ["", ""])
    #: The latest rounds, each as both seats' letters.
    rounds: list[str] = attrs.Factory(list)

    @property
    def alone(self) -> bool:
        return len(self.players) == 1

    def start(self) -> None:
        self.emit("welcome", "Welcome to Rock Paper Scissors!")
        if not self.alone:
            self.after(ROUND_SECONDS, self.time_out, shown=True)

    def play(self, seat: int, text: str) -> None:
        letters = "".join(LETTERS.get(word, word) for word in text.lower().split())
        if not letters or not set(letters) <= set(NAMES):
            raise Refused("Send r, p or s")
        if self.alone:
            self._play_the_server(letters)
        else:
            self._pick(seat, letters)

    def _play_the_server(self, letters: str) -> None:
        if len(letters) > MOST_ROUNDS_AT_ONCE:
            raise Refused(f"Send at most {MOST_ROUNDS_AT_ONCE} letters at once")
        for letter in letters:
            answer = self.random.choice("rps")
            self._score(letter + answer)
            outcome = "Tie!" if answer == letter else f"score: {self.scores[1]}-{self.scores[0]}"
            self.emit("round", f"{answer}{letter} {outcome}", picks=[letter, answer])

    def _pick(self, seat: int, letter: str) -> None:
        if len(letter) > 1:
            raise Refused("Send one letter a round: r, p or s")
        if self.picks[seat]:
            raise Refused("You have picked; wait for your opponent")
        self.picks[seat] = letter
        if not all(self.picks):
            return
        picks = self.picks
        self.picks = ["", ""]
        self._score("".join(picks))
        told = (
            f"{player.name}: {NAMES[pick]}"
            for player, pick in zip(self.players, picks, strict=True)
        )
        self.emit("round", ", ".join(told), picks=picks)
        if max(self.scores) == WINNING_SCORE:
            self.finish([self.scores.index(WINNING_SCORE)], f"{WINNING_SCORE}-{min(self.scores)}")
        else:
            self.after(ROUND_SECONDS, self.time_out, shown=True)

    def _score(self, picks: str) -> None:
        self.turn += 1
        self.rounds = [*self.rounds, picks][-REMEMBERED_ROUNDS:]
        for seat in 0, 1:
            if picks[seat] == BEATEN_BY[picks[1 - seat]]:
                self.scores[seat] += 1

    def time_out(self) -> None:
        self.finish([seat for seat in (0, 1) if self.picks[seat]], "time ran out")

    def left(self, seat: int) -> None:
        if not self.alone:
            super().left(seat)

    def view(self, seat: int | None) -> Any:
        own_pick = "" if seat is None else self.picks[seat]
        return {
            "seat": seat,
            "turn": self.turn,
            "names": [player.name for player in self.players],
            "scores": self.scores,
            "rounds": self.rounds,
            "picked": [bool(pick) for pick in self.picks],
            "pick": own_pick or None,
            "over": self.result is not None,
        }

    @classmethod
    def moves(cls, view: Any) -> Sequence[str]:
        if view["seat"] is None or view["pick"] or view["over"]:
            return []
        return list(NAMES)

    @classmethod
    def draw(cls, view: Any) -> str:
        if len(view["names"]) == 1:
            return ""
        first, second = view["names"]
        first_score, second_score = view["scores"]
        line = f"{first} {first_score}-{second_score} {second}."
        if cls.moves(view):
            return f"{line} Pick r, p or s."
        if view["pick"] and not view["over"]:
            return f"{line} You picked {NAMES[view['pick']]}."
        return line

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        """Easy repeats itself, normal is random, and hard punishes a favourite pick."""
        own = [picks[view["seat"]] for picks in view["rounds"]]
        theirs = [picks[1 - view["seat"]] for picks in view["rounds"]]
        # Easy and hard follow their habit two times in three.
        if own and level != "normal" and random.below(3) > 0:
            return str(own[-1]) if level == "easy" else BEATEN_BY[random.choice(theirs)]
        return random.choice("rps")
