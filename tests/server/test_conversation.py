"""The text and JSON protocols, line by line."""

import json

from gamesrv.server.commands.registry import COMMANDS, Needs
from tests.server.harness import GAMES, PASSWORD, ServerCase


def example(command):
    """Its required arguments, filled in."""
    return ["1" for parameter in command.parameters if parameter[0] == "<"]


class ReferenceTests(ServerCase):
    def test_the_reference_conversation(self):
        self.connect().send("register mario Its-aMe")
        self.connect().send("register luigi OkeyDokey")
        mario = self.connect()
        self.assertEqual(mario.send("auth mario Its-aMe"), ["ok"])
        self.assertEqual(mario.send(*["run rps"] * 10), [f"world {n}" for n in range(1, 11)])
        self.assertEqual(mario.send("kill 3", "kill 4", "kill 6", "kill 9"), ["ok"] * 4)
        self.assertEqual(mario.send("worlds"), [f"world {n};rps" for n in (1, 2, 5, 7, 8, 10)])
        mario.shake_hands()
        self.assertEqual(mario.send("join 1"), ["ok"])

        luigi = self.connect()
        self.assertEqual(luigi.send("auth luigi OkeyDokey"), ["ok"])
        self.assertEqual(luigi.send("join 1"), ["err UDP_handshake_required"])
        nc = luigi.shake_hands()
        self.assertEqual(luigi.send("join 1"), ["ok"])
        self.assertEqual(nc.lines(), ["Sorry, I already have an opponent..."])
        self.assertEqual(luigi.send("join 2"), ["ok"])
        self.assertEqual(nc.lines(), ["Welcome to Rock Paper Scissors!"])
        rounds = nc.send("rsppsrrrps")
        self.assertEqual("".join(line[1] for line in rounds), "rsppsrrrps")
        for line in rounds:
            self.assertRegex(line, r"^(([rps])\2 Tie!|[rps]{2} score: \d+-\d+)$")
        self.assertEqual(luigi.send("kill 2"), ["ok"])
        self.assertEqual(nc.lines(), ["Sorry, the game is shutting down"])
        self.assertEqual(mario.lines(), [])


