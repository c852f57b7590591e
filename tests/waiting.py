import time

from tests.support.launch import PATIENCE


def until(condition, seconds=PATIENCE):
    """Gives its first true answer."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("The condition never came true")
        time.sleep(0.03)
    return answer
