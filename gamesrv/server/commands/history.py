"""The commands that show rankings, scores, records and replays."""

from gamesrv.engine.record import team_scores_in_words, verdict
from gamesrv.engine.scenes import draw_step
from gamesrv.model.identity import Identity
from gamesrv.model.storage import PAGE_SIZE, Listing, Standing
from gamesrv.protocol.messages import Reply
from gamesrv.server.commands.registry import Call, choice, command, listed, number, options_line
from gamesrv.server.records import public_listing, public_record


def _page(lines: list[str], again: str, page: str, empty: str) -> str:
    """One page of a list. `again` is the command that gave it, without the page's number."""
    more = f"{again} {int(page) + 1}" if len(lines) == PAGE_SIZE else ""
    return listed(lines, empty, more)


def _line(listing: Listing) -> str:
    names = ", ".join(listing.names)
    outcome = verdict(listing.names, listing.result)
    if listing.result.team_scores:
        outcome += f";{team_scores_in_words(listing.result)}"
    return f"record {listing.id};{listing.game};{listing.date};{names};{outcome}"


def _standing_line(standing: Standing) -> str:
    line = f"rank {standing.rank};{standing.name};{standing.rating};{standing.matches} played"
    return f"{line};provisional" if standing.provisional else line


@command("ranking <game> [page]", spends="lookups")
async def ranking(call: Call, game: str, page: str = "1") -> Reply:
    """List a game's best players."""
    name = call.server.catalog.current(game).game
    standings = await call.server.store.records.ranking(name, number(page, "page"))
    lines = [_standing_line(standing) for standing in standings]
    text = _page(lines, f"ranking {name}", page, "Nobody is ranked here yet")
    return Reply(text, {"ranking": standings})


@command("scores <game> [all|week] [page]", spends="lookups")
async def scores(call: Call, game: str, period: str = "all", page: str = "1") -> Reply:
    """List each person's best score in a game, of all time or of this week."""
    name = call.server.catalog.current(game).game
    period = choice(period, "all", "week")
    best = await call.server.store.records.scores(name, period == "week", number(page, "page"))
    lines = [f"rank {entry.rank};{entry.name};{entry.score}" for entry in best]
    text = _page(lines, f"scores {name} {period}", page, "There is no score here yet")
    return Reply(text, {"scores": best})


@command("history [name] [page]", spends="lookups")
async def history(call: Call, name: str = "", page: str = "1") -> Reply:
    """List finished matches, newest first: yours (or with -), an account's, or with *, all."""
    reader = call.session.identity
    player: Identity | str | None
    if name in ("", "-"):
        player = reader
    elif name == "*":
        player = None
    else:
        player = name
    listings = await call.server.store.records.history(player, number(page, "page"), reader)
    lines = [_line(listing) for listing in listings]
    text = _page(lines, f"history {name or '-'}", page, "There is no finished match here yet")
    return Reply(text, {"records": [public_listing(listing) for listing in listings]})


@command("record <record>", spends="lookups")
async def record(call: Call, id: str) -> Reply:
    """Show a finished match's record."""
    listing, found = await call.server.store.records.get(
        number(id, "record"), call.session.identity
    )
    data = public_record(call.server.catalog, listing, found)
    lines = [_line(listing), options_line(found.options), f"seed {data['seed'] or 'secret'}"]
    if data["replayable"]:
        lines.append(f"To see it played, use: replay {id}")
    return Reply("\n".join(lines), {"record": data})


@command("replay <record> [step]", spends="replays")
async def replay(call: Call, id: str, step: str = "1") -> Reply:
    """Draw a step of a finished match, as a watcher saw it."""
    wanted = number(step, "step")
    shown, steps, text = await call.server.replays.run(
        number(id, "record"), call.session.identity, draw_step, wanted
    )
    hint = f". For the next, use: replay {id} {shown + 1}" if shown < steps else ""
    data = {"step": shown, "steps": steps, "text": text}
    return Reply(f"{text}\nStep {shown} of {steps}{hint}", data)
