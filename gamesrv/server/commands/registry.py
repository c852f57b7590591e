"""How a command is declared, checked and called."""

import enum
import inspect
import re
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

import attrs
from twisted.internet.defer import Deferred

from gamesrv.protocol.errors import CommandError, unknown_world
from gamesrv.protocol.messages import OK, Reply, Request
from gamesrv.server.server import Server
from gamesrv.server.sessions.session import Session, Verb, WorldHandle

Handler = Callable[..., Reply | Coroutine[Any, Any, Reply | None] | None]
H = TypeVar("H", bound=Handler)

_DECIMAL = re.compile(r"0|[1-9][0-9]*")
_MOST_DIGITS = 15
#: The `spends` of a command that may start a match.
STARTING = "seatings record_kilobytes"


class Needs(enum.Enum):
    """What a session must have before it may use a command."""

    NOTHING = enum.auto()
    NO_LOGIN = enum.auto()
    LOGIN = enum.auto()
    #: A login, and somewhere to send game output.
    CHANNEL = enum.auto()
    ADMIN = enum.auto()


@attrs.define
class Call:
    """One use of a command. Each handler gets it as its first argument."""

    server: Server
    session: Session
    request: Request

    async def world(self, text: str) -> WorldHandle:
        """Find the world whose id the user has typed."""
        if not _DECIMAL.fullmatch(text):
            raise CommandError("invalid_world", f"Invalid world id {text}")
        if len(text) > _MOST_DIGITS:
            raise unknown_world(text)
        return await self.server.worlds.find(int(text))

    async def do(self, verb: Verb) -> None:
        """Have the session's own world carry out a verb."""
        await self.session.here.do(self.session, verb)

    def spend(self, limit: str) -> None:
        self.server.quotas.spend(self.session.origin, limit)

    def require_secrecy(self) -> None:
        if not self.session.is_secure:
            raise CommandError(
                "tls_required",
                "Your secret would cross the network unencrypted; connect with TLS, play as a "
                "guest, or ask the operator to start the server with --lan",
            )


def number(text: str, what: str) -> int:
    """Read a whole number from 1 up. `what` names it in the error."""
    if not _DECIMAL.fullmatch(text) or len(text) > _MOST_DIGITS or text == "0":
        raise CommandError("invalid_number", f"Invalid {what} {text}; give a number from 1 up")
    return int(text)


def choice(text: str, *choices: str) -> str:
    if text.lower() not in choices:
        raise CommandError("invalid_choice", f"Unknown {text}; choose from {', '.join(choices)}")
    return text.lower()


def listed(lines: list[str], empty: str, more: str = "") -> str:
    """The text of a list, or `empty`. `more` is the next page's command, if there may be one."""
    if more:
        lines = [*lines, f"For more, use: {more}"]
    return "\n".join(lines) or empty


def options_line(options: Mapping[str, object]) -> str:
    given = (f"{key}={value}" for key, value in options.items() if value is not None)
    return "options " + " ".join(given)


@attrs.frozen
class Command:
    """A declared command.

    In `usage`, <x> is required, [x] optional, `x...` the rest of the line and `x*` a list.
    """

    usage: str
    handler: Handler
    needs: Needs
    #: Whether it changes a world, so that its reply waits for the commit.
    saves: bool
    #: The address's rates that it counts against, named as in Limits.
    spends: list[str]
    parameters: list[str] = attrs.field(init=False)

    @parameters.default
    def _parameters(self) -> list[str]:
        return self.usage.split()[1:]

    @property
    def help(self) -> str:
        return inspect.getdoc(self.handler) or ""

    @property
    def topic(self) -> str:
        """The heading under which `help` lists the command, which is its module's name."""
        return self.handler.__module__.rpartition(".")[2]

    def arguments(self, given: list[str] | str) -> list[str]:
        """Fit a line of text, or a JSON request's list, to the parameters."""
        count = len(self.parameters)
        last = self.parameters[-1] if self.parameters else ""
        takes_rest = "..." in last
        if isinstance(given, str):
            args = given.split(None, count - 1 if takes_rest else -1)
        elif takes_rest and len(given) > count:
            args = [*given[: count - 1], " ".join(given[count - 1 :]).strip()]
        else:
            args = given
        if len(args) < count and self.parameters[len(args)].startswith("<"):
            if self.parameters[len(args)] == "<world>":
                raise CommandError("missing_argument", "A world id is required")
            raise CommandError("missing_argument", "Too few arguments", hint=f"; use: {self.usage}")
        if len(args) > count and not last.endswith("*]"):
            raise CommandError("extra_argument", "Too many arguments", hint=f"; use: {self.usage}")
        return args


COMMANDS: dict[str, Command] = {}


def command(
    usage: str, needs: Needs = Needs.NOTHING, *, saves: bool = False, spends: str = ""
) -> Callable[[H], H]:
    """Declare the decorated function as a command. Spaces separate the rates in `spends`."""

    def declare(handler: H) -> H:
        COMMANDS[usage.split()[0]] = Command(usage, handler, needs, saves, spends.split())
        return handler

    return declare


def execute(server: Server, session: Session, request: Request) -> Reply | Deferred[Reply]:
    """Check a request and run its command. The reply comes at once if nothing is to be awaited."""
    command = COMMANDS.get(request.verb)
    if not command:
        rest = [request.args] if isinstance(request.args, str) else request.args
        line = " ".join([request.verb, *rest]).strip()
        hint = f"; to send a move, use: play {line}" if session.world else "; try: help"
        raise CommandError("unknown_command", f"Unknown command {request.verb}", hint=hint)
    _check_standing(command.needs, session)
    call = Call(server, session, request)
    args = command.arguments(request.args)
    for limit in command.spends:
        call.spend(limit)
    if command.saves:
        server.committer.require_writable()
    if command.saves or command.needs is Needs.ADMIN:
        return Deferred.fromCoroutine(_execute_slowly(command, call, args))
    outcome = command.handler(call, *args)
    if outcome is None or isinstance(outcome, Reply):
        return outcome or OK
    return Deferred.fromCoroutine(outcome).addCallback(lambda reply: reply or OK)


async def _execute_slowly(command: Command, call: Call, args: list[str]) -> Reply:
    """Run a command that waits for the store: to check for an admin first, or to save after."""
    if command.needs is Needs.ADMIN and not await is_admin(call):
        raise CommandError("not_allowed", "Only an admin may do that", {"cause": "admin_only"})
    outcome = command.handler(call, *args)
    reply = outcome if outcome is None or isinstance(outcome, Reply) else await outcome
    if command.saves:
        await call.server.committer.saved()
    return reply or OK


async def is_admin(call: Call) -> bool:
    """Ask the store whether the caller is an admin now, and note the answer on the session."""
    session = call.session
    who = session.who
    session.is_admin = who.account is not None and await call.server.store.accounts.is_admin(who)
    return session.is_admin


def _check_standing(needs: Needs, session: Session) -> None:
    if needs is Needs.NO_LOGIN and session.identity:
        raise CommandError("already_authenticated", "You are logged in; to change, connect again")
    if needs not in (Needs.NOTHING, Needs.NO_LOGIN) and not session.identity:
        raise CommandError("not_authenticated", "Not authenticated")
    if needs is Needs.CHANNEL and not session.has_channel:
        raise CommandError("handshake_required", "UDP handshake required")
