"""The commands with which an admin keeps order."""

import math
from contextlib import suppress
from itertools import chain

from gamesrv.model.identity import GUEST_MARK, Identity, name_key
from gamesrv.model.moderation import Deed, Kind, Orders, Sanction, Subject, end_of
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.commands.auditing import deed, log, note
from gamesrv.server.commands.registry import Call, Needs, choice, command
from gamesrv.server.commands.subjects import find_subject, first_word, network_of, split_name
from gamesrv.server.node import Revoke
from gamesrv.server.oversight import Announce, Enforce, Expel, Seen


@command("kick <name...>", Needs.ADMIN, saves=True)
async def kick(call: Call, name: str) -> None:
    """Disconnect someone, named as `who` shows them, and give up their seats."""
    peers = call.server.peers
    name = " ".join(name.split())
    sightings = chain(*await peers.everywhere(Seen(name=name)))
    online = (sighting.person for sighting in sightings if sighting.is_online)
    person = next((other for other in online if name_key(other.name) == name_key(name)), None)
    if not person:
        problem = f"{name} is not online"
        raise CommandError("unknown_user", problem, {"cause": "not_online"}, hint="; see: who")
    if person == call.session.who:
        raise CommandError("not_allowed", "You cannot kick yourself", {"cause": "oneself"})
    await note(call, Subject(person.key, person.name))
    await peers.everywhere(Expel(person, Sentence("kicked", "An admin has disconnected you")))


@command("mute <name|address> [time] [reason...]", Needs.ADMIN)
async def mute(call: Call, *arguments: str) -> Reply:
    """Keep an account, a guest or an address from chatting: for 30m, 12h, 7d or forever."""
    return await _impose(call, "mute", *split_name(*arguments))


@command("ban <name|address> [time] [reason...]", Needs.ADMIN)
async def ban(call: Call, *arguments: str) -> Reply:
    """Shut an account, a guest or an address out: for 30m, 12h, 7d or forever."""
    return await _impose(call, "ban", *split_name(*arguments))


async def _impose(call: Call, kind: Kind, name: str, rest: str) -> Reply:
    """Mute or ban. `rest` is what the admin typed after the name: a time, and then a reason."""
    server = call.server
    term, reason = first_word(rest)
    term = term or "forever"
    until = end_of(term)
    subject = await find_subject(call, name)
    people = 1
    online_there: set[Identity] = set()
    if subject.key == call.session.who.key:
        raise CommandError("not_allowed", f"You cannot {kind} yourself", {"cause": "oneself"})
    if subject.is_network:
        sightings = chain(*await server.peers.everywhere(Seen(network=subject.key)))
        online_there = {sighting.person for sighting in sightings if not sighting.is_admin}
        people = len(online_there)
        word, after = first_word(reason)
        if word.lower() == "anyway":
            reason = after
        elif people > 1:
            again = f"{kind} {name} {term} anyway {reason}".strip()
            problem = f"That would hit {people} people who are online"
            hint = f"; to go ahead, use: {again}"
            raise CommandError("hits_many", problem, {"people": people}, hint)
    sanction = Sanction(kind, subject, until, reason)
    done = deed(call, subject, f"{term.lower()} {reason}".strip())
    await _enforce(call, done, await server.store.moderation.impose(done, sanction))
    if kind == "ban":
        if until is None:
            await _revoke_logins(call, subject)
        # Each node has disconnected its own people, but their seats may be on any other.
        for person in online_there:
            await server.peers.within_reach(Expel(person, sanction.refusal.sentence))
    text = f"{subject.name} is {sanction.text}"
    if subject.is_network:
        text += f". People online there: {people}"
    data = {"text": text, "people": people, "name": subject.name, **sanction.fields}
    return Reply(f"ok\n{text}" if rest or subject.is_network else "ok", data)


async def _revoke_logins(call: Call, subject: Subject) -> None:
    """Tell each node that an account is banned for good. A guest or a network has no account."""
    store = call.server.store
    if await store.moderation.account(subject.name) == subject:
        current = await store.people.find(subject.name)
        await call.server.peers.within_reach(Revoke(current, "banned"))


@command("unmute <name|address...>", Needs.ADMIN)
async def unmute(call: Call, name: str) -> None:
    """Let someone chat again."""
    await _lift(call, "mute", " ".join(name.split()))


@command("unban <name|address...>", Needs.ADMIN)
async def unban(call: Call, name: str) -> None:
    """Let someone back in."""
    await _lift(call, "ban", " ".join(name.split()))


