"""Chips that a game only moves are neither made nor lost, and no player can undo a change."""

from tests.promises.games import FIRST_CHIPS, Purse
from tests.promises.stage import ADMINS, GAMES
from tests.promises.users import player_id


class Chips:
    def __init__(self, stage):
        self._stage = stage
        #: By game and player id: the longest history of their purse that they have been shown.
        self._shown = {}
        #: By world: who had sat in its match, in the last view that anyone got.
        self._sitters = {}
        #: By world: the purses that its matches have held since the database last caught up.
        self._held = {}
        #: The purses that have expired. A seat that outlives one may be given a fresh one.
        self._expired = set()

    def check(self):
        stage = self._stage
        expired = {
            (game, player_id(key))
            for game, key in stage.before.profiles.keys() - stage.now.profiles.keys()
            if not stage.can_return(key)
        }
        self._expired |= expired
        purses = {
            (game, player_id(key)): Purse(**profile.data or {})
            for (game, key), profile in stage.now.profiles.items()
        }
        self._check_books(purses)
        for (game, key), profile in stage.before.profiles.items():
            self._held.setdefault(profile.world, set()).add((game, player_id(key)))
        for connection in stage.connections.values():
            for event in connection.events("state", "frame"):
                self._note_view(event)
        for whose in expired:
            self._shown.pop(whose, None)
        self._forget_what_may_be_lost()
        for (game, key), profile in stage.now.profiles.items():
            if profile.world is None:
                stored = purses[game, player_id(key)].history
                shown = self._shown.get((game, player_id(key)), [])
                assert _continues(stored, shown), (
                    f"{stage.name_of(key)} was shown the changes {shown} in {game}, "
                    f"but is left with {stored}"
                )
        if stage.is_caught_up:
            self._held = {}

    def _check_books(self, purses):
        """The stored purses agree at all times, since a match stores all of its own together.

        Dealings with bots, and with people whose purses are gone, have no other side to compare.
        """
        names = {player_id(one.key): one.name for one in self._stage.people.values() if one.key}
        for (game, owner), purse in purses.items():
            whose = f"The {game} purse of {names.get(owner)}"
            assert "practice" not in purse.history, f"{whose} was stored by a seeded world"
            due = FIRST_CHIPS + sum(purse.dealings.values())
            assert purse.chips == due, f"{whose} has {purse.chips} chips, and should have {due}"
            for other, gained in purse.dealings.items():
                both = {(game, owner), (game, other)}
                if (game, other) in purses and not both & self._expired:
                    lost = -purses[game, other].dealings.get(owner, 0)
                    assert gained == lost, (
                        f"{whose} has gained {gained} from {names.get(other)}, who has lost {lost}"
                    )

    def _note_view(self, event):
        if "world" in event:
            self._sitters[event["world"]] = event["data"]["sitters"]
        purse = event["data"].get("purse")
        # After a bug, profiles go back to the latest moment that can be settled.
        if not (purse and purse["counts"] and purse["can_be_settled"]):
            return
        whose = purse["game"], purse["owner"]
        earlier = self._shown.get(whose, [])
        # Two connections' views of one step may be read in either order.
        shorter, longer = sorted([earlier, purse["history"]], key=len)
        assert _continues(longer, shorter), (
            f"A player who was shown the changes {earlier} is now shown {purse['history']}"
        )
        self._shown[whose] = longer

    def _forget_what_may_be_lost(self):
        stage = self._stage
        if "killed" in stage.restarts:
            # A game with ticks shows frames that are ahead of the disk.
            for game, owner in list(self._shown):
                if GAMES[game].tick_rate:
                    del self._shown[game, owner]
        for act in stage.acts:
            if act.verb == "kill" and act.person.name in ADMINS and act.may_have_worked:
                world = int(act.args[0])
                # An admin who has not played in a match may void it.
                if player_id(act.person.key) not in self._sitters.get(world, []):
                    for whose in self._held.get(world, ()):
                        self._shown.pop(whose, None)


def _continues(history, earlier):
    return history[: len(earlier)] == earlier
