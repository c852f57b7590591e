import unicodedata
from collections import Counter
from typing import Any

import attrs

from gamesrv.game import Element, Game, Grid, Level, Prompt, Random, Refused, Row, Text, Tile

THEMES = {
    "food": "café honey jalapeño noodle pickle pretzel crêpe waffle garlic mango popcorn soup",
    "animal": "beaver camel falcon gecko llama lobster moth otter panda sloth walrus zebra",
    "household": "attic blanket broom candle doorbell kettle ladder mirror pillow sofa sponge",
    "outdoors": "canyon cactus fog glacier island meadow puddle rainbow swamp thunder volcano",
    "travel": "anchor canoe compass ferry harbour passport rocket sledge suitcase tunnel",
    "party": "balloon banjo confetti costume disco juggler karaoke piñata trumpet wedding",
}
WORDS = {word: theme for theme, words in THEMES.items() for word in words.split()}
ROUNDS = 8


def plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@attrs.define
class Words(Game):
    """Hint at two words so that your team gets them, and the eavesdroppers do not.

    The speaker sees two secret words, and gives a clue of one word. Everyone else picks two,
    and each team scores for the secrets among its two favourites. Only the speaker's team-mates
    have the key, which rules out half the board, so the best clue is barely good enough.
    """

    display_name = "Overheard"
    seats = range(4, 9)
    seat_teams = ("Red", "Blue")
    board: list[str] = attrs.Factory(list)
    key: list[str] = attrs.Factory(list)  # The words still in. The first two are the secrets.
    picks: dict[int, list[str]] = attrs.Factory(dict)
    scores: Counter[str] = attrs.Factory(Counter)
    speaker: int = 0
    stage: str = "clue"
    clue: str = ""

    def start(self) -> None:
        team = self.members(self.team_at(self.turn))
        self.speaker, self.stage, self.clue = team[self.turn // 2 % len(team)], "clue", ""
        self.board = self.random.sample(list(WORDS), 12)
        self.key, self.picks = self.random.sample(self.board, 6), {s: [] for s in self.present}
        self.after(90, self.move_on, shown=True)

    def members(self, team: str) -> list[int]:
        return [seat for seat in self.present if self.team_at(seat) == team]

    def may_act(self, seat: int | None) -> bool:
        return seat in self.present and self.stage == ("clue" if seat == self.speaker else "guess")

    def all_are_done(self) -> bool:
        return all(len(self.picks[seat]) == 2 for seat in self.present if self.may_act(seat))

    def play(self, seat: int, text: str) -> None:
        if not self.may_act(seat):
            raise Refused("Wait for the others")
        if self.stage == "clue":
            if len(text.split()) != 1 or len(text) > 24 or not plain(text):
                raise Refused("A clue is one word, of 24 letters at most")
            if plain(text).startswith(tuple(map(plain, self.board))):
                raise Refused("That is too like a word on the board")
            self.stage, self.clue = "guess", text
            self.after(60, self.move_on, shown=True)
        elif word := next((word for word in self.board if plain(word) == plain(text)), None):
            own = self.picks[seat]
            self.picks[seat] = [w for w in own if w != word] if word in own else [*own[-1:], word]
            if self.all_are_done():
                self.move_on()
        else:
            raise Refused("Pick a word from the board, one at a time")

    def move_on(self) -> None:
        if self.stage != "reveal":
            self.stage = "reveal"
            for team in self.seat_teams:
                # One person outvotes any bots.
                weights = {seat: 1 if self.players[seat].bot else 4 for seat in self.members(team)}
                votes = Counter(word for s, n in weights.items() for word in self.picks[s] * n)
                self.scores[team] += sum(word in self.key[:2] for word, _ in votes.most_common(2))
            self.after(5, self.move_on, shown=True)
        elif self.turn + 1 < ROUNDS:
            self.turn += 1
            self.start()
        else:
            (team, most), (_, least) = self.scores.most_common()
            self.finish(team if most > least else (), f"{most} to {least} on points")

    def left(self, seat: int) -> None:
        if len(self.members(self.team_at(seat))) < 2:
            super().left(seat)
        elif self.stage != "reveal" and self.all_are_done():
            self.move_on()

    def heard_by(self, seat: int) -> list[int] | None:
        mates = [one for one in self.members(self.team_at(seat)) if one != self.speaker]
        return None if self.stage == "reveal" else [] if seat == self.speaker else mates

    def view(self, seat: int | None) -> Any:
        team = [] if seat in (None, self.speaker) else self.members(self.team_at(seat or 0))
        has_key = bool(team) and self.team_at(team[0]) == self.team_at(self.speaker)
        return {
            "board": self.board,
            "secrets": self.key[:2] if seat == self.speaker or self.stage == "reveal" else [],
            "key": sorted(self.key) if has_key else self.board,
            "votes": [word for one in team for word in self.picks[one]],
            "picks": [] if seat is None else self.picks[seat],
            "task": self.stage if self.may_act(seat) and not self.result else "",
            "clue": self.clue,
            "speaker": f"{self.players[self.speaker].name} speaks for {self.team_at(self.speaker)}",
            "tally": [self.scores["Red"], self.turn + 1, self.scores["Blue"]],
        }

    @classmethod
    def draw_screen(cls, view: Any) -> list[Element]:
        tiles = [Tile(word, word if view["task"] == "guess" else "") for word in view["board"]]
        for tile in tiles:
            tile.note = "✔" * view["votes"].count(tile.text)
            if tile.text in view["secrets"]:
                tile.colour, tile.note = "yellow", f"secret {tile.note}".strip()
            elif tile.text in view["picks"]:
                tile.colour, tile.note = "green", f"yours {tile.note}"
            elif tile.text not in view["key"]:
                tile.colour, tile.note, tile.input = "black", "out", ""
        (red, turn, blue), hint = view["tally"], Text("Pick two words" if view["task"] else "")
        count = Text(f"Round {turn} of {ROUNDS}", size="small")
        return [
            Row([Text(f"Red {red}", "red"), count, Text(f"Blue {blue}", "blue")]),
            Text(view["speaker"], size="small"),
            Text(f"“{view['clue'] or '…'}”", size="large"),
            Grid(tiles, 3),
            Prompt("One word for both secrets", "", ["shiny"]) if view["task"] == "clue" else hint,
        ]

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str | None:
        if view["task"] == "clue":
            return WORDS[view["secrets"][0]]
        free = [word for word in random.shuffled(view["key"]) if word not in view["picks"]]
        best = max(free, key=lambda word: (view["votes"].count(word), WORDS[word] == view["clue"]))
        return best if len(view["picks"]) < 2 else None
