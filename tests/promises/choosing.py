"""Picks each next step at random, mostly among those that make sense where the users are."""

import random

from tests.promises import steps
from tests.promises.stage import ADMINS, GAMES, PLAYERS
from tests.promises.steps import Step
from tests.server.harness import PASSWORD

_MOST_CONNECTIONS = 7
_MOVES = "bet", "bet", "bet", "give", "give", "give", "take", "later", "nonsense"
_CONTROLS = "move=left", "move=right", "move=stop", "aim=1.5", "fire", "fire", "fire=1", "fire=0"
_ENDINGS = "win", "win", "win", "clock 2", "clock 12", "eject 0", "eject 1"
_BUGS = "play", "left", "joined", "timer", "tick", "view", "profile"
#: Every sequence ends so: a stranger reads the records, and then all that may expire does.
LAST_STEPS = (
    Step(steps.mend_disk),
    Step(steps.connect, ("reader.0", "guest")),
    Step(steps.read_all_records, ("reader.0",)),
    Step(steps.drop_everyone),
    Step(steps.wait, (16,)),
    Step(steps.pass_days, (31,)),
    Step(steps.pass_days, (3,)),
)


class Chooser:
    """Each seed has its own few games and habits, so that rare things meet often in some."""

    def __init__(self, seed, stage):
        self._random = random.Random(seed)
        self._stage = stage
        self._games = self._random.sample(sorted(GAMES), self._random.choice([1, 1, 2, 3]))
        self._share_of_guests = self._random.choice([0, 0.3, 0.8])
        self._share_of_queueing = self._random.choice([0, 0, 0.1, 0.9])
        self._connections_made = 0
        self._weights = {self._arrive: 6, self._find_a_seat: 16, self._move: 20, self._wait: 8}
        for kind, weight in {
            self._queue: 4,
            self._prepare: 8,
            self._end_a_match: 3,
            self._keep_a_secret: 4,
            self._break_the_game: 1.5,
            self._go_away: 5,
            self._kill: 1,
            self._look_around: 4,
            self._use_tokens: 3,
            self._register: 0.7,
            self._delete: 0.5,
            self._moderate: 1.5,
            self._trouble_the_disk: 1.5,
            self._trouble_a_sleeper: 4,
            self._restart: 1.2,
            self._pass_days: 0.4,
        }.items():
            self._weights[kind] = weight * self._random.choice([0, 1, 1, 2])

    def next_step(self):
        if not self._stage.is_caught_up and self._random.random() < 0.2:
            return Step(steps.mend_disk)
        if len(self._users()) < 3 and self._random.random() < 0.7 and (step := self._arrive()):
            return step
        while True:
            [kind] = self._random.choices([*self._weights], [*self._weights.values()])
            if step := kind():
                return step

    # Each kind of step gives None if it makes no sense just now.

    def _arrive(self):
        connections = self._stage.open_connections
        if len(connections) >= _MOST_CONNECTIONS:
            return Step(steps.drop, (self._pick(connections).name,))
        self._connections_made += 1
        stored = self._stage.now
        seated = {key for _, key in stored.seats}
        known = [
            person
            for person in self._stage.people.values()
            if person.key not in stored.deleted
            if person.tokens or (person.key in stored.accounts and person.name != "root")
        ]
        online = [one.person for one in connections]
        awaited = [one for one in known if one.key in seated and one not in online]
        if awaited and self._random.random() < 0.6:
            person = self._pick(awaited)
        elif known and self._random.random() >= self._share_of_guests:
            person = self._pick(known)
        else:
            return Step(steps.connect, (f"guest{self._connections_made}.0", "guest"))
        ways = list(range(len(person.tokens)))[-4:]
        if person.key in stored.accounts:
            ways.append("auth")
        return Step(steps.connect, (f"{person.name}.{self._connections_made}", self._pick(ways)))

    def _find_a_seat(self):
        idle = [one for one in self._players() if not one.seated_in]
        user = self._pick(idle if self._random.random() < 0.85 else self._players())
        if not user:
            return None
        worlds = self._stage.now.worlds
        own = [id for id, world in worlds.items() if user.person.key in world.seats]
        with_room = [
            id
            for id, world in worlds.items()
            if world.phase in ("waiting", "over") or GAMES[world.game].drop_in
        ]
        if own and self._random.random() < 0.6:
            return self._say(user, f"join {self._pick(own)}")
        if self._random.random() < self._share_of_queueing:
            return self._queue()
        if with_room and self._random.random() < 0.85:
            return self._say(user, f"join {self._pick(with_room[-2:])} PASSWORD")
        options = [self._pick(["", "", "", "players=1", "players=3", "players=4"])]
        options += self._pick([[], [], [], ["password=PASSWORD"]])
        options += self._pick([[], [], [], [], [], ["seed=SECRET", "practice=true"]])
        return self._say(user, " ".join(["run", self._pick(self._games), *filter(None, options)]))

    def _queue(self):
        idle = [one for one in self._players() if not one.seated_in]
        user = self._pick(idle if self._random.random() < 0.7 else self._players())
        return self._say(user, f"match {self._pick(self._games)}")

    def _prepare(self):
        user = self._pick(self._seated())
        world = user and self._stage.now.worlds.get(user.seated_in)
        if not world:
            return None
        lines = ["ready", "rematch", "bot", "start", "seat 0", "seat 1", "seat Blue"]
        fitting = {"waiting": ["bot", "start"], "starting": ["ready"], "over": ["rematch"]}
        lines += fitting.get(world.phase, []) * 5
        return self._say(user, self._pick(lines))

    def _move(self):
        has_controls = any(GAMES[game].controls_type for game in self._games)
        if has_controls and self._random.random() < 0.5:
            return self._play(self._pick(_CONTROLS))
        return self._play(self._pick(_MOVES))

    def _end_a_match(self):
        return self._play(self._pick(_ENDINGS))

    def _break_the_game(self):
        return self._play(f"break {self._pick(_BUGS)}")

    def _keep_a_secret(self):
        if self._seated() and self._random.random() < 0.4:
            return Step(steps.tell_team, (self._pick(self._seated()).name,))
        return self._play(self._pick(["hide SECRET", "note SECRET", "mistype SECRET"]))

    def _go_away(self):
        user = self._pick(self._seated() if self._random.random() < 0.8 else self._users())
        if user and self._random.random() < 0.45:
            return Step(steps.drop, (user.name,))
        return self._say(user, self._pick(["leave", "leave", "leave", "quit", "unmatch"]))

    def _kill(self):
        user = self._pick(self._users())
        return self._say(user, f"kill {(user and user.seated_in) or self._some_world()}")

    def _look_around(self):
        world = self._some_world()
        record = self._random.randint(1, len(self._stage.now.records) + 1)
        lines = [
            *("look", "look", "worlds", "who", "seats", "history *", "export", "say hello"),
            *("lobby on", "drawings on", f"ranking {self._pick(self._games)}"),
            *("frames things", "frames whole"),
            *(f"world {world}", f"watch {world} PASSWORD", f"watch {world}", f"join {world} guess"),
            *(f"record {record}", f"record {record}", f"replay {record}", f"replay {record} 2"),
        ]
        return self._say(self._pick(self._users()), self._pick(lines))

    def _use_tokens(self):
        user = self._pick(self._players())
        if user and user.person.tokens and self._random.random() < 0.15:
            number = self._random.randrange(len(user.person.tokens))
            return Step(steps.forget_token, (user.name, number))
        return self._say(user, "token")

    def _register(self):
        accounts = self._stage.now.accounts
        user = self._pick([one for one in self._users() if one.person.key not in accounts])
        return user and self._say(user, f"register {user.person.name} {PASSWORD}")

    def _delete(self):
        accounts = self._stage.now.accounts
        user = self._pick([one for one in self._players() if one.person.key in accounts])
        return user and self._say(user, f"delete {user.person.name} {PASSWORD}")

    def _moderate(self):
        admins = [one for one in self._users() if one.person.name in ADMINS]
        if not admins:
            self._connections_made += 1
            return Step(steps.connect, (f"root.{self._connections_made}", "auth"))
        name = self._pick([*PLAYERS, *(one.person.name for one in self._players())])
        is_guest = self._stage.people[name].key not in self._stage.now.accounts
        shown = f"{name} (guest)" if is_guest else name
        lines = [f"kick {shown}", f"ban {name} 5s", f"ban {name}", f"unban {name}", "audit"]
        lines += [f"kill {self._some_world()}"] * 2
        return self._say(self._pick(admins), self._pick(lines))

    def _wait(self):
        return Step(steps.wait, (self._pick([0.1, 0.3, 0.3, 0.6, 1.1, 2, 2, 4, 7]),))

    def _pass_days(self):
        return Step(steps.pass_days, (self._pick([1, 20, 31]),))

    def _trouble_the_disk(self):
        return Step(self._pick([steps.stall_disk, steps.stall_disk, steps.fill_disk]))

    def _trouble_a_sleeper(self):
        worlds = self._stage.now.worlds
        world = self._pick([id for id in worlds if worlds[id].is_asleep])
        user = self._pick(self._users())
        return world and user and Step(steps.wake_with_no_space, (user.name, world))

    def _restart(self):
        return Step(steps.restart, (self._pick(["clean", "killed"]),))

    # What the kinds share.

    def _pick(self, choices):
        return self._random.choice(choices) if choices else None

    def _say(self, user, line):
        return user and Step(steps.send, (user.name, line))

    def _play(self, text):
        worlds = self._stage.now.worlds
        running = [id for id in worlds if worlds[id].phase in ("starting", "under way")]
        playing = [one for one in self._seated() if one.seated_in in running]
        return self._say(self._pick(playing), f"play {text}")

    def _some_world(self):
        return self._pick(sorted(self._stage.now.worlds)) or 1

    def _users(self):
        return [one for one in self._stage.open_connections if one.is_logged_in]

    def _players(self):
        return [one for one in self._users() if one.person.name != "root"]

    def _seated(self):
        return [one for one in self._users() if one.seated_in]
