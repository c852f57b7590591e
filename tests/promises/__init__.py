"""Seeded random sequences of what users do, with the server's promises checked after each step.

    python -m tests.promises 0 999                       every rule, over these seeds
    python -m tests.promises 17 --rule seats --shorten   the fewest steps that break a rule

Each rule has a module: `chips`, `secrecy`, `seats` and `expiry`. A rule goes by what sessions
receive (`users`) and what the database holds (`stored`), so that it survives changes in the server.

To cover a new feature, add what can happen to `steps`, give it a weight in `choosing`, and add any
new kind of game to `games`. A new way to lose a seat must also be stated in `seats`. Such changes
give every seed other steps, so keep a fault that a seed has found as an ordinary test.
"""
