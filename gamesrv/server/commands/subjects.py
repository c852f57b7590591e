"""Whom an admin means by a name or an address."""

from ipaddress import ip_network
from itertools import chain

from gamesrv.model.identity import GUEST_MARK, name_key
from gamesrv.model.moderation import Subject
from gamesrv.protocol.errors import CommandError
from gamesrv.server.commands.registry import Call
from gamesrv.server.oversight import Seen


def split_name(*arguments: str) -> tuple[str, str]:
    """Split arguments into a name and what follows it. A guest's name is two words."""
    name, rest = first_word(" ".join(arguments))
    mark, after = first_word(rest)
    return (f"{name} {GUEST_MARK}", after) if mark.lower() == GUEST_MARK else (name, rest)


def first_word(text: str) -> tuple[str, str]:
    """Split text into its first word and the rest. Either may be empty."""
    parts = text.split(maxsplit=1)
    word = parts[0] if parts else ""
    rest = parts[1] if len(parts) > 1 else ""
    return word, rest


def network_of(call: Call, text: str) -> str:
    """The network that the text names, or "". A lone address stands for all of one customer's."""
    try:
        if "/" in text:
            return str(ip_network(text, strict=False))
        return call.server.quotas.origin(text).network
    except ValueError:
        return ""


async def find_subject(call: Call, name: str) -> Subject:
    """An account, a network, or the guest who has that name or had it last."""
    if account := await call.server.store.moderation.account(name):
        return account
    if network := network_of(call, name):
        return Subject(network, network)
    names = name_key(name), name_key(f"{name} {GUEST_MARK}")
    sightings = chain(*await call.server.peers.everywhere(Seen(name=name)))
    found = [sighting for sighting in sightings if name_key(sighting.person.name) in names]
    if found:
        person = max(found, key=lambda sighting: sighting.is_online).person
        return Subject(person.key, person.name)
    problem = f"{name} is no account, guest or address"
    raise CommandError("unknown_user", problem, hint="; see: online")
