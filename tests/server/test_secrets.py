"""Secret leaks: two matches that differ only in a secret look the same to everyone else."""

import re

from gamesrv.server.worlds import spec
from tests.server.harness import ServerCase

SEED = "0123456789abcdef" * 2


class SecretLeaksTests(ServerCase):
    def overheard(self, run, act):
        """All that a rival and watchers get while seat 0 acts, by every way that there is."""
        self.sql("DELETE FROM worlds")
        self.sql("UPDATE counters SET value = 0 WHERE name = 'world'")
        self.restart()
        self.patch(spec, "fresh_seed", lambda: SEED)
        owner, rival, watcher = self.guests("owner rival watcher")
        token = rival.do("token")["token"]
        for client in rival, watcher:
            client.do("drawings", "on")
        owner.do("run", *run.split())
        watcher.do("watch", 1)
        for player in owner, rival:
            player.do("join", 1)
            player.do("ready")
        act(owner, self.game(1))
        self.wait(0.5)
        back, reader = self.program("resume", token), self.connect()
        nc = reader.shake_hands()
        reader.send("guest reader", "watch 1", "look", "world 1", "record 1", "replay 1")
        for client in back, watcher:
            for line in "look", "world 1", "worlds", "history *", "record 1", "replay 1":
                client.ask(*line.split())
        heard = [one.wire.value() for one in (rival, watcher, back, reader)] + nc.datagrams
        self.assertEqual(self.phase(1), "playing")
        self.assertNotIn(SEED.encode(), b"".join(heard))
        self.assertNotIn(owner.id.encode(), b"".join(heard))
        return [re.sub(rb"id \d+|" + token.encode(), b"", one) for one in heard]

    def assert_hidden(self, run, *acts):
        self.assertEqual(*(self.overheard(run, act) for act in acts))

    def sends(self, text):
        def act(owner, game):
            owner.do("play", text)
            self.assertEqual(owner.events("refused"), [])

        return act

    def test_a_pick_in_rps(self):
        self.assert_hidden("rps players=2", self.sends("r"), self.sends("p"))

    def test_a_pending_move_in_snake(self):
        self.assert_hidden("snake players=2", self.sends("down"), self.sends("right"))

    def test_a_hand_in_board(self):
        def holds(card):
            def act(owner, game):
                game.hands[0] = [card] * 3
                self.sends(f"pass {card}")(owner, game)

            return act

        self.assert_hidden("board", holds(1), holds(4))

    def test_the_pairs_to_come_in_puyo(self):
        def deals(source):
            def act(owner, game):
                self.assertNotEqual(game.pairs[0], game.pairs[9])
                game.pairs[5:] = [game.pairs[source]] * len(game.pairs[5:])

            return act

        self.assert_hidden("puyo players=2", deals(0), deals(9))

    def test_a_waiting_world_tells_nothing_of_its_deal(self):
        previews, deals = [], []
        for seed in "one", "two":
            owner, rival = self.guests("owner rival")
            self.seat(f"board seed={seed}", owner)
            previews.append(owner.last("state")["data"])
            rival.do("join", owner.session.world.id)
            deals.append(owner.last("state")["data"]["gems"])
            for player in owner, rival:
                player.do("leave")
                player.drop()
        self.assertEqual(*previews)
        self.assertNotEqual(*deals)
        self.assertNotIn(previews[0]["gems"], deals)

    def test_what_is_public_does_show(self):
        moves = [self.overheard("duel", self.sends(text)) for text in ("add 1", "add 2")]
        self.assertNotEqual(*moves)
