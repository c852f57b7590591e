"""Games that keep lambdas which Python 3.11 and later ones name and number differently."""

from collections import defaultdict

import attrs

from gamesrv.game import Control, Game


@attrs.define
class _Caller(Game):
    """Calls all that it keeps at each move, and ends after six."""

    controls = (Control("g", "Go", "go"),)
    kept: list = attrs.Factory(list)
    heard: list = attrs.Factory(list)

    def play(self, seat, text):
        self.turn += 1
        self.heard.append(self.answers())
        if self.turn == 6:
            self.finish([seat], self.heard[-1])

    def answers(self):
        return ", ".join(function() for function in self.kept)

    def view(self, seat):
        return {"heard": self.heard, "now": self.answers()}


@attrs.define
class Every(_Caller):
    """Keeps a lambda of every kind."""

    prices: dict = attrs.Factory(dict)

    def start(self):
        self.kept += [lambda: "inside" for _ in range(2)]
        self.kept.append(lambda: "outside")
        self.kept += [lambda: "left", lambda: "right"]
        outer = lambda: lambda: "nested"
        self.kept += [outer(), lambda: f"made {outer()()}"]
        self.kept += [(lambda: lambda: "nested inside")() for _ in range(1)]
        self.kept += {n: lambda n=n: f"default {n}" for n in range(2)}.values()
        self.kept += (lambda: "generated" for _ in range(1))
        self.prices = defaultdict(lambda: self.turn * 10)

        def local():
            return f"price {self.prices.default_factory()}"

        self.kept.append(local)


@attrs.define
class Sorter(_Caller):
    """The lambda in its comprehension is not kept."""

    def start(self):
        hands = [sorted(hand, key=lambda card: -card) for hand in ([1, 2], [3, 4])]
        self.heard.append(str(hands))
        self.kept.append(lambda: "after sorting")


@attrs.define
class Closer(_Caller):
    """Only its closure tells the kept lambda from the one in the comprehension."""

    def start(self):
        self.heard += [(lambda: "dropped")() for _ in range(1)]
        self.kept.append(lambda: f"turn {self.turn}")
