"""The commands that help a newcomer find their way."""

from gamesrv.engine.rules import Rules, default_options, help_of
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import COMMANDS, Call, command
from gamesrv.server.worlds.output.announcements import controls

_HOW_TO_PLAY = """\
To play by nc: in a second window, run nc -u with this server's host and port, and type
  {id}
there ({handshake}). Then, here:
  {login}
  run rps
  join N      (the number that run gave you)
The game shows in the nc window, where you type your moves: r, p or s.
To play by telnet alone, first type: via tcp
The game then shows here, and you type a move as: play r
"""


@command("id")
def id(call: Call) -> Reply:
    """Show this session's id, a secret that the UDP handshake asks for."""
    # The id goes as a string, since JavaScript's numbers cannot hold it.
    return Reply(f"id {call.session.id}", {"id": str(call.session.id)})


@command("help [command|game]")
def help(call: Call, topic: str = "") -> Reply:
    """Explain how to play, a command or a game."""
    topic = topic.casefold()
    if not topic:
        text = _overview(call)
    elif topic in call.server.catalog.games:
        text = _about(topic, call.server.catalog.games[topic].rules)
    elif topic in COMMANDS:
        text = f"{COMMANDS[topic].usage}\n{COMMANDS[topic].help}"
    else:
        raise CommandError(
            "unknown_topic", f"There is no command or game {topic}", hint="; try: help"
        )
    return Reply(text, {"text": text})


def _overview(call: Call) -> str:
    handshake = "it has arrived" if call.session.udp else "it has not arrived yet"
    topics: dict[str, list[str]] = {}
    admission = call.server.sessions.admission
    for verb, declared in COMMANDS.items():
        if verb not in admission.closed:
            topics.setdefault(declared.topic, []).append(verb)
    lines = [f"  {topic + ':':10}{' '.join(verbs)}" for topic, verbs in topics.items()]
    lines.append(f"  {'games:':10}{' '.join(call.server.catalog.games)}")
    way_in = admission.ways_in[0]
    placeholders = [parameter.strip("<.>").upper() for parameter in COMMANDS[way_in].parameters]
    login = " ".join([way_in, *placeholders])
    opening = _HOW_TO_PLAY.format(id=call.session.id, handshake=handshake, login=login)
    return "\n".join([opening, "For any of these, type: help WORD", *lines])


def _about(name: str, rules: Rules) -> str:
    defaults = default_options(rules) | {"password": None, "seed": None}
    usage = " ".join(
        f"{key}={'...' if value is None else value}" for key, value in defaults.items()
    )
    parts = [help_of(rules), controls(rules), f"Options: run {name} {usage}"]
    return "\n".join(part for part in parts if part)
