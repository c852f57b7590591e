"""What each key does, and what the screen shows."""

import textwrap
import time
from collections import deque
from collections.abc import Collection, Sequence

from gamesrv.client import lobby
from gamesrv.client.client import Client
from gamesrv.client.errors import ClientError, Disconnected, RequestFailed
from gamesrv.client.terminal import wording
from gamesrv.client.terminal.controls import controls_of
from gamesrv.client.terminal.menus import games_menu
from gamesrv.client.terminal.screen import BLANK, Line, Screen, unstyled
from gamesrv.protocol.requests import Message
from gamesrv.protocol.text import is_text

_REDRAW_SECONDS = 1 / 60
_LOG_ROWS = 3
#: The command that a key sends for a seated player, by the world's phase and the key.
_COMMANDS = {
    ("waiting", "b"): "bot",
    ("waiting", "s"): "start",
    ("starting", "Enter"): "ready",
    ("paused", "Enter"): "ready",
    ("over", "Enter"): "rematch",
}


def _is_binding(world: Message) -> bool:
    """Whether leaving a seat in this world is giving up its match."""
    return world["phase"] in ("playing", "paused") or bool(world.get("stakes"))


class App:
    """The terminal client's loop: it reads events, draws the screen, and acts on keys."""

    def __init__(self, client: Client, options: Sequence[str] = ()) -> None:
        self._client = client
        games = client.request("games")["games"]
        self._controls = {(game["name"], game["version"]): controls_of(game) for game in games}
        #: The list of games, and at most one menu over it. The last shows outside a world.
        self.menus = [games_menu(client, games, options)]
        self._log: deque[str] = deque(maxlen=100)
        #: The line being typed, if one is.
        self._typed: str | None = None
        #: The server's last word on who hears the player.
        self._hearers: Message | None = None
        #: For whom the line being typed was begun, as the keys of a `say`.
        self._begun_for: Message = {}
        #: The rest of a reply too long for the log, shown a screen at a time.
        self._page: list[str] = []
        self._clock: float | None = None
        self._clock_at = 0.0
        #: Whether the last key was a first Esc in a running match.
        self._is_warned = False
        #: Whether a guest has been told what quitting would cost.
        self._knows_cost = False
        self._columns = 80
        self._rows = 24
        self._is_done = False

    def run(self, screen: Screen) -> None:
        while not self._is_done:
            while event := self._client.receive(0):
                self._told(event)
            self._columns, self._rows = screen.size
            screen.show(self._lines())
            if key := screen.key(_REDRAW_SECONDS):
                try:
                    self._press(key)
                except Disconnected:
                    raise
                except (ClientError, ValueError) as error:
                    self._log.append(str(error))
                if key != "Escape":
                    self._is_warned = False

    @property
    def _is_seated(self) -> bool:
        world = self._client.world
        picture = self._client.picture
        if picture and picture.seat is not None:
            return True
        # While a world waits, its picture is a watcher's.
        return bool(world and any(seat["name"] == self._client.name for seat in world["seats"]))

    @property
    def _audience(self) -> Message:
        """Who would hear chat now, as the keys of a `say`."""
        world = self._client.world
        hearers = self._hearers
        if not world:
            return {"world": 0, "circle": "everyone"}
        is_in_play = world["phase"] not in ("waiting", "over")
        if is_in_play and world["rated"] and not self._is_seated:
            return {"world": world["id"], "circle": "watchers"}
        if hearers and hearers["world"] == world["id"] and is_in_play:
            return {"world": world["id"], "circle": hearers["circle"]}
        return {"world": world["id"], "circle": "everyone"}

    def _told(self, event: Message) -> None:
        if event["event"] in ("state", "roster"):
            self._clock = event["clock"]
            self._clock_at = time.monotonic()
            del self.menus[1:]
        elif event["event"] == "start":
            self._log.clear()
        elif event["event"] == "chat_hearers":
            self._hearers = event
        self._log.extend(wording.event_text(event).splitlines())
        if event["event"] == "roster" and self._client.is_connected:
            self._learn_controls(event["world"])

    def _learn_controls(self, world: Message) -> None:
        """Fetch the controls of a world's version of its game, unless they are known.

        If that fails, the next roster tries again, and inputs can be typed meanwhile.
        """
        version = (world["game"], world["version"])
        if version not in self._controls:
            try:
                self._controls[version] = controls_of(lobby.game_of(self._client, world))
            except RequestFailed as error:
                self._log.append(str(error))

    def _controls_in(self, world: Message) -> Sequence[Message]:
        return list(self._controls.get((world["game"], world["version"]), ()))

    # Keys.

    def _press(self, key: str) -> None:
        world = self._client.world
        self._note_audience()
        if key == "EndOfFile":
            self._is_done = True
        elif not self._client.is_connected:
            self._is_done = key == "Escape"
        elif self._page:
            self._turn_page(key)
        elif self._typed is not None:
            self._type(self._typed, key)
        elif world and self._is_seated and self._press_in_seat(world, key):
            pass
        elif key in ("/", "Tab"):
            self._typed = "" if key == "Tab" and self._is_seated else "/"
        elif key == "Escape":
            self._go_back(world)
        elif not world:
            self._press_in_menu(key)

    def _turn_page(self, key: str) -> None:
        if key == "Escape":
            self._page.clear()
        else:
            del self._page[: self._rows - 2]

    def _press_in_menu(self, key: str) -> None:
        action = self.menus[-1].press(key)
        next_menu = action() if action else None
        if next_menu:
            self.menus[1:] = [next_menu]

    def _note_audience(self) -> None:
        """Note for whom the line being typed is meant.

        That is whoever would have heard it at its first key. A line that was begun for everyone
        narrows to the first smaller circle in which it is continued.
        """
        audience = self._audience
        if self._typed is None:
            self._begun_for = audience
        elif self._begun_for["circle"] == "everyone":
            self._begun_for["circle"] = audience["circle"]

    def _press_in_seat(self, world: Message, key: str) -> bool:
        """Act on a seated player's key, and say whether it had a meaning."""
        phase = world["phase"]
        controls = self._controls_in(world)
        inputs = {control["key"]: control["input"] for control in controls}
        if command := _COMMANDS.get((phase, key)):
            self._client.request(command)
        elif phase in ("waiting", "over"):
            return False
        elif text := inputs.get(key) or inputs.get(key.lower()):
            self._client.play(text)
        elif key == "Enter":
            self._typed = ""
        elif len(key) > 1 or key in "/ " or not key.isprintable():
            return False
        elif controls and not self._begins_a_phrase(key, inputs.values()):
            # A drawing's hint may name other letters than the controls do.
            self._client.play(key)
        else:
            self._typed = key
        return True

    def _begins_a_phrase(self, key: str, inputs: Collection[str]) -> bool:
        """Whether a key begins an input such as "raise 5", or a keyless one such as "e2e4"."""
        moves = self._client.picture.moves if self._client.picture else ()
        phrases = [text for text in (*inputs, *moves) if " " in text]
        if key.lower() not in map(str.lower, inputs):
            phrases += [text for text in moves if len(text) > 1 and text not in inputs]
        return any(text[0].lower() == key.lower() for text in phrases)

    def _go_back(self, world: Message | None) -> None:
        if not world:
            self._client.request("unmatch")
            if len(self.menus) == 1:
                self._quit()
            del self.menus[1:]
        elif self._is_seated and _is_binding(world) and not self._is_warned:
            self._is_warned = True
            can_return = world.get("lasting") and not self._client.is_guest
            other_way = " To go on another day, type: /quit" if can_return else ""
            self._log.append(f"Press Esc again to give up.{other_way}")
        else:
            self._is_warned = False
            self._client.request("leave")
            self._log.clear()

    def _quit(self) -> None:
        """Quit, but first warn a guest who has seats by correspondence, which would be lost."""
        must_ask = self._client.is_guest and not self._knows_cost
        if must_ask and self._client.request("seats")["seats"]:
            self._knows_cost = True
            self._log.append(wording.GUEST_QUITS)
        else:
            self._is_done = True

    def _would_give_up(self, command: str, args: Sequence[str]) -> bool:
        """Whether a command that only says to go elsewhere would end a running match."""
        world = self._client.world
        if not (world and self._is_seated and _is_binding(world)):
            return False
        if world.get("lasting") or (command == "join" and args[:1] == [str(world["id"])]):
            return False
        return command in ("join", "watch", "match")

    def _type(self, typed: str, key: str) -> None:
        if key in ("Enter", "Escape"):
            self._typed = None
            if key == "Enter" and typed.strip("/ "):
                self._submit(typed.strip())
        elif key == "Backspace":
            self._typed = typed[:-1]
        elif len(key) == 1 and is_text(key):
            self._typed = typed + key

    def _submit(self, line: str) -> None:
        if not line.startswith("/"):
            self._client.play(line)
            return
        command, *args = line[1:].split()
        command = command.lower()
        if command == "quit":
            self._quit()
            return
        if self._would_give_up(command, args):
            text = "That would give up your match. To do so, first type: /leave"
        elif command == "say":
            self._client.request("say", *args, **self._begun_for)
            text = f"{self._client.name}: {' '.join(args)}"
        else:
            text = wording.reply_text(self._client.request(command, *args))
        lines = self._wrapped(text.splitlines())
        if len(lines) > _LOG_ROWS:
            self._page = lines
        else:
            self._log.extend(lines)

    # The screen.

    def _lines(self) -> list[Line]:
        """Lay the screen out: the title, a menu or the game's drawing, the log, and the keys."""
        if self._page:
            page = unstyled(self._page[: self._rows - 2])
            return [*page, BLANK, ("Press a key to go on.", "bold")]
        world = self._client.world
        footer = self._footer(world)
        room = max(0, self._rows - 1 - len(footer))
        # The body leaves at least one row for the log.
        body = [*self._body(world, room), BLANK][: max(0, room - 1)]
        log_rows = room - len(body)
        log = self._wrapped(list(self._log)[-self._rows :])[-log_rows:]
        gap = [BLANK] * (log_rows - len(log))
        title = f" {self._title(world)}".ljust(self._columns)
        return [(title, "reverse"), *body, *unstyled(log), *gap, *footer]

    def _body(self, world: Message | None, room: int) -> list[Line]:
        if not world:
            return self.menus[-1].lines(self._columns, room - _LOG_ROWS)
        picture = self._client.picture
        return unstyled(picture.text.splitlines()) if picture else []

    def _footer(self, world: Message | None) -> list[Line]:
        footer = [(line, "bold") for line in wording.flow(self._keys(world), self._columns)]
        if self._typed is not None:
            # The prompt, the cursor and the screen's unused last column take four.
            width = self._columns - 4
            footer.append((f"> {self._typed[-width:]}_", ""))
        return footer

    def _wrapped(self, lines: Sequence[str]) -> list[str]:
        width = max(1, self._columns - 1)
        wrapped = []
        for line in lines:
            # `wrap` gives nothing for a blank line.
            wrapped += textwrap.wrap(line, width) or [""]
        return wrapped

    def _title(self, world: Message | None) -> str:
        client = self._client
        if client.uses_udp:
            link = "UDP"
        elif client.is_connected:
            link = "TCP"
        else:
            link = "reconnecting"
        if not world:
            return f"gamesrv | {client.name} | {link}"
        parts = [f"{world['game']}, world {world['id']}"]
        if self._clock is not None and world["phase"] != "over":
            passed = time.monotonic() - self._clock_at if world["phase"] == "playing" else 0
            parts.append(f"{wording.duration(self._clock - passed)} left")
        return " | ".join([*parts, link, wording.seated(world)])

    def _keys(self, world: Message | None) -> list[str]:
        if not self._client.is_connected:
            return ["Reconnecting...", "Esc: quit"]
        if self._typed is not None:
            return wording.TYPING_KEYS
        if not world:
            return wording.MENU_KEYS
        if not self._is_seated:
            return wording.WATCHING_KEYS
        phase = world["phase"]
        picture = self._client.picture
        keys = wording.phase_keys(world, picture.seat if picture else None)
        if phase == "waiting":
            keys = [*keys, f"A friend joins with: gamesrv play {world['id']}"]
        elif phase != "over":
            keys = [*keys, *wording.control_keys(self._controls_in(world))]
        return [*keys, *wording.SEATED_KEYS]
