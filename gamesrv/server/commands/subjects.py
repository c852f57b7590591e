"""Whom an admin means by a name or an address."""

from ipaddress import ip_network
from itertools import chain

from gamesrv.model.identity import GUEST_MARK, name_key
from gamesrv.model.moderation import Subject
from gamesrv.protocol.errors import CommandError
from gamesrv.server.commands.registry import Call
from gamesrv.server.oversight import Seen


def split_name(*arguments: str) -> tuple[str, str]:
    """A name and what follows it. A guest's name is two words."""
    name, rest = first_word(" ".join(arguments))
    mark, after = first_word(rest)
    return (f"{name} {GUEST_MARK}", after) if mark.lower() == GUEST_MARK else (name, rest)


def first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = *text.split(None, 1), "", ""
    return word, rest


def network_of(call: Call, text: str) -> str:
    """Empty if it is none. A lone address stands for all that one customer has."""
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
    seen = chain(*await call.server.peers.everywhere(Seen(name=name)))
    if found := [one for one in seen if name_key(one.person.name) in names]:
        person = max(found, key=lambda one: one.is_online).person
        return Subject(person.key, person.name)
    raise CommandError("unknown_user", f"{name} is no account, guest or address; see: online")