class TextTests(ServerCase):
    def test_the_session_id(self):
        client = self.connect()
        self.assertRegex(client.greeting, r"^id [1-9]\d{17,18}$")
        self.assertLess(int(client.id), 2**63)
        self.assertEqual(client.send("ID", "", "  "), [client.greeting])
        self.assertNotEqual(self.connect().id, client.id)

    def test_join_tests_its_errors_in_order(self):
        client = self.connect()
        self.assertEqual(client.send("join"), ["err Not_authenticated"])
        self.assertEqual(client.send("guest a", "join"), ["ok", "err UDP_handshake_required"])
        self.assertEqual(client.send("via tcp", "join"), ["ok", "err A_world_id_is_required"])
        for text in "x", "01", "-1", "+1", "1.0", "١", "1_0":
            self.assertEqual(client.send(f"join {text}"), [f"err Invalid_world_id_{text}"])
        for text in "0", "1", "9" * 30:
            self.assertEqual(client.send(f"join {text}"), [f"err Unknown_world_id_{text}"])

    def test_what_needs_a_login(self):
        client = self.connect()
        for line in "run rps", "kill 1", "watch 1", "match rps", "say hi", "play r", "token":
            self.assertEqual(client.send(line), ["err Not_authenticated"])

    def test_what_needs_a_game_channel(self):
        client = self.telnet("a")
        client.send("via udp")
        self.assertEqual(client.send("watch 1", "match rps"), ["err UDP_handshake_required"] * 2)

    def test_games_and_worlds(self):
        client = self.telnet("a")
        self.assertEqual(client.send("worlds"), ["ok"])
        self.assertEqual(len(lines := client.send("games")), len(GAMES))
        self.assertIn("game solo;For one.", lines)
        self.assertEqual(client.send("RUN Duel Players=3", "worlds"), ["world 1", "world 1;duel"])
        client.send("join 1")
        title, options, *rest = client.send("world 1")
        self.assertEqual([title, *rest], ["world 1;duel;waiting", "seat 0;a (guest)", "watchers 0"])
        self.assertIn("players=3", options)

    def test_a_bad_option_is_named_and_makes_no_world(self):
        client = self.telnet("a")
        for options, word in {
            "rps players=0": "players=0",
            "rps players=3": "players=3",
            "rps level=silly": "level",
            "rps colour=red": "colour",
            "rps players": "key=value",
            "rps seed=1 SEED=2": "twice",
            "snake pace=nan": "pace",
            "botless players=1": "no_bot",
            "chess": "Unknown_game_chess",
        }.items():
            [line] = client.send(f"run {options}")
            self.assertRegex(line, rf"^err \S*{word}\S*$")
        self.assertEqual(client.send("run rps"), ["world 1"])

    def test_an_unknown_verb_suggests_play_to_a_seated_player(self):
        client = self.telnet("a")
        self.assertEqual(client.send("r"), ["err Unknown_command_r;_try:_help"])
        client.send("run rps", "join 1")
        self.assertIn("play_r", client.send("r")[0])

    def test_help_opens_with_how_to_play(self):
        client = self.connect()
        text = "\n".join(client.send("help"))
        for part in (
            client.id,
            "nc -u",
            "via tcp",
            "not arrived",
            *COMMANDS.keys() - {"login"},
            *GAMES,
        ):
            self.assertIn(part, text)
        client.shake_hands()
        self.assertIn("has arrived", "\n".join(client.send("help")))

    def test_help_on_every_command_and_game(self):
        client = self.connect()
        for verb, command in COMMANDS.items():
            self.assertEqual(client.send(f"help {verb}"), [command.usage, command.help])
        for game in GAMES:
            self.assertIn(f"Options: run {game} players=", client.send(f"help {game.upper()}")[-1])
        self.assertRegex(client.send("help me")[0], "^err ")

    def test_every_command_checks_its_arguments(self):
        root = self.admin()
        for verb, command in COMMANDS.items():
            if verb == "quit":
                continue
            client = self.connect() if command.needs is Needs.NO_LOGIN else root
            if args := example(command):
                self.assertEqual(client.error(verb, *args[1:]), "missing_argument", verb)
            if not any(mark in command.usage for mark in ("...", "*")):
                self.assertEqual(client.error(verb, *"1234"), "extra_argument", verb)

    def test_every_command_gets_one_answer_in_both_formats(self):
        for verb, command in COMMANDS.items():
            person, program = self.telnet("a"), self.guest("b")
            lines = person.send(" ".join([verb, *example(command)]))
            reply = program.ask(verb, *example(command))
            if reply["ok"]:
                self.assertNotRegex(lines[0], "^err ")
            else:
                words = reply["message"] + reply.get("hint", "")
                self.assertEqual(lines, ["err " + words.replace(" ", "_")])
            person.drop(), program.drop()

    def test_what_needs_a_world_says_so(self):
        client = self.guest("a")
        for line in "ready", "look", "bot", "start", "rematch", "play r":
            self.assertEqual(client.error(*line.split()), "not_in_world")

    def test_quit_answers_and_closes(self):
        client = self.connect()
        self.assertEqual(client.send(b"quit\nid\n"), ["ok"])
        self.assertTrue(client.is_closed)

    def test_a_failing_command_is_logged_and_the_connection_goes_on(self):
        client = self.telnet("a")
        self.patch(self.store.records, "ranking", lambda *_: 1 / 0)
        self.assertRegex(client.send("ranking rps")[0], "^err The_server_failed")
        self.assertEqual(client.send("worlds"), ["ok"])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)


