import time

import pytest


def until(condition, seconds=60):
    """Waits for it to hold, and returns its value. The limit allows for a very busy computer."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail("it never happened")
        time.sleep(0.005)
    return value
