"""Every limit that an operator can change. Times are in seconds."""

from typing import Annotated

import attrs
import msgspec

Count = Annotated[int, msgspec.Meta(ge=1)]
Amount = Annotated[float, msgspec.Meta(gt=0, le=1e9)]


@attrs.frozen
class Rate:
    """A rate limit, which allows `burst` at once and then `per_second` each second."""

    burst: Count
    per_second: Amount


@attrs.frozen
class Limits:
    """The limits in force. The defaults for one address let 200 people behind it play all day."""

    connections: Count = 20_000
    connections_per_address: Count = 512
    connects: Rate = Rate(600, 20)
    login_time: Amount = 300
    line_bytes: Annotated[int, msgspec.Meta(ge=128)] = 1024
    read_bytes_per_second: Count = 128 * 1024
    output_bytes: Count = 1024 * 1024

    commands: Rate = Rate(200, 50)
    inputs: Rate = Rate(200, 100)
    chat: Rate = Rate(10, 1)
    refusals: Rate = Rate(1000, 10)
    udp_refusals: Rate = Rate(10, 2)

    logins: Rate = Rate(600, 2)
    registrations: Rate = Rate(300, 0.02)
    guest_tokens: Rate = Rate(600, 0.1)
    record_kilobytes: Rate = Rate(500_000, 4)
    long_journal_kilobytes: Rate = Rate(1_000_000, 12)
    seatings: Rate = Rate(1500, 10)
    lookups: Rate = Rate(1000, 20)
    listings: Rate = Rate(1000, 200)
    replays: Rate = Rate(300, 1)
    lobby_chat: Rate = Rate(200, 3)
    waiting_passwords: Count = 256

    worlds: Count = 20_000
    worlds_per_user: Count = 20
    worlds_per_address: Count = 1000
    bots: Count = 2000
    bots_per_user: Count = 10
    bots_per_address: Count = 600
    watchers: Count = 2000
    journal_bytes: Count = 20 * 1024 * 1024
    correspondence_seats: Count = 50
    rated_matches_per_pair: Count = 10

    game_call_time: Amount = 1
    seat_time: Amount = 30
    waiting_seat_time: Amount = 600
    recovery_time: Amount = 60
    resume_time: Amount = 10
    queued_match_time: Amount = 60
    empty_world_time: Amount = 600
    sleep_time: Amount = 3
    token_time: Amount = 30 * 24 * 3600
    tokens_per_user: Count = 20
