"""Takes a sequence of steps, and checks rules after each."""

from tests.promises.chips import Chips
from tests.promises.choosing import LAST_STEPS, Chooser
from tests.promises.expiry import Expiry
from tests.promises.seats import Seats
from tests.promises.secrecy import Secrecy
from tests.promises.stage import new_stage
from tests.server.consistency import check_consistency

RULES = {"chips": Chips, "secrecy": Secrecy, "seats": Seats, "expiry": Expiry}
_LENGTH = 150


class Broken(AssertionError):
    """A rule does not hold after the last of these steps."""

    def __init__(self, seed, rule, steps, cause):
        self.rule = rule
        #: The rules to check in order to see it again. Consistency is checked along with any.
        self.rules = [rule] if rule in RULES else list(RULES)
        self.steps = steps
        summary = f"Seed {seed} breaks the rule '{rule}' at step {len(steps)}: {cause}"
        lines = [f"{number:4} {step}" for number, step in enumerate(steps, 1)]
        options = " ".join(f"--rule {name}" for name in self.rules)
        again = f"For fewer steps: python -m tests.promises {seed} {options} --shorten"
        super().__init__("\n".join([summary, *lines, again]))


def check_seed(seed, rules, steps=None):
    """Take this seed's steps, or else those given. Raises Broken."""
    with new_stage(secret=1) as stage:
        checkers = {name: RULES[name](stage) for name in rules}
        taken = _take(seed, stage, _chosen(seed, stage) if steps is None else steps, checkers)
    if "secrecy" in checkers:
        with new_stage(secret=2) as stage:
            _take(seed, stage, taken, {"secrecy": Secrecy(stage, checkers["secrecy"])})


def shorten(seed, broken):
    """Leave out steps for as long as the same rule still breaks. Gives the last failure."""
    size = len(broken.steps) // 2
    while size:
        length = len(broken.steps)
        for start in reversed(range(0, length, size)):
            fewer = broken.steps[:start] + broken.steps[start + size :]
            try:
                check_seed(seed, broken.rules, fewer)
            except Broken as shorter:
                if shorter.rule == broken.rule:
                    broken = shorter
        if size > 1 or len(broken.steps) == length:
            size //= 2
    return broken


def _chosen(seed, stage):
    chooser = Chooser(seed, stage)
    for _ in range(_LENGTH):
        yield chooser.next_step()
    yield from LAST_STEPS


def _take(seed, stage, steps, checkers):
    taken = []
    for step in steps:
        taken.append(step)
        rule = "consistency"
        try:
            stage.take(step)
            _check_server(stage)
            for rule in checkers:
                checkers[rule].check()
        except Exception as error:
            raise Broken(seed, rule, taken, error) from error
    return taken


def _check_server(stage):
    """Whatever the rule, the server stays consistent, and fails only where a game was asked to."""
    check_consistency(stage.rig.server)
    for failure in stage.failures:
        is_asked_for = failure.type.__name__ == "Bug" or "A Purse has" in str(failure.value)
        assert is_asked_for, failure.getTraceback()
