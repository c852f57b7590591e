import subprocess

from gamesrv.bots.player import let_play
from gamesrv.client import lobby
from tests.client.fixtures import ANY_MOVE, EXAMPLES, GAMESRV, PATIENCE, ServerTestCase
from tests.support.launch import HOST, free_port
from tests.waiting import until

SNAKE_BOT = EXAMPLES / "snake_bot.py"


class BotTests(ServerTestCase):
    def bot(self, *words, **keys):
        return self.gamesrv("bot", *words, *self.at_server, **keys)

    def test_the_example_is_short_and_plays_the_servers_bot_twice(self):
        self.assertLessEqual(len(SNAKE_BOT.read_text().splitlines()), 15)
        output = self.bot("snake", SNAKE_BOT, "-o", "pace=0", "--level=easy", "--matches=2")
        self.assertIn("snake_bot (guest), easy bot", output)
        self.assertEqual(output.count("crashed"), 2)
        self.assertNotIn("Refused", output)

    def test_the_example_in_javascript_plays_two_matches(self):
        words = "-o", "pace=0", "-o", "timeout=60", "--level=easy", "--matches=2"
        output = self.bot("snake", f"node {SNAKE_BOT.with_suffix('.mjs')}", *words)
        self.assertIn("snake_bot (guest), easy bot", output)
        self.assertEqual(output.count("crashed"), 2)

    def test_a_command_that_dies_is_named_with_its_log(self):
        output = self.bot("snake", "sh -c 'echo oops >&2; exit 3'", status=1)
        self.assertIn("oops", output)
        self.assertIn("ended its process, with status 3", output)

    def test_a_bot_runs_in_its_own_folder(self):
        (self.folder / "ann").mkdir()
        self.write(**{"ann/bot": "open('book.py')\n" + ANY_MOVE, "ann/book": ""})
        self.assertIn("ann (guest)", self.bot("tictactoe", "ann"))

    def test_the_level_holds_however_the_bot_is_seated(self):
        client = self.guest()
        snake = lobby.find_game(client, "snake")
        for options, level in (["players=1"], "hard"), (["level=easy"], "easy"):
            lobby.host(client, snake, options, bots="hard")
            self.assertIn(f"{level} bot", client.world["seats"][1]["name"])

    def test_two_bots_meet_in_the_queue_one_with_an_account(self):
        words = ["board", *self.write(any=ANY_MOVE), "--queue"]
        command = [*GAMESRV, "bot", *words, *self.at_server]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as other:
            self.addCleanup(other.kill)
            output = self.bot(*words, "--register", "fay", GAMESRV_PASSWORD="a long secret")
            self.assertEqual(other.wait(PATIENCE), 0)
        self.assertRegex(output, "fay is in the queue(?s:.*)(won|A draw)")

    def test_a_bot_that_raises_shows_its_traceback_and_gives_up(self):
        rival = self.guest()
        world = lobby.host(rival, lobby.find_game(rival, "snake"), ["timeout=600"])
        rival.request("ready")
        output = self.bot(world, *self.write(bad="def bot(view):\n    1 / 0"), status=1)
        self.assertIn('bad.py", line 2', output)
        self.assertNotIn("bot_file.py", output)
        self.assertEqual(self.event(rival, "result")["winners"], [0])

    def test_in_puyo_it_is_asked_once_a_pair_with_its_own_view(self):
        client, turns = self.guest(drawings=True), []

        def bot(view, moves):
            turns.append(view["sides"][view["seat"]]["turn"])
            return moves[len(turns)]

        lobby.host(client, lobby.find_game(client, "puyo"), [], bots="easy")
        for event in let_play(client, bot):
            if len(turns) == 3 or event["event"] == "result":
                break
        # On a loaded machine, a pair may fall unseen.
        self.assertEqual(turns, sorted(set(turns)))
        self.assertEqual(len(turns), 3)

    def test_in_real_time_a_state_from_before_its_move_is_not_answered(self):
        client, turns = self.guest(drawings=True), []

        def bot(view, moves):
            turns.append(view["sides"][view["seat"]]["turn"])
            # As when the answer to a `look` arrives late, with a later tick.
            tick = client.picture.tick

            def has_ticked():
                client.request("look")
                return client.picture.tick != tick

            until(has_ticked)
            client.request("look")
            return "D"

        lobby.host(client, lobby.find_game(client, "puyo"), [], bots="easy")
        for event in let_play(client, bot):
            if len(turns) == 2 or event["event"] == "result":
                break
        self.assertLess(*turns)

    def test_bad_arguments(self):
        [good, empty] = self.write(good=ANY_MOVE, empty="")
        for words, problem in [
            (["chess", good], "no game chess; it has board"),
            (["99999", good], "Unknown world"),
            (["snake", "missing.py"], "missing.py does not exist"),
            (["snake", empty], "no function called bot"),
            (["snake", empty, "--memory=500"], "no function called bot"),
            (["snake", good, "--forever"], "needs --queue"),
            (["snake", good, "-o", "walls=lots"], "Invalid option walls"),
            (["snake", good, "--user", "nobody"], "GAMESRV_PASSWORD"),
            (["snake", good, "--ca", "missing.pem"], "Cannot use the certificate"),
            (["snake", good, "--server", f"{HOST}:{free_port()}"], "twistd -n gamesrv"),
        ]:
            self.assert_refused(["bot", *self.at_server, *words], problem)