async def _lift(call: Call, kind: Kind, name: str) -> None:
    store = call.server.store.moderation
    moderator = call.server.moderator
    await moderator.refresh()
    account = await store.account(name)
    # An account may be marked as banned without any sanction against it.
    if account and (kind == "ban" or moderator.against(kind, Identity(account.key, name), None)):
        subject = account
    else:
        subject = _find_sanctioned(call, kind, name)
    done = deed(call, subject)
    await _enforce(call, done, await store.lift(done, kind, subject))


def _find_sanctioned(call: Call, kind: Kind, name: str) -> Subject:
    """The one guest or network under this kind of sanction that an admin means."""
    names = name_key(name), name_key(f"{name} {GUEST_MARK}"), network_of(call, name)
    sanctions = call.server.moderator.orders.sanctions
    held = [sanction.subject for sanction in sanctions if sanction.kind == kind and sanction.holds]
    found = [
        subject
        for subject in held
        if name_key(subject.name) in names or name_key(subject.full_name) in names
    ]
    if not found:
        raise CommandError("unknown_user", f"There is no {kind} of {name}", hint="; see: sanctions")
    if len(found) > 1:
        example = f"un{kind} {found[0].full_name}"
        hint = f"; see sanctions, and name one as in: {example}"
        raise CommandError("hits_many", f"That could be {len(found)} guests", hint=hint)
    return found[0]


@command("void <name>", Needs.ADMIN)
async def void(call: Call, name: str) -> Reply:
    """Delete a cheater's scores and unrate their matches, which gives others their points back."""
    count = await call.server.store.people.void(name)
    await note(call, await call.server.store.moderation.account(name))
    return Reply(f"Matches voided: {count}", {"matches": count})


@command("unscore <game> <name|*> [score...]", Needs.ADMIN)
async def unscore(call: Call, game: str, *arguments: str) -> None:
    """Take someone off a game's high scores, or with *, everyone. It cannot be undone."""
    records = call.server.store.records
    game = call.server.catalog.current(game).game
    name, score = split_name(*arguments)
    if name != "*":
        scorer = await records.remove_score(game, name, _score(score) if score else None)
        await note(call, scorer, f"{game} {score}".strip())
    elif score:
        raise CommandError("extra_argument", f"To remove every score, use: unscore {game} *")
    else:
        # The note comes first, since an outage may cut short the removal of a long list.
        await note(call, detail=f"{game} *")
        await records.reset_scores(game)


def _score(text: str) -> float:
    with suppress(ValueError):
        score = float(text)
        if math.isfinite(score):
            return score
    raise CommandError("invalid_number", f"Invalid score {text}; give it as the list shows it")


@command("guests [allowed|silent|off|setting]", Needs.ADMIN)
async def guests(call: Call, policy: str = "") -> Reply:
    """Show or change what guests may do. With `setting`, the server's own holds again."""
    server = call.server
    if policy:
        policy = choice(policy, "allowed", "silent", "off", "setting")
        if policy == "off" and server.sessions.admission.ways_in == ["guest"]:
            raise CommandError("not_allowed", "Then nobody could log in", {"cause": "last_way_in"})
        await _order(call, policy, "" if policy == "setting" else policy)
    policy = server.sessions.admission.guests
    is_ordered = bool(server.moderator.orders.guests)
    text = f"Guests are {policy}, by {'an admin' if is_ordered else 'the setting'}"
    return Reply(text, {"guests": policy, "overruled": is_ordered})


@command("announce <text...>", Needs.ADMIN)
async def announce(call: Call, text: str) -> None:
    """Tell everyone who is connected."""
    await note(call, detail=text)
    news = Sentence("announcement", f"Announcement: {text}", {"text": text})
    await call.server.peers.everywhere(Announce(news))


@command("notice [text...]", Needs.ADMIN)
async def notice(call: Call, text: str = "") -> Reply:
    """Show or set what everyone is told, now and at each login, until: notice off."""
    if text:
        await _order(call, text, "" if text.lower() == "off" else text)
    text = call.server.moderator.orders.notice
    return Reply(f"The notice is: {text}" if text else "There is no notice", {"notice": text})


async def _order(call: Call, typed: str, value: str) -> None:
    """Store and enforce what `guests` or `notice` has set. The audit log gets what was typed."""
    done = deed(call, detail=typed)
    await _enforce(call, done, await call.server.store.moderation.order(done, value))


async def _enforce(call: Call, done: Deed, orders: Orders) -> None:
    """Log a deed, and have each node enforce the orders. One out of reach reads the store later."""
    log(call, done)
    await call.server.peers.within_reach(Enforce(orders))
