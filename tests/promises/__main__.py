"""Checks the server's promises over a range of seeds."""

import argparse
import sys

from twisted.logger import globalLogBeginner

from tests.promises.sequences import RULES, Broken, check_seed, shorten


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.promises", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, nargs="?", help="the last seed; by default, the first")
    parser.add_argument("--rule", choices=RULES, action="append", help="by default, all of them")
    parser.add_argument("--shorten", action="store_true", help="drop the steps that do not matter")
    options = parser.parse_args()
    # The games' bugs would fill the screen.
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    seeds = range(options.first, (options.last or options.first) + 1)
    failures = 0
    for seed in seeds:
        try:
            check_seed(seed, options.rule or RULES)
        except Broken as broken:
            failures += 1
            print(shorten(seed, broken) if options.shorten else broken, end="\n\n", flush=True)
    print(f"{failures} of {len(seeds)} seeds broke a rule")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
