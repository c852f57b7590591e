"""Interest management: what each seat sees of a game's `Space`.

`cells.py` has the rule. Two readers apply it, since their needs differ. `whole.py` writes all that
a seat sees as JSON, at any moment, for states, bots and replays. `changes.py` and `updates.py` run
exactly once a tick, and give only what has changed. A test holds the two to the same result.
"""