class OrderTests(ServerCase):
    def test_replies_wait_behind_a_slow_one(self):
        client = self.connect()
        self.hasher.is_held = True
        lines = f"register a {PASSWORD}\nid\n{'x' * 2000}\nrun rps\nnonsense\nworlds\n"
        self.assertEqual(client.send(lines.encode()), [])
        self.release()
        self.assertEqual(
            [line[:12] for line in client.lines()],
            ["ok", client.greeting[:12], "err A_line_h", "world 1", "err Unknown_", "world 1;rps"],
        )

    def test_a_long_backlog_stops_the_reading_and_loses_nothing(self):
        client = self.connect()
        self.hasher.is_held = True
        client.send(f"register a {PASSWORD}\n".encode() + b"worlds\n" * 100)
        self.assertEqual(client.wire.producerState, "paused")
        self.release()
        self.assertEqual(client.lines(), ["ok"] * 101)
        self.assertEqual(client.wire.producerState, "producing")

    def test_a_half_close_runs_the_last_line_and_waits_for_its_output(self):
        client = self.connect()
        client.write(b"guest a\nvia tcp\nrun rps\njoin 1\nplay r")
        client.protocol.readConnectionLost()
        self.settle()
        lines = client.lines()
        self.assertEqual(lines[:4], ["ok", "ok", "world 1", "ok"])
        self.assertRegex(lines[-1], "^.r ")
        self.assertTrue(client.is_closed)

    def test_ok_comes_before_what_joining_or_watching_shows(self):
        self.telnet("a").send("run rps", "join 1")
        late = self.telnet("b")
        self.assertEqual(late.send("join 1"), ["ok", "Sorry, I already have an opponent..."])
        self.assertEqual(late.send("watch 1"), ["ok", "Watching world 1: a (guest)"])


class JsonTests(ServerCase):
    def test_replies(self):
        client = self.guest("a")
        self.assertEqual(client.ask("run", "snake", "pace=0"), {"ref": 3, "ok": True, "world": 1})
        self.assertEqual(
            client.ask("join", 9),
            {"ref": 4, "ok": False, "error": "unknown_world", "message": "Unknown world id 9"},
        )
        [world] = client.do("worlds")["worlds"]
        self.assertEqual((world["id"], world["game"], world["open"]), (1, "snake", True))
        self.assertEqual(client.do("id")["id"], client.id)

    def test_a_request_without_ref_is_answered_only_if_it_fails(self):
        client = self.connect()
        self.assertEqual(client.send('{"cmd": "worlds"}'), [])
        [line] = client.send('{"cmd": "join"}')
        self.assertEqual(json.loads(line)["ref"], None)

    def test_text_is_answered_in_json_after_the_switch(self):
        self.assertEqual(self.guest("a").send("run rps"), ['{"ref":null,"ok":true,"world":1}'])

    def test_games_tell_what_a_client_needs(self):
        games = {game["name"]: game for game in self.connect().do("games")["games"]}
        self.assertEqual(games["duel"]["seats"], [2, 3, 4])
        self.assertEqual(games["duel"]["controls"], [{"key": "a", "label": "add", "input": "add"}])
        self.assertEqual((games["duel"]["bot"], games["botless"]["bot"]), (True, False))

    def test_an_input_has_no_spaces_around_it(self):
        a, b = self.guests("a b")
        self.begin("duel", a, b)
        a.do("play", "", " add ", "1", "")
        self.assertEqual(b.last("state")["data"], ["0:add 1"])

    def test_drawings(self):
        a, b = self.guests("a b")
        a.do("drawings", "on")
        self.seat("duel", a, b)
        self.assertEqual(a.last("state")["text"], "moves")
        self.assertNotIn("text", b.last("state"))
        a.do("look")
        self.assertEqual(a.last("state")["moves"], ["add"])

    def test_numbered_inputs_apply_once_and_in_order(self):
        a, b = self.guests("a b")
        world = self.begin("duel", a, b)
        a.do("play", "add 1", number=1)
        a.do("play", "add 1", number=1)
        self.assertEqual(a.error("play", "add 3", number=3), "out_of_order")
        a.do("play", "add 2", number=2)
        self.assertEqual(self.game(world).moves_made, ["0:add 1", "0:add 2"])
