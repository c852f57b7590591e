"""The commands that show, export and delete an account."""

import msgspec

from gamesrv.model.identity import Identity, name_key
from gamesrv.model.storage import Career
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import Call, Needs, command, number
from gamesrv.server.node import Revoke


def _own_account(call: Call) -> Identity:
    if not call.session.who.account:
        hint = "; to make one, use: register"
        raise CommandError("not_allowed", "A guest has no account", hint=hint)
    return call.session.who


def _line(career: Career) -> str:
    tally = f"{career.wins} won;{career.losses} lost;{career.draws} drawn"
    rating = "unrated" if career.rating is None else career.rating
    line = f"game {career.game};{rating};{tally}"
    return f"{line};provisional" if career.provisional else line


@command("player <name>", spends="lookups")
async def player(call: Call, name: str) -> Reply:
    """Show an account's ratings, wins and losses."""
    page = await call.server.store.people.page(name, call.session.identity)
    lines = [f"player {page.name};since {page.since}", *map(_line, page.games)]
    lines.append(f"For the matches, use: history {page.name}")
    return Reply("\n".join(lines), {"player": page})


@command("export [after]", Needs.LOGIN, spends="lookups")
async def export(call: Call, after: str = "") -> Reply:
    """Get all that is stored of your account, as JSON."""
    own = _own_account(call)
    last = number(after, "record") if after else 0
    part = await call.server.store.people.export(own, last)
    more = f"\nFor more, use: export {part['next']}" if part["next"] else ""
    return Reply(msgspec.json.encode(part).decode() + more, {"export": part})


@command("delete <name> [password...]", Needs.LOGIN, spends="logins")
async def delete(call: Call, name: str, password: str = "") -> Reply:
    """Delete your account for good, with its ratings, scores and profiles."""
    server = call.server
    people = server.store.people
    own = _own_account(call)
    if name_key(name) != name_key(own.name):
        raise CommandError("not_allowed", f"You can only delete your own account, {own.name}")
    # Otherwise a site's user would come back at the next login, with a new account and no mute.
    if server.moderator.against("mute", own, None):
        problem = "While you are muted, only the operator can delete it"
        raise CommandError("not_allowed", problem, {"cause": "kept_while_muted"})
    if await people.has_password(own):
        call.require_secrecy()
        if not password:
            raise CommandError("missing_argument", "Give your password too, after your name")
        await server.store.accounts.authenticate(name, password)
    person = await people.shut_out(own)
    # Only this session gets the account's new revision, so it alone stays open for the answer.
    call.session.identity = person
    await server.peers.within_reach(Revoke(person, "deleted"))
    await server.committer.saved()
    await server.erase(person)
    # A whole poll would also end this session, before it has its answer.
    revised = await server.store.accounts.revised_since(person.revision)
    await server.worlds.deleted_accounts.take_news(revised)
    return Reply("Your account is deleted", is_last=True)
