"""A game with a screen, played by its text alone."""

from twisted.trial.unittest import SynchronousTestCase

from tests.process.case import TICTACTOE
from tests.support.launch import LineClient, RunningServer


def lines_up_to(client, text):
    lines = [client.line()]
    while text not in lines[-1]:
        lines.append(client.line())
    return lines


class TelnetTests(SynchronousTestCase):
    is_slow = True

    def test_tictactoe_is_won_by_sending_what_it_offers(self):
        with RunningServer("--game", TICTACTOE) as server:
            players = []
            for lines in ("guest ann", "run tictactoe"), ("guest bob",):
                players.append(player := LineClient(server.port))
                self.addCleanup(player.close)
                for line in "via tcp", *lines:
                    player.ask(line)
                player.send("join 1")
                lines_up_to(player, "ok")
            for turn in range(7):
                *shown, offer = lines_up_to(players[turn % 2], "Send one of: ")
                first = offer.removeprefix("Send one of: ").split(", ")[0]
                players[turn % 2].send(f"play {first}")
            self.assertEqual(shown[-4:], ["X O X", "O X O", "7 8 9", "Your move"])
            self.assertIn("ann (guest) won", lines_up_to(players[1], "three in a row")[-1])

    def test_a_move_without_play_is_suggested_whole(self):
        with RunningServer("--game", TICTACTOE) as server:
            player = LineClient(server.port)
            self.addCleanup(player.close)
            for line in "via tcp", "guest ann", "run tictactoe", "join 1", "put Cat b2":
                player.send(line)
            hint = lines_up_to(player, "Unknown")[-1].replace("_", " ")
            self.assertIn("use: play put Cat b2", hint)
