"""How bots come and go in a drop-in world: they give way to newcomers, and fill empty seats.

Call these functions inside the world's guard, and act on each report that they give.
"""

from collections.abc import Iterator

from gamesrv.engine import house_bots
from gamesrv.engine.rules import seats_of
from gamesrv.game import Refused
from gamesrv.server.worlds.live import Live, Report
from gamesrv.server.worlds.output import announcements
from gamesrv.server.worlds.seats import filling
from gamesrv.server.worlds.seats.seating import Seat
from gamesrv.server.worlds.world import World


def giving_way_to(world: World, live: Live, newcomer: Seat) -> Seat | None:
    """The bot whose seat in the match a newcomer is to have, if any."""
    number = house_bots.giving_way(live.match, newcomer.player())
    return next((seat for seat in world.seats if seat.number == number), None)


def bring_in(world: World, live: Live, bot: Seat) -> bool:
    """Seat a bot in the match, at its own number. Gives False if the game refuses it.

    Publish afterwards in either case.
    """
    try:
        live.join(bot.player(), None, bot.number)
    except Refused:
        return False
    world.seats.add(bot)
    world.changed()
    return True


def dismiss(world: World, live: Live, numbers: list[int]) -> Report | None:
    """Have the bots in these seats leave the match together."""
    for seat in world.seats:
        if seat.number in numbers:
            world.unseat(seat)
    return live.leave(numbers)


def make_way_between_matches(world: World) -> None:
    """Take away the last bot that somebody added, if a newcomer would find no seat."""
    staying = [seat for seat in world.seats if not seat.is_filler]
    bots = [seat for seat in staying if seat.bot]
    if bots and len(staying) >= seats_of(world.rules)[-1]:
        world.unseat(bots[-1])
        announce_giving_way(world, bots[-1])


def announce_giving_way(world: World, bot: Seat) -> None:
    # House bots come and go so often that a line for each would bury the chat.
    if not bot.is_house_bot:
        world.announce(announcements.left([bot], "gave_way"))


def keep_filled(world: World) -> Iterator[Report | None]:
    """Have house bots leave and join a match in play, until it has as many as it should.

    Each seat is tried once, so a game that ejects whoever joins cannot keep this going.
    """
    live = world.in_play
    if not (live and world.tenure.has_house_bots and world.tenure.takes_latecomers):
        return
    if not world.seats.people:
        # Otherwise the bots would all be named the winners of a match that was abandoned.
        if world.is_under_way and (everyone := house_bots.house_bots_in(live.match)):
            yield dismiss(world, live, everyone)
        return
    if unwanted := house_bots.surplus(live.match):
        yield dismiss(world, live, unwanted)
    for number in house_bots.vacancies(live.match):
        # While no player is connected, a new bot would have nobody to play with.
        player = world.holder_of_someone_here
        if not (world.in_play and player):
            return
        holder = world.tenure.holder_of_fillers(player)
        if not world.services.bots.allows(holder):
            return
        bot = filling.house_bot(world.options.level, holder)
        bot.place(number)
        has_joined = bring_in(world, live, bot)
        yield live.publish()
        if not has_joined:
            return
