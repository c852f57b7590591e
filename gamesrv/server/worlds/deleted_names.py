"""Takes the names of deleted accounts out of what a live world shows."""

from collections.abc import Mapping
from contextlib import suppress

import attrs
from msgspec.json import decode

from gamesrv.engine.anonymising import Renaming
from gamesrv.engine.record import ERASED, verdict
from gamesrv.engine.rules import parse_options
from gamesrv.game import Refused
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Receipt
from gamesrv.protocol import events, reasons
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.output.announcements import had_result
from gamesrv.server.worlds.world import World

#: From each deleted account to an equal identity, whose name stands in for theirs.
StandIns = Mapping[Identity, Identity]


def rename_in_spec(world: World, stand_ins: StandIns) -> None:
    """Rename the world's creator, and anyone in it whom its options name."""
    spec = world.spec
    played = world.live.participants.everyone if world.live else []
    seated = [seat.person for seat in world.seats]
    everyone = [person for person in (spec.creator, *played, *seated) if person]
    names = [person.name for person in everyone]
    options = spec.options
    for person in everyone:
        if person in stand_ins:
            renamed = Renaming(person.name, stand_ins[person].name, names).in_options(options)
            # The name may also be one of an option's fixed choices, which must stay.
            with suppress(Refused):
                if renamed != options:
                    parse_options(world.rules, renamed)
                    options = renamed
    if options != spec.options or spec.creator in stand_ins:
        creator = stand_ins.get(spec.creator, spec.creator) if spec.creator else None
        world.amend(attrs.evolve(spec, creator=creator, options=options))


def rename_in_result(lifecycle: Lifecycle, stand_ins: StandIns) -> None:
    """Keep showing a finished match to its players, under the names that its record now has."""
    world = lifecycle.world
    live = world.live
    assert live and world.outcome
    people = live.participants.everyone
    names = live.all_names
    renamings = [
        Renaming(name, f"{ERASED}{seat + 1}", names)
        for seat, (person, name) in enumerate(zip(people, names, strict=True))
        if person in stand_ins and not name.startswith(ERASED)
    ]
    if not renamings:
        return
    for renaming in renamings:
        _rename_players(live, renaming)
    live.participants.replace(stand_ins)
    result = live.match.state.result
    assert result
    told = decode(world.outcome.json, type=events.Result)
    receipt = Receipt(told.record, told.ratings)
    world.show_result(receipt)
    world.audience.forget()
    world.changed()
    if any(_is_in_a_view(world, live, renaming) for renaming in renamings):
        # The game has copied the name into its own state, where only it could find it.
        text = f"World {world.id} had a result. {verdict(live.names, result)}"
        text += f". That is record {told.record}"
        news = had_result(text, world.id, world.spec.game, live.names, result, receipt)
        world.audience.tell(events.notice(news))
        world.clear_table()
        lifecycle.review()


def _rename_players(live: Live, renaming: Renaming) -> None:
    state = live.match.state
    for player in (*state.players, *live.participants.first_players):
        if player.name == renaming.old:
            player.name = renaming.new
    assert state.result
    reason = renaming.in_text(state.result.reason)
    if renaming.is_evident_in(reason):
        reason = reasons.PLAYER_DELETED
    live.match.overrule(attrs.evolve(state.result, reason=reason))


def _is_in_a_view(world: World, live: Live, renaming: Renaming) -> bool:
    match = live.match
    views = [world.guard.tolerate(match.view, seat) for seat in (None, *match.game.present)]
    return any(renaming.is_evident_in(view.decode()) for view in views if view)
