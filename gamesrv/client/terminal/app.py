"""What each key does, and what the screen shows."""

import textwrap
import time
from collections import deque
from collections.abc import Collection, Sequence

from gamesrv.client import lobby
from gamesrv.client.client import Client
from gamesrv.client.errors import ClientError, Disconnected, RequestFailed
from gamesrv.client.terminal import wording
from gamesrv.client.terminal.menus import games_menu
from gamesrv.client.terminal.screen import Line, Screen
from gamesrv.protocol.requests import Message
from gamesrv.protocol.text import is_text

_REDRAW_SECONDS = 1 / 60
_LOG_ROWS = 3


def _is_binding(world: Message) -> bool:
    """Whether leaving a seat in this world is giving up its match."""
    return world["phase"] in ("playing", "paused") or bool(world.get("stakes"))


class App:
    def __init__(self, client: Client, options: Sequence[str] = ()) -> None:
        self._client = client
        games = client.request("games")["games"]
        self._controls = {(game["name"], game["version"]): game["controls"] for game in games}
        #: The last is shown when the client is in no world.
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
        self._size = (80, 24)
        self._is_done = False

    def run(self, screen: Screen) -> None:
        while not self._is_done:
            while event := self._client.receive(0):
                self._told(event)
            self._size = screen.size
            screen.show(self._lines())
            if key := screen.key(_REDRAW_SECONDS):
                try:
                    self._press(key)
                except Disconnected:
                    raise
                except (ClientError, ValueError) as error:
                    self._log.append(str(error))
                self._is_warned &= key == "Escape"

    @property
    def _is_seated(self) -> bool:
        world, picture = self._client.world, self._client.picture
        if picture and picture.seat is not None:
            return True
        # While a world waits, its picture is a watcher's.
        return bool(world and any(seat["name"] == self._client.name for seat in world["seats"]))

    @property
    def _audience(self) -> Message:
        """Who would hear chat now, as the keys of a `say`."""
        world, hearers = self._client.world, self._hearers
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
            self._clock, self._clock_at = event["clock"], time.monotonic()
            del self.menus[1:]
        elif event["event"] == "start":
            self._log.clear()
        elif event["event"] == "chat_hearers":
            self._hearers = event
        self._log.extend(wording.event_text(event).splitlines())
        if event["event"] == "roster" and self._client.is_connected:
            self._learn_controls(event["world"])

    def _learn_controls(self, world: Message) -> None:
        """If it fails, the next roster tries again, and inputs can be typed meanwhile."""
        if (version := (world["game"], world["version"])) not in self._controls:
            try:
                self._controls[version] = lobby.game_of(self._client, world)["controls"]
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
            del self._page[: len(self._page) if key == "Escape" else self._size[1] - 2]
        elif self._typed is not None:
            self._type(self._typed, key)
        elif world and self._is_seated and self._press_in_seat(world, key):
            pass
        elif key in ("/", "Tab"):
            self._typed = "" if key == "Tab" and self._is_seated else "/"
        elif key == "Escape":
            self._go_back(world)
        elif not world and (action := self.menus[-1].press(key)) and (menu := action()):
            self.menus[1:] = [menu]

    def _note_audience(self) -> None:
        """A line is for those who heard at its first key, or at its first in a private talk."""
        audience = self._audience
        if self._typed is None:
            self._begun_for = audience
        elif self._begun_for["circle"] == "everyone":
            self._begun_for["circle"] = audience["circle"]

    def _press_in_seat(self, world: Message, key: str) -> bool:
        """Whether the key has a meaning here."""
        phase, controls = world["phase"], self._controls_in(world)
        inputs = {control["key"]: control["input"] for control in controls}
        commands = {
            ("waiting", "b"): "bot",
            ("waiting", "s"): "start",
            ("starting", "Enter"): "ready",
            ("paused", "Enter"): "ready",
            ("over", "Enter"): "rematch",
        }
        if command := commands.get((phase, key)):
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
        """Whether it begins an input such as "raise 5", or one such as "e2e4" that has no key."""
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
        """A guest ends with this program, so one with seats by correspondence is warned first."""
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
        if len(lines := self._wrapped(text.splitlines())) > _LOG_ROWS:
            self._page = lines
        else:
            self._log.extend(lines)

    # The screen.

    def _lines(self) -> list[Line]:
        columns, rows = self._size
        if self._page:
            page = [(line, "") for line in self._page[: rows - 2]]
            return [*page, ("", ""), ("Press a key to go on.", "bold")]
        world, picture = self._client.world, self._client.picture
        footer = [(line, "bold") for line in wording.flow(self._keys(world), columns)]
        if self._typed is not None:
            footer.append((f"> {self._typed[4 - columns :]}_", ""))
        room = max(0, rows - 1 - len(footer))
        if not world:
            body = self.menus[-1].lines(columns, room - _LOG_ROWS)
        else:
            body = [(line, "") for line in (picture.text if picture else "").splitlines()]
        body = [*body, ("", "")][: max(0, room - 1)]
        log = self._wrapped(list(self._log)[-rows:])[len(body) - room :]
        gap = [("", "")] * (room - len(body) - len(log))
        title = (f" {self._title(world)}".ljust(columns), "reverse")
        return [title, *body, *((line, "") for line in log), *gap, *footer]

    def _wrapped(self, lines: Sequence[str]) -> list[str]:
        width = max(1, self._size[0] - 1)
        return [part for line in lines for part in textwrap.wrap(line, width) or [""]]

    def _title(self, world: Message | None) -> str:
        client = self._client
        link = "UDP" if client.uses_udp else "TCP" if client.is_connected else "reconnecting"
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
        phase, picture = world["phase"], self._client.picture
        keys = wording.phase_keys(world, picture.seat if picture else None)
        if phase == "waiting":
            keys = [*keys, f"A friend joins with: gamesrv play {world['id']}"]
        elif phase != "over":
            keys = [*keys, *wording.control_keys(self._controls_in(world))]
        return [*keys, *wording.SEATED_KEYS]
